"""The sorter that the ledger's lessons add up to, and the snapshot that makes loading it quick."""

from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path

from msgspec import msgpack
from msgspec.structs import astuple

from mailcubby.core.sorter.sorter import Sorter
from mailcubby.daemon.files import read_checked, write_checked
from mailcubby.daemon.state.content import Change
from mailcubby.daemon.state.ledger import Ledger

_A_LITTLE = 128  # changes, which take a few milliseconds


class Model:
    def __init__(self, snapshot: Path, heartbeat: Callable[[], None] = lambda: None) -> None:
        self._snapshot, self._heartbeat = snapshot, heartbeat
        self._sorter: Sorter | None = None
        self._ledger_id, self._revision = "", 0
        self._saved: int | None = None  # the snapshot's revision, if it is of use
        self.origin = ""  # how it was loaded, for the log

    def sorter(self, ledger: Ledger) -> Sorter:
        """Up to date with the ledger, whichever process changed it."""
        return self._updated(ledger, None)

    def learn_a_little(self, ledger: Ledger) -> bool:
        """Do some of the work of the next `sorter`. Returns whether more is left."""
        self._updated(ledger, _A_LITTLE if self._sorter else None)
        return self.lag(ledger) > 0

    def _updated(self, ledger: Ledger, most_changes: int | None) -> Sorter:
        sorter, self._sorter = self._sorter, None  # an interrupted update leaves nothing half done
        is_fresh = sorter is None
        sorter = sorter or self._load()
        with ledger.transaction(write=False):
            ledger_id, revisions = ledger.database.get("id"), ledger.content.revisions()
            revision = min(revisions[-1], self._revision + (most_changes or revisions[-1]))
            if sorter and not (ledger_id == self._ledger_id and self._revision in revisions):
                sorter, self.origin = None, "the ledger, as the snapshot was out of date"
            try:
                if sorter and self._revision != revision:
                    self._apply(sorter, ledger.content.changes(after=self._revision, through=revision))
                if sorter and not sorter.is_complete:
                    raise ValueError
                if sorter and is_fresh and sorter.lessons() != ledger.content.lesson_counts():
                    raise ValueError
            except (LookupError, ValueError):
                sorter, self.origin = None, "the ledger, as the snapshot did not match it"
            if sorter is None:
                sorter, self._saved, revision = Sorter(lean=True), None, revisions[-1]
                lessons = ledger.content.lessons(with_unsorted=True)
                self._apply(sorter, (Change(lesson, is_learned=True) for lesson in lessons))
        self._sorter, self._ledger_id, self._revision = sorter, ledger_id, revision
        return sorter

    def _apply(self, sorter: Sorter, changes: Iterable[Change]) -> None:
        for count, change in enumerate(changes, 1):
            (sorter.add if change.is_learned else sorter.remove)(*astuple(change.lesson))
            if count % 5000 == 0:
                self._heartbeat()

    def _load(self) -> Sorter | None:
        try:
            with closing(read_checked(self._snapshot)) as parts:
                ledger_id, revision = msgpack.decode(next(parts, b""), type=tuple[str, int])
                sorter = Sorter.from_parts(parts)
        except FileNotFoundError:
            self.origin = "the ledger"
            return None
        except ValueError:
            self.origin = "the ledger, as the snapshot was damaged or of another version"
            return None
        self._ledger_id, self._revision, self._saved = ledger_id, revision, revision
        self.origin = "the snapshot"
        return sorter

    def lag(self, ledger: Ledger) -> float:
        """How many changes `sorter` would have to apply."""
        return ledger.content.revisions()[-1] - self._revision if self._sorter else float("inf")

    @property
    def unsaved(self) -> float:
        """How many changes the snapshot lacks."""
        if self._sorter is None:
            return 0
        return float("inf") if self._saved is None else self._revision - self._saved

    def save(self, ledger: Ledger) -> None:
        sorter = self.sorter(ledger)
        origin = msgpack.encode((self._ledger_id, self._revision))
        write_checked(self._snapshot, chain([origin], sorter.to_parts()))
        self._saved = self._revision
        with ledger.transaction():
            ledger.content.drop_changes(through=self._revision)
