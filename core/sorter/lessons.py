"""The sorter's lessons, as compact records in one order that does not depend on how they came."""

import struct
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import compress, pairwise
from operator import itemgetter
from typing import NamedTuple
from zlib import crc32

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from mailcubby.core.inbox import INBOX, STAY_DELAY
from mailcubby.core.message.features import Features, pack
from mailcubby.core.sorter import bounds
from mailcubby.core.sorter.arrays import Ints
from mailcubby.core.sorter.records import Strength
from mailcubby.core.sorter.tokens import LASTING, SKETCH_BITS, Tokens, tokenise
from mailcubby.core.times import DAY

# A record is a head, the tokens and the sketch. The head is big-endian, so that records sort as plain bytes.
_COLUMNS = ("taught", "received", "digest", "folder", "strength", "sent")
_HEAD = struct.Struct(f">{len(_COLUMNS)}I")
_FOLDER = slice(4 * _COLUMNS.index("folder"), 4 * _COLUMNS.index("folder") + 4)
_BRIEF_SIZE = _HEAD.size + 4 * LASTING
_SKETCH_SIZE = SKETCH_BITS // 8

_BATCH = 128  # lessons are cut into tokens together, which is quicker than one by one
_FEW = 500  # up to this many new records are inserted one by one; more are sorted in
_RESERVE = 1.5  # a lean store holds this many times the lessons that count


def sent_at(features: Features, received: int) -> int:
    """When the message was written. Arrival times all say "just now" after a migration or a download."""
    return clamp(features.date if 0 < features.date < received else received)


