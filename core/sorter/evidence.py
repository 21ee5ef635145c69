"""What drove a guess, in words."""

from functools import cache
from itertools import compress

import numpy as np

from mailcubby.core.inbox import INBOX
from mailcubby.core.message.features import Features, Trait
from mailcubby.core.sorter.arrays import Floats, Ints, firsts, sums
from mailcubby.core.sorter.index import Index
from mailcubby.core.sorter.judgement import Judgement
from mailcubby.core.sorter.knowledge import Knowledge
from mailcubby.core.sorter.ranker import shipped_ranker
from mailcubby.core.sorter.tokens import FIELDS, Field, texts
from mailcubby.core.sorter.years import shown_name

_MOST = 4
_LEAST_EFFECT = 0.15  # in log odds
_EVERYWHERE = 0.9  # a token in more than this share of the lessons, such as the owner's address, goes untold
_RECENT = 30
_SOURCES = (*(field.name.lower() for field in Field), "neighbours", "mention", "use")
# These fields often count the very messages that the sender's does, and are then told as that.
_ECHOES = frozenset({Field.SOURCE, Field.PAIR, Field.PEOPLE, Field.NAME, Field.BODY})
_WHICH = {
    Field.SENDER: "from this sender",
    Field.SOURCE: "from {}",
    Field.PAIR: "from this sender to these recipients",
    Field.CHANNEL: "to {}",
    Field.TOPIC: "with this subject",
    Field.THREAD: "in this thread",
    Field.TO: "to {}",
    Field.PEOPLE: "that involve {}",
    Field.SUBJECT: 'with "{}" in the subject',
    Field.BODY: 'with the word "{}"',
    Field.NAME: 'with "{}" in a name or address',
}
_NOTHING = ("nothing in it points to one folder",)
_FORGED = ("your server found that it is not from the sender that it names",)

# A token's lessons in the folder, all its lessons, and whether the last is in it.
Tally = tuple[int, int, bool]


