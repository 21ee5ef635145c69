"""The numbers that say how well a message fits each of its likeliest folders.

Each is named where it is computed: first by what it is drawn from, then by how.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from mailcubby.core.sorter.arrays import Flags, Floats, Ints, maxima, spans, sums
from mailcubby.core.sorter.index import Index
from mailcubby.core.sorter.matches import Matches, Questions, match
from mailcubby.core.sorter.neighbours import neighbours, senders_mail
from mailcubby.core.sorter.tokens import FIELDS, HASH_MASK, Field
from mailcubby.core.sorter.unsorted import Background
from mailcubby.core.times import DAY

CANDIDATES = 8

_SLOTS = CANDIDATES + 1  # the folders that are not candidates share the last
_MENTION_FIELDS = (Field.SUBJECT, Field.BODY, Field.NAME)  # the last three
_USE_SPANS = (5, 30, 150)
_USE_DECAY = np.exp(-np.arange(256) / np.array(_USE_SPANS)[:, None])
_TURN_DECAY = np.exp(np.arange(64) / -2)
_FIELD_NAMES = [field.name.lower() for field in Field]
# Candidates are picked by these signals, which are cheap enough to work out for every folder.
_PROMISE = {
    "neighbours broad": 1,
    "neighbours vote": 1,
    "mention subject": 0.3,
    "mention body": 0.05,
    "mention name": 0.1,
    "use last 30": 0.2,
}


class Candidates(NamedTuple):
    folders: Ints  # (message, candidate); -1 where the mailbox has too few folders
    names: tuple[str, ...]
    signals: Floats  # (message, signal, candidate)

    def signal(self, name: str) -> Floats:
        return self.signals[:, self.names.index(name)]


def batch_size(index: Index) -> int:
    """Enough to spread numpy's cost per call, few enough to stay in the processor's cache."""
    return max(8, min(96, 40_000 // len(index.names), 2_000_000 // len(index)))


def weigh(index: Index, background: Background, questions: Questions) -> tuple[Candidates, Matches]:
    """Pick the promising folders by a few cheap signals, then work out the rest for those alone.

    No sum runs across messages, so a message's signals are exactly the same in any batch.
    """
    matches = match(index, background, questions)
    cheap = (
        neighbours(index, matches, questions.tokens.sketches)
        | _mentions(index, matches)
        | _use(index, questions.places)
    )
    exists = index.debuts < questions.limits[:, None]
    chosen = _most_promising(cheap, exists)
    rows = np.arange(len(chosen))[:, None]
    slots = np.full((len(chosen), len(index.names) + 1), CANDIDATES)
    slots[rows, chosen] = np.arange(CANDIDATES)
    slot = slots[:, :-1].ravel().take(matches.message_folder)

    folders = np.maximum(chosen, 0)
    bounds = np.stack([0 * questions.limits, questions.places, questions.limits])[..., None]
    first, place, end = index.find_folders(folders, bounds)
    sizes, limits, now = end - first, questions.limits[:, None], matches.now[:, None]
    last_used = index.taught[index.lessons_at(np.maximum(place - 1, first))]
    cells = rows * len(index.names) + folders
    own = senders_mail(index, matches, questions.tokens.sketches, slot, _SLOTS)
    signals = {name: np.sqrt(values.ravel()[cells]) for name, values in cheap.items()}
    signals |= {name: values[:, :CANDIDATES] for name, values in own.items()}
    signals |= {
        "folder size": np.log1p(np.minimum(sizes, 200)),
        "folder share": np.log(sizes / limits + 0.003),
        "folder idle": np.log1p(np.minimum(np.abs(now - last_used) / DAY, 365)),
        "folder is inbox": chosen == index.inbox,
        "mailbox nearest": np.log(cheap["neighbours nearest"].max(axis=1, keepdims=True) + 0.05),
        "mailbox likeness": own["template likeness"].max(axis=1, keepdims=True),
        "mailbox silence": np.log1p(np.minimum(np.abs(questions.times[:, None] - now) / DAY, 180) / 3),
        "mailbox size": np.log(np.minimum(limits, 300)),
        "mailbox youth": np.exp(np.maximum(now - index.taught[0], 0) / (-10 * DAY)),
        "mailbox few folders": np.log1p(1 / exists.sum(axis=1, keepdims=True)),
        "mailbox stays": np.sqrt(cheap["use last 150"][:, index.inbox, None] * (index.inbox >= 0)),
        "mailbox unsorted": np.log1p(np.minimum(background.size / limits, 50)),
        "mailbox backlog": np.full((1, 1), questions.is_backlog and background.size > 0),
    }
    by_field = _field_views(matches, slot, sizes, background.size)
    stacked = np.empty((len(chosen), len(signals) + FIELDS * len(by_field), CANDIDATES), np.float32)
    for position, values in enumerate(signals.values()):
        stacked[:, position] = values
    rest = stacked[:, len(signals) :]
    for position, values in enumerate(by_field.values()):
        rest[:, position * FIELDS : (position + 1) * FIELDS] = values
    np.sqrt(rest, out=rest)
    return Candidates(chosen, (*signals, *_in_each_field(*by_field)), stacked), matches


@cache
def _in_each_field(*views: str) -> tuple[str, ...]:
    return tuple(f"{field} {view}" for view in views for field in _FIELD_NAMES)


def _most_promising(cheap: dict[str, Floats], exists: Flags) -> Ints:
    promise = np.sum([weight * cheap[name] for name, weight in _PROMISE.items()], axis=0)
    # Of folders that promise as much, the newer wins.
    keys = np.full((len(exists), exists.shape[1] + CANDIDATES), -1)
    keys[:, CANDIDATES:] = np.where(
        exists, (promise * 2**24).astype(np.int64) << 16 | np.arange(exists.shape[1]), -1
    )
    keys.sort()
    best = keys[:, : -CANDIDATES - 1 : -1]
    return np.where(best < 0, -1, best & 0xFFFF)


def _mentions(index: Index, matches: Matches) -> dict[str, Floats]:
    """By (message, folder): how much of the folder's name occurs in the message."""
    said, words = matches.said, index.name_words
    maybe = np.flatnonzero(words.sieve[said.tokens & 0xFFFF] & (said.fields >= _MENTION_FIELDS[0].value))
    first, end = (
        words.hashes.searchsorted(said.tokens[maybe] & HASH_MASK, side) for side in ("left", "right")
    )
    found, token = spans(first, end - first), maybe.repeat(end - first)
    count, folders = len(matches.now), len(index.names)
    rows = (said.fields[token] - _MENTION_FIELDS[0].value) * count + said.message[token]
    shares = sums(
        rows * folders + words.folders[found], words.shares[found], len(_MENTION_FIELDS), count, folders
    )
    return {
        f"mention {_FIELD_NAMES[field]}": share
        for field, share in zip(_MENTION_FIELDS, np.minimum(shares, 1), strict=True)
    }


