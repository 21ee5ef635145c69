"""An inverted index of the lessons: for each token, the lessons that have it, oldest first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mailcubby.core.inbox import INBOX
from mailcubby.core.message.words import name_words
from mailcubby.core.sorter import bounds
from mailcubby.core.sorter.arrays import Floats, Ints
from mailcubby.core.sorter.lessons import Table, sketches_in, token_counts, tokens_in
from mailcubby.core.sorter.tokens import FIELDS, HASH_BITS, HASH_MASK, word_hashes
from mailcubby.core.sorter.years import without_year

LESSON_BITS = 16
LESSON_MASK = (1 << LESSON_BITS) - 1
_ODD_DATES = 16
_FOLDER_TAG = FIELDS << HASH_BITS


class NameWords(NamedTuple):
    """The words in folders' names, sorted by hash."""

    hashes: Ints
    folders: Ints
    shares: Floats  # of the name
    sieve: Ints  # nonzero at the low 16 bits of each hash


class Index:
    """Never changed, and the same whatever it was built from, so it keeps no trace of a forgotten lesson.

    Lessons are numbered in the order in which they taught, and folders in that of their first lessons.
    """

    def __init__(
        self, lessons: Table, names: Sequence[str], spared: int = 0, previous: "Index | None" = None
    ) -> None:
        """`names` are those of the lessons' folder numbers; folders of one name become one."""
        self.lessons = lessons
        self.taught, self.newest = lessons.taught.astype(np.int64), int(lessons.sent.max())
        # The time that the mailbox has reached, which a few lessons with odd dates do not move.
        self.lately = int(lessons.sent[-1 - min(_ODD_DATES, len(self) // 4) :].min())
        debuts = np.full(len(names), len(self))
        np.minimum.at(debuts, lessons.folder.astype(np.int64), np.arange(len(self)))
        in_use = np.argsort(debuts)[: np.count_nonzero(debuts < len(self))].tolist()
        self.names = list(dict.fromkeys(names[folder] for folder in in_use))
        numbers = {name: number for number, name in enumerate(self.names)}
        self.inbox = numbers.get(INBOX, -1)
        self.folders: Ints = np.array([numbers.get(name, -1) for name in names])[lessons.folder]
        self.debuts = np.maximum.accumulate(self.folders).searchsorted(np.arange(len(self.names)))
        self._is_whole = bounds.newest(self.folders, bounds.WHOLE, spared)

        self.inherited = self._in_common(previous) if previous else 0  # so many lessons are as in `previous`
        records = lessons.records[self.inherited :].tolist()
        self.sketches = sketches_in(records)
        # What a token that it shares counts for, which is less in a long lesson.
        self.scales: Floats = np.sqrt(90 / (token_counts(records) + 30), dtype=np.float32)
        self._keys = self._new_keys()
        if previous and self.inherited:
            self.sketches = np.concatenate([previous.sketches[: self.inherited], self.sketches])
            self.scales = np.concatenate([previous.scales[: self.inherited], self.scales])
            kept = previous._keys
            if self.inherited < len(previous):
                kept = kept[kept.astype(np.uint16) < self.inherited]
            self._keys = np.concatenate([kept, self._keys])
            self._keys.sort(kind="stable")  # which merges the two runs
        self.name_words: NameWords = (
            previous.name_words if previous and previous.names == self.names else _name_words(self.names)
        )

    def __len__(self) -> int:
        return len(self.taught)

    def find(self, tokens: Ints, lessons: Ints | int) -> Ints:
        """Where among the postings each token's lessons from that number on begin."""
        return self._keys.searchsorted(tokens << LESSON_BITS | lessons)

    def find_folders(self, folders: Ints, lessons: Ints) -> Ints:
        return self.find(_FOLDER_TAG | folders, lessons)

    def lessons_at(self, postings: Ints) -> Ints:
        keys = self._keys.take(postings, mode="clip")
        keys &= LESSON_MASK
        return keys

    def lessons_with(self, token: int) -> Ints:
        first, end = self._keys.searchsorted((token << LESSON_BITS, token + 1 << LESSON_BITS)).tolist()
        return self._keys[first:end] & LESSON_MASK

    def _in_common(self, other: "Index") -> int:
        count = min(len(self), len(other))
        differs = (
            (self.lessons.records[:count] != other.lessons.records[:count])
            | (self.folders[:count] != other.folders[:count])
            | (self._is_whole[:count] != other._is_whole[:count])
        )
        renamed = [
            debut
            for debut, own, its in zip(self.debuts.tolist(), self.names, other.names, strict=False)
            if own != its
        ]
        return min([count, *renamed[:1], *np.flatnonzero(differs)[:1].tolist()])

    def _new_keys(self) -> Ints:
        """One key for each token of each lesson not inherited: the token above, the lesson's number below."""
        new = np.arange(self.inherited, len(self))
        whole, brief = new[self._is_whole[new]], new[~self._is_whole[new]]
        values, counts, _ = tokens_in(self.lessons.records[whole])
        lasting = self.lessons.lasting[brief]
        tokens = np.concatenate(
            [values, lasting.ravel(), (_FOLDER_TAG | self.folders[new]).astype(np.uint32)]
        )
        numbers = [
            whole.astype(np.uint16).repeat(counts),
            brief.astype(np.uint16).repeat(lasting.shape[1]),
            new.astype(np.uint16),
        ]
        is_present = (tokens & HASH_MASK > 0) | (tokens >= _FOLDER_TAG)
        keys: Ints = tokens[is_present].astype(np.int64)
        keys <<= LESSON_BITS
        keys |= np.concatenate(numbers)[is_present]
        keys.sort()
        return keys


def _name_words(names: Sequence[str]) -> NameWords:
    shares = {("", 0): 0.0}
    for folder, name in enumerate(names):
        for word, share in name_words("" if name == INBOX else without_year(name)).items():
            for form in (word.removesuffix("s") or word, word.removesuffix("s") + "s"):  # "Invoices"
                shares[form, folder] = max(shares.get((form, folder), 0), share)
    words, folders = zip(*shares, strict=True)
    hashes = word_hashes(words).astype(np.int64)
    order = np.argsort(hashes, kind="stable")
    sieve = np.zeros(1 << 16, np.uint8)
    sieve[hashes & 0xFFFF] = 1
    return NameWords(
        hashes[order], np.array(folders)[order], np.array([*shares.values()], np.float32)[order], sieve
    )
