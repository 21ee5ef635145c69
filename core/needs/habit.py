"""What a sender's filed mail is like, and whether a message breaks with it. No language is assumed."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import chain
from typing import Self

from msgspec import Struct

from mailcubby.core.message.features import Features
from mailcubby.core.message.records import Message
from mailcubby.core.needs.phrases import Phrases, unquoted
from mailcubby.core.needs.senders import is_broadcast, is_forum, is_program
from mailcubby.core.needs.subjects import Subjects
from mailcubby.core.needs.templates import CUT, Templates, steady_words

LATEST = 60  # filed messages of a sender that make its habit
_PROSE = 12  # words beside the frame, from which a sender's broadcasts are taken for free text
_ASIDE = 4  # new words, beside names, that make a sentence of their own
_DROPPED = 4  # fixed words that are missing, when another text has come under a usual subject


class Conformity(Enum):
    FOLLOWS = auto()  # one of its sender's templates
    EXTENDS = auto()  # a whole template, and a paragraph more
    BREAKS = auto()  # with its sender's templates, or with the shape of its mail
    BELIES = auto()  # it looks like a template, but the words that never change have changed
    OPEN = auto()  # too little is filed, or it always varies


class Likeness(Struct, frozen=True):
    """How a message compares with its sender's filed mail."""

    fit: Conformity = Conformity.OPEN
    usual: frozenset[str] = frozenset()  # words that are no news from this sender
    frame: frozenset[str] = frozenset()  # the banner and footer, where different texts show which they are
    slot: frozenset[str] = frozenset()  # the subject's words that name a product, a shop or a ticket
    is_article: bool = False  # a broadcast of free text, as long as its sender's others