def _use(index: Index, places: Ints) -> dict[str, Floats]:
    """By (message, folder): the folder's share of the lessons just before the message."""
    places, inverse = np.unique(places, return_inverse=True)
    lessons = places[:, None] - 1 - np.arange(_USE_DECAY.shape[1])
    cells = np.arange(len(places))[:, None] * len(index.names) + index.folders.take(lessons, mode="clip")
    signals = {}
    for span, decay in zip(_USE_SPANS, _USE_DECAY, strict=True):
        votes = decay * (lessons >= 0)
        votes /= votes.sum(axis=1, keepdims=True) + 1e-9
        signals[f"use last {span}"] = sums(cells.ravel(), votes.ravel(), len(places), len(index.names))[
            inverse
        ]
    return signals


def _field_views(matches: Matches, slot: Ints, sizes: Ints, unsorted_size: int) -> dict[str, Floats]:
    """By (message, field, candidate): where each token's lessons went, averaged over the token's field."""
    said, known, count = matches.said, matches.known, len(matches.now)
    # Most ids in a thread's headers are of mail that was never filed, which says nothing against a folder.
    counted = said.rarity * ((said.seen > 0) | (said.fields != Field.THREAD.value))
    said_group, group = said.message * FIELDS + said.fields, known.message * FIELDS + known.fields
    totals = sums(said_group, counted, count * FIELDS) + 1e-9
    weights = known.rarity / totals[group]

    pairs = matches.token * _SLOTS
    pairs += slot
    hits = np.bincount(pairs, minlength=len(group) * _SLOTS)
    cells = np.flatnonzero(hits > 0)
    token = cells // _SLOTS
    place, weight = group[token] * _SLOTS + (cells - token * _SLOTS), weights[token]

    def mean(values: Floats | Flags | float) -> Floats:
        return sums(place, weight * values, count, FIELDS, _SLOTS)[..., :CANDIDATES]

    latest = np.bincount(pairs, _TURN_DECAY.take(matches.turns), len(hits))[cells]
    heard, seen = matches.heard[token].astype(np.float32), known.seen[token]
    share = hits[cells].astype(np.float32) / (heard + 1)
    cubed = share * share * share
    size = np.column_stack([sizes, sizes[:, 0]]).ravel()[known.message[token] * _SLOTS + place % _SLOTS]
    typical = np.minimum(share * (heard + 1) * seen / heard / (size + 1), 1)
    last = np.full(len(group), -1)
    newest = np.flatnonzero(matches.turns == 0)
    last[matches.token[newest]] = pairs[newest]
    is_last = last[token] == cells
    strongest = maxima(place, cubed * cubed * known.rarity[token] / 4, count, FIELDS, _SLOTS)
    views = {
        "share": mean(share),
        "latest": mean(latest / (np.bincount(token, latest)[token] + 0.3)),  # of the last few lessons
        "last": mean(is_last),
        "typical": mean(typical),  # of the folder's lessons
        "any": mean(1),
        "strongest": strongest[..., :CANDIDATES],
        "overruled": mean(cubed * ((last[token] >= 0) & ~is_last)),  # the newest lesson broke a habit
        "known": sums(group, weights, count, FIELDS, 1),
    }
    if not unsorted_size:
        return views | dict.fromkeys(("rivalled", "ordinary", "foreign"), np.zeros((1, 1, 1), np.float32))
    unsorted = known.unsorted[token]
    foreign = counted * (said.seen == 0) * said.unsorted / (said.unsorted + 3) / totals[said_group]
    return views | {
        "rivalled": mean(share * unsorted / (unsorted + 3 * seen)),  # much unsorted mail has the token too
        "ordinary": mean(np.minimum(unsorted / unsorted_size / typical, 1)),  # as much as the folder
        "foreign": sums(said_group, foreign, count, FIELDS, 1),  # only unsorted mail has it
    }
