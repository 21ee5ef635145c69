"""The sorter for raw mail, which reads much of it at a time and on two cores."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from itertools import chain

from mailcubby.core.message.parse import read_features
from mailcubby.core.sorter import sorter as core
from mailcubby.core.sorter.lessons import Lessons
from mailcubby.core.sorter.records import Prediction, Strength
from mailcubby.daemon.cores import in_parts

AT_ONCE = 32_000_000  # bytes of mail that wait to be read together
_UPKEEP = 200  # bytes that holding any message takes


class Sorter(core.Sorter):
    """A datetime without a zone is taken as UTC."""

    def __init__(self, *, lean: bool = False) -> None:
        super().__init__(lean=lean)
        self._unread: list[tuple[bytes, bytes, int]] = []
        self._unread_size = 0

    def learn(self, raw: bytes, folder: str, received: datetime) -> None:
        # Converted now, so that a wrong argument is refused by this call and not by a later one.
        self._unread.append((bytes(raw), folder.encode(), _unix_time(received)))
        self._unread_size += len(raw) + _UPKEEP
        self._up_to_date.clear()
        if self._unread_size >= AT_ONCE:
            self._stores()

    def forget(self, raw: bytes, folder: str, received: datetime) -> None:
        """Undo one `learn`. Raises ValueError, and changes nothing, if there was none."""
        self.remove(read_features(raw), folder, _unix_time(received))

    def predict(self, raw: bytes, received: datetime) -> Prediction:
        return self._predictions([(raw, received)])[0]

    def predict_many(self, mail: Iterable[tuple[bytes, datetime]]) -> list[Prediction]:
        """Exactly what `predict` gives for each, many times sooner."""
        predictions: list[Prediction] = []
        for lot in _lots(mail):
            self.prepare()
            predictions += chain(*in_parts(self._predictions, lot, 96))
        return predictions

    def _predictions(self, mail: Sequence[tuple[bytes, datetime]]) -> list[Prediction]:
        return self.judge_many((read_features(raw), _unix_time(received)) for raw, received in mail)

    def _stores(self) -> core.Stores:
        stores = super()._stores()
        if self._unread:
            parts = in_parts(_lessons, self._unread, 128)
            self._unread, self._unread_size = [], 0
            for part in parts:
                stores.lessons.absorb(part)
        return stores


def _lessons(mail: Sequence[tuple[bytes, bytes, int]]) -> Lessons:
    lessons = Lessons()
    for raw, folder, received in mail:
        lessons.add(read_features(raw), folder.decode(), received, Strength.PLAIN)
    lessons.records()  # cutting them into tokens is part of the work
    return lessons


def _lots(mail: Iterable[tuple[bytes, datetime]]) -> Iterator[list[tuple[bytes, datetime]]]:
    lot, size = [], 0
    for raw, received in mail:
        lot.append((bytes(raw), received))
        size += len(raw) + _UPKEEP
        if size >= AT_ONCE:
            yield lot
            lot, size = [], 0
    if lot:
        yield lot


def _unix_time(moment: datetime) -> int:
    return int((moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp())