class Teller:
    """Tells the evidence for batch after batch, and counts each token's lessons only once."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._index, self._fit = knowledge.index, knowledge.fit
        self._tally = cache(self._count)
        self._recent = self._index.folders[-_RECENT:].tolist()

    def tell(self, judged: Judgement, wanted: list[bool]) -> list[tuple[str, ...]]:
        """Take each source of signals away from the best folder in turn; tell those that it misses most."""
        if not any(wanted):
            return [()] * len(wanted)
        found, ranking, known = judged.found, judged.ranking, judged.matches.known
        rows = np.arange(len(ranking.best))
        signals = found.signals[rows, :, ranking.best]
        without = signals[:, :, None] * _kept_without(found.names)
        scores = self._fit.adapt(without, shipped_ranker(found.names).score(without))
        effects = ranking.scores[rows, ranking.best, None] - scores

        def signal(*names: str) -> Floats:
            greatest: Floats = signals[:, [*map(found.names.index, names)]].max(axis=1)
            return greatest

        tokens = _telling_tokens(self._index, judged)
        closeness = signal("neighbours close") ** 2 * (signal("neighbours nearest") ** 2 >= 0.1)
        mentions = signal("mention subject", "mention body", "mention name")
        doubts = {
            "the last message like it went elsewhere": judged.holds.is_corrected,
            "nothing has gone to that folder for months": judged.holds.is_idle,
            "the latest filings into that folder were corrected": judged.holds.is_suspended,
            "nothing has been learned from this sender": sums(
                known.message, known.fields == Field.SENDER.value, len(rows)
            )
            == 0,
        }
        words = texts(judged.messages, tokens)
        holds = np.transpose([*doubts.values()]).tolist()
        told: list[tuple[str, ...]] = [()] * len(wanted)
        for row in compress(rows.tolist(), wanted):
            features, folder = judged.messages[row], int(ranking.folder[row])
            phrases = self._of_fields(features, folder, tokens[row].tolist(), words[row])
            sentences = self._sentences(phrases, folder, float(closeness[row]), float(mentions[row]))
            lines = (*_strongest(sentences, effects[row].tolist()), *compress(doubts, holds[row]))
            told[row] = _FORGED if features.traits & Trait.FORGED.value else lines or _NOTHING
        return told

    def _sentences(self, of_fields: list[str], folder: int, closeness: float, mention: float) -> list[str]:
        """One for each of _SOURCES; "" where it has nothing to say."""
        name, hits = shown_name(self._index.names[folder]), self._recent.count(folder)
        went = "stayed in INBOX" if name == INBOX else f"went to {name}"
        return [
            *[phrase and f"{phrase} {went}" for phrase in of_fields],
            f"{closeness:.0%} of the mail most like it {went}" if closeness >= 0.1 else "",
            f"it mentions {'' if mention > 0.99 else 'part of '}the name {name}" if mention else "",
            f"{hits} of the last {_messages(len(self._recent))} {went}" if hits else "",
        ]

    def _of_fields(self, features: Features, folder: int, tokens: list[int], words: list[str]) -> list[str]:
        """For each field, the messages that share its most telling token; "" if it has none."""
        of_sender = self._tally(tokens[Field.SENDER], folder)[:2] if tokens[Field.SENDER] else None
        phrases = []
        for field, token, text in zip(_WHICH, tokens, words, strict=True):
            if not token:
                phrases.append("")
                continue
            if field is Field.SUBJECT and text == words[Field.BODY]:
                field, token = Field.BODY, tokens[Field.BODY]  # which counts the word wherever it stands
            hits, seen, is_last_a_hit = self._tally(token, folder)
            if features.list_id and field in (Field.SOURCE, Field.CHANNEL):
                which = f"on the list {text}"
            else:
                which = _WHICH[
                    Field.SENDER if field in _ECHOES and (hits, seen) == of_sender else field
                ].format(text)
            phrases.append(
                f"{'the last' if is_last_a_hit and hits < seen / 2 else hits} of {_messages(seen)} {which}"
            )
        return phrases

    def _count(self, token: int, folder: int) -> Tally:
        hits = self._index.folders[self._index.lessons_with(token)] == folder
        return int(np.count_nonzero(hits)), len(hits), bool(hits[-1])


def _strongest(sentences: list[str], effects: list[float]) -> list[str]:
    totals = dict[str, float]()
    for sentence, effect in zip(sentences, effects, strict=True):
        totals[sentence] = totals.get(sentence, 0) + effect
    strong = [sentence for sentence, total in totals.items() if sentence and total >= _LEAST_EFFECT]
    return sorted(strong, key=totals.__getitem__, reverse=True)[:_MOST]


def _telling_tokens(index: Index, judged: Judgement) -> Ints:
    """(message, field): the token whose lessons point most clearly to the best folder, or 0."""
    matches, known = judged.matches, judged.matches.known
    is_hit = index.folders[matches.lesson] == judged.ranking.folder[matches.message]
    hits = sums(matches.token, is_hit, len(matches.heard))
    is_telling = (hits > 0) & (
        (known.fields == Field.SENDER.value) | (known.seen <= _EVERYWHERE * len(index))
    )
    cells = (known.message * FIELDS + known.fields)[is_telling]
    order = np.lexsort(
        [-(hits / matches.heard.astype(np.float32) * known.seen / (known.seen + 2))[is_telling], cells]
    )
    best = order[firsts(cells[order])]
    tokens = np.zeros((len(matches.now), FIELDS), np.int64)
    tokens.ravel()[cells[best]] = known.tokens[is_telling][best]
    return tokens


@cache
def _kept_without(signals: tuple[str, ...]) -> Floats:
    """(signal, source). Whether the mailbox knows a token at all is not about any one folder."""
    sources = [
        "" if name.endswith((" known", " foreign")) else name.split()[0].replace("template", "sender")
        for name in signals
    ]
    return np.array([[own != source for source in _SOURCES] for own in sources], np.float32)


def _messages(count: int) -> str:
    return f"{count} message{'s' * (count != 1)}"