class Table(NamedTuple):
    """Lessons in the order in which they taught, a column for each part."""

    taught: Ints  # when it was sent; a stay teaches only a week later, and is then as fresh as the rest
    received: Ints
    digest: Ints  # tells apart messages with the same times, and shuffles them
    folder: Ints
    strength: Ints
    sent: Ints
    lasting: Ints  # (lesson, field)
    records: NDArray[np.object_]

    @classmethod
    def of(cls, records: Sequence[bytes]) -> "Table":
        briefs = np.frombuffer(b"".join(map(itemgetter(slice(_BRIEF_SIZE)), records)), np.uint32)
        briefs = briefs.reshape(len(records), _BRIEF_SIZE // 4)
        head = briefs[:, : len(_COLUMNS)].view(">u4").T.astype(np.uint32, order="C")
        return cls._make([*head, briefs[:, len(_COLUMNS) :].copy(), np.array(records, object)])

    def only(self, which: NDArray[np.bool_] | Ints | slice) -> "Table":
        return Table._make(column[which] for column in self)

    def joined(self, later: "Table") -> "Table":
        return Table._make(map(np.concatenate, zip(self, later, strict=True)))


def tokens_in(records: Iterable[bytes]) -> Tokens:
    records = list(records)
    values = np.frombuffer(b"".join(map(itemgetter(slice(_HEAD.size, -_SKETCH_SIZE)), records)), np.uint32)
    return Tokens(values, token_counts(records), sketches_in(records))


def token_counts(records: Sequence[bytes]) -> Ints:
    return (np.fromiter(map(len, records), np.int64, len(records)) - _HEAD.size - _SKETCH_SIZE) // 4


def sketches_in(records: Sequence[bytes]) -> Ints:
    sketches = b"".join(map(itemgetter(slice(-_SKETCH_SIZE, None)), records))
    return np.frombuffer(sketches, np.uint64).reshape(len(records), _SKETCH_SIZE // 8)


class Tally(Struct, array_like=True):
    """Of one folder's lessons."""

    number: int  # by which records name the folder
    size: int = 0
    dropped: int = 0  # how many of them, the oldest, a lean store has let go
    horizon: bytes = b""  # the head of the newest of those

    def counts_in(self, head: bytes) -> bool:
        """Count a new lesson, and say whether it is recent enough to be held."""
        self.size += 1
        self.dropped += head < self.horizon
        return head >= self.horizon


class Lessons:
    """A multiset: the same lesson may be held twice. A lean one only counts those far outside the bounds."""

    def __init__(
        self, lean: bool = False, folders: dict[str, Tally] | None = None, records: list[bytes] | None = None
    ) -> None:
        self.lean = lean
        self.folders = folders or {}  # every one that was ever taught
        self._sorted = records or []
        self._new: list[bytes] = []  # records that are not yet sorted in
        self._uncut: list[tuple[bytes, Features]] = []  # heads that are not yet records
        self._table = Table.of([])
        self._tabled = 0  # so many of the oldest records are still as the table has them
        self._shed_at = 0  # how many records the last shedding left
        self._is_doubted = True  # whether it may have become incomplete, as no new lesson can make it

    def add(self, features: Features, folder: str, received: int, strength: Strength) -> None:
        tally = self._tally(folder)
        if tally.counts_in(head := _head(features, folder, received, strength, tally.number)):
            self._uncut.append((head, features))
            if len(self._uncut) >= _BATCH:
                self._cut()
                self._keep_lean()

    def absorb(self, other: "Lessons") -> None:
        """Add all the lessons of a store that is not lean."""
        tallies = [self._tally(folder) for folder in other.folders]
        for record in other.records():
            tally = tallies[int.from_bytes(record[_FOLDER])]
            record = record[: _FOLDER.start] + tally.number.to_bytes(4) + record[_FOLDER.stop :]
            if tally.counts_in(record[: _HEAD.size]):
                self._new.append(record)
        self._keep_lean()

    def remove(self, features: Features, folder: str, received: int, strength: Strength) -> None:
        tally = self.folders.get(folder) or Tally(len(self.folders))
        head = _head(features, folder, received, strength, tally.number)
        # A correction is a removal and an addition, so look among the sorted before cutting the new.
        if not (self._take(head) or (self.records() and self._take(head))):
            if head > tally.horizon:
                raise ValueError(f"this message was never learned for {folder!r} with this time of arrival")
            tally.dropped -= 1
            tally.horizon = tally.horizon if tally.dropped else b""
        tally.size -= 1
        self._is_doubted = True

    def records(self) -> list[bytes]:
        """Oldest first. Do not change the list."""
        self._cut()
        if self._new:
            self._tabled = min(self._tabled, bisect_left(self._sorted, min(self._new)))
        if len(self._new) > _FEW:
            self._sorted += self._new
            self._sorted.sort()
        else:
            for record in self._new:
                self._sorted.insert(bisect_left(self._sorted, record), record)
        self._new.clear()
        return self._sorted

    @property
    def spared(self) -> int:
        """How many of the newest lessons have come since the bounds last moved."""
        return sum(tally.size for tally in self.folders.values()) % bounds.STRIDE

    def counting(self) -> Table:
        """The lessons within the bounds."""
        table = self._whole_table()
        is_kept = bounds.newest(table.folder, bounds.INDEXED, self.spared)
        return table if is_kept.all() else table.only(is_kept)

    @property
    def is_complete(self) -> bool:
        """Whether every lesson that was let go is still outside the bounds."""
        self._is_doubted = self._is_doubted and not self._holds_enough()
        return not self._is_doubted

    def _holds_enough(self) -> bool:
        if not (lacking := [tally for tally in self.folders.values() if tally.dropped]):
            return True
        table = self._whole_table()
        folders = table.folder[: max(len(table.folder) - self.spared, 0)]
        if len(folders) < bounds.INDEXED // 2:
            return False
        sizes = np.bincount(folders, minlength=len(self.folders))
        share = bounds.share(folders, bounds.INDEXED)
        oldest = self._sorted[len(folders) - bounds.INDEXED // 2]
        return all(sizes[tally.number] >= share and tally.horizon < oldest for tally in lacking)

    def _tally(self, folder: str) -> Tally:
        return self.folders.get(folder) or self.folders.setdefault(folder, Tally(len(self.folders)))

    def _whole_table(self) -> Table:
        records = self.records()
        if not self._tabled == len(records) == len(self._table.records):
            self._table = self._table.only(slice(self._tabled)).joined(Table.of(records[self._tabled :]))
            self._tabled = len(records)
        return self._table

    def _take(self, head: bytes) -> bool:
        position = bisect_left(self._sorted, head)
        if is_held := position < len(self._sorted) and self._sorted[position].startswith(head):
            del self._sorted[position]
            self._tabled = min(self._tabled, position)
        return is_held

    def _cut(self) -> None:
        if self._uncut:
            heads, messages = zip(*self._uncut, strict=True)
            values, counts, sketches = tokenise(messages)
            tokens, ends = values.tobytes(), [0, *(4 * counts.cumsum()).tolist()]
            bodies = [tokens[start:end] for start, end in pairwise(ends)]
            self._new += map(
                b"".join, zip(heads, bodies, sketches.view(f"V{_SKETCH_SIZE}").ravel().tolist(), strict=True)
            )
            self._uncut.clear()

    def _keep_lean(self) -> None:
        most = max(self._shed_at, bounds.INDEXED) + bounds.INDEXED // 4
        if not self.lean or len(self._sorted) + len(self._new) <= most:
            return
        table, tallies = self._whole_table(), list(self.folders.values())
        is_kept = bounds.newest(table.folder, int(bounds.INDEXED * _RESERVE), bounds.STRIDE)
        for record, folder in zip(table.records[~is_kept], table.folder[~is_kept].tolist(), strict=True):
            tallies[folder].dropped += 1
            tallies[folder].horizon = record[: _HEAD.size]
        self._sorted, self._table = list(compress(self._sorted, is_kept.tolist())), table.only(is_kept)
        self._tabled = self._shed_at = len(self._sorted)


def _head(features: Features, folder: str, received: int, strength: Strength, number: int) -> bytes:
    sent = sent_at(features, received)
    taught = clamp(sent + STAY_DELAY + DAY) if folder == INBOX else sent
    digest = crc32(pack(features), crc32(folder.encode()))
    return _HEAD.pack(taught, clamp(received), digest, number, strength, sent)


def clamp(time: int) -> int:
    """To the times that a record can hold."""
    return time if 0 <= time <= 0xFFFFFFFF else min(max(time, 0), 0xFFFFFFFF)