class _Series(Struct, frozen=True):
    """A sender's broadcasts, or the rest of its mail."""

    templates: Templates | None
    common: frozenset[str]  # words in a quarter of it
    frame: frozenset[str]  # words in nearly all of it: the banner and the footer
    shortest: int  # words beside the frame in its shorter messages, or 0 if a person writes them
    fixed: dict[frozenset[str], frozenset[str]]  # by a subject's recurring words, those always in its text
    subjects: Subjects
    is_numbered: bool  # as a tracker's mail is, which may be too free for templates
    phrases: tuple[Phrases, Phrases] | None  # of subjects and of texts, unless they are free text

    @classmethod
    def of(cls, filed: Sequence[Features]) -> Self | None:
        if not filed:
            return None
        texts = [steady_words(each.words) for each in filed]
        counts = Counter(chain.from_iterable(texts))
        common = frozenset(word for word, count in counts.items() if 4 * count >= len(filed))
        frame: frozenset[str] = frozenset()
        shortest = 0
        if len(filed) >= 3 and is_program(filed[0]):
            frame = frozenset(word for word in common if counts[word] >= 0.9 * len(filed))
            shortest = sorted(len(text - frame) for text in texts)[len(filed) // 10]
        templates = Templates.of(filed, texts, counts)
        subjects = [steady_words(each.subject) for each in filed]
        is_letter = not is_broadcast(filed[0])
        forms = Subjects.of(subjects, texts, 3).forms if templates and is_letter else {}
        fixed = {key: form.text for key, form in forms.items()}
        phrases = None
        broadly = Subjects.of(subjects, texts, max(3, len(filed) / 4))
        if templates and (is_letter or (shortest < _PROSE and any(len(key) >= 2 for key in broadly.forms))):
            phrases = Phrases.of([each.subject for each in filed]), Phrases.of([each.words for each in filed])
        is_numbered = is_program(filed[0]) and all(map(_has_number, filed))
        return cls(templates, common, frame, shortest, fixed, broadly, is_numbered, phrases)

    def compare(self, message: Message) -> Likeness:
        features = message.features
        text = steady_words(features.words)
        has_forms = self.templates or (self.is_numbered and _has_number(features))
        slot = self.subjects.slot(steady_words(features.subject), text) if has_forms else None
        fit = Conformity.FOLLOWS if self.templates else Conformity.OPEN
        is_prose = self._is_prose(features, text)
        if self.belies(features, text):
            fit = Conformity.BELIES
        elif self.miss(features, text):
            if slot is None:
                fit = Conformity.BREAKS
            elif not is_prose and self._adds(message, text - slot):
                fit = Conformity.EXTENDS
        if fit is Conformity.FOLLOWS and self._is_altered(message):
            fit = Conformity.BELIES
        is_usual = fit in (Conformity.FOLLOWS, Conformity.OPEN)
        # A firm's name before each subject, over its footer and any text at all, is no template.
        is_known = slot and (self.is_numbered or self.subjects.is_distinct(features.subject, self.frame))
        return Likeness(
            fit,
            self.common,
            self.frame if len(self.common - self.frame) >= _ASIDE else frozenset(),
            slot if slot and is_usual and is_known else frozenset(),
            is_usual and is_prose,
        )

    def _adds(self, message: Message, text: frozenset[str]) -> bool:
        """Whether it has more that is new than names, which have capitals."""
        new = text.difference(self.templates.text_bits if self.templates else ())
        return sum(map(unquoted(message.details.opening).__contains__, new)) >= _ASIDE

    def _is_altered(self, message: Message) -> bool:
        if not self.phrases:
            return False
        subjects, texts = self.phrases
        return subjects.are_altered(message.features.subject, message.envelope.subject) or texts.are_altered(
            message.features.words, unquoted(message.details.opening)
        )

    def _is_prose(self, features: Features, text: frozenset[str]) -> bool:
        return is_broadcast(features) and _PROSE <= self.shortest <= len(text - self.frame) / 0.8

    def belies(self, features: Features, text: frozenset[str]) -> bool:
        subject = steady_words(features.subject)
        # One word of the subject may vary, such as a month.
        usual = [words for key, words in self.fixed.items() if key <= subject and len(subject - key) <= 1]
        if not usual or len(text) >= CUT or not self.templates or text <= self.templates.text_bits.keys():
            return False
        return all(len(words - text) >= _DROPPED for words in usual)

    def miss(self, features: Features, text: frozenset[str]) -> bool:
        own = len(text - self.frame)
        if self.shortest >= 20 and own < self.shortest / 2:
            return True
        if len(self.frame) >= 8 and len(text) < CUT and len(text) - own < len(self.frame) / 3:
            return True
        if not self.templates:
            return False
        is_new_subject = steady_words(features.subject).isdisjoint(self.templates.subject_bits)
        if is_new_subject and self.fixed and all(len(words - text) >= 2 for words in self.fixed.values()):
            return True  # a template of one line has too few words to lack many
        is_prose = self._is_prose(features, text)
        if is_prose and 4 * len((text - self.frame) & self.templates.text_bits.keys()) >= own:
            return False  # a new topic in its sender's own words, however alike the last ones were
        return self.templates.miss(features, text)


def _has_number(features: Features) -> bool:
    return any(map(str.isdigit, features.subject.split()))


class Habit(Struct, frozen=True):
    """Adverts and receipts from one address are kept apart, or the first would excuse any variety."""

    broadcasts: _Series | None = None
    others: _Series | None = None
    senders: frozenset[str] = frozenset()
    lists: frozenset[str] = frozenset()
    is_automatic: bool = False  # programs or templates wrote all of it, and it came by no list or alias

    @classmethod
    def of(cls, filed: Sequence[Features]) -> Self:
        """From the latest filed mail of a sender, or else of its domain, without codes and the like."""
        direct = [each for each in filed[:LATEST] if not is_forum(each)]
        broadcasts = _Series.of([each for each in direct if is_broadcast(each)])
        others = _Series.of([each for each in direct if not is_broadcast(each)])
        is_automatic = (
            bool(direct)
            and not any(is_forum(each) or each.relay or each.is_reply for each in filed)
            and (all(map(is_program, direct)) or bool(others and others.templates))
        )
        senders, lists = frozenset(each.sender for each in filed), frozenset(each.list_id for each in filed)
        return cls(broadcasts, others, senders, lists, is_automatic)

    def compare(self, message: Message) -> Likeness:
        features = message.features
        if not (series := self._series(features)):
            return Likeness()
        if not (features.sender in self.senders or is_program(features) or self.is_automatic):
            return Likeness(usual=series.common)  # a new person at a known domain
        if series is self.broadcasts and not is_broadcast(features):
            return Likeness(Conformity.BREAKS, series.common, series.frame)
        return series.compare(message)

    def _series(self, features: Features) -> _Series | None:
        return (
            (self.broadcasts or self.others) if is_broadcast(features) else (self.others or self.broadcasts)
        )
