"""Downloads the mail that a listing showed, and writes each message into the ledger."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence

from msgspec import Struct

from mailcubby.core.errors import RefusedError
from mailcubby.core.filing import tracking
from mailcubby.core.filing.changes import OldMail
from mailcubby.core.filing.copy import BACKLOG, Copy, Place, Standing, assessed
from mailcubby.core.filing.folders import Role
from mailcubby.core.filing.listing import Download, Key
from mailcubby.core.filing.tracking import SLIP_SECONDS, Arrival, Cause, Sighting, View
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.parse import fingerprint_of
from mailcubby.core.message.records import Message
from mailcubby.daemon.backends.mailbox import Mailbox
from mailcubby.daemon.cycle.reading import Batch, Reader, read
from mailcubby.daemon.state.ledger import Ledger


class Unknown(Struct, frozen=True):
    """A listed folder's mail that the ledger does not know yet."""

    folder: str
    epoch: int
    flags: dict[Key, int]  # shrinks as they are recorded
    old: OldMail


Downloaded = tuple[Unknown, Sequence[Download]]


class Intake:
    """For one look. `headers` are those that the rules ask about; `fresh` folders were never read."""

    def __init__(
        self,
        mailbox: Mailbox,
        ledger: Ledger,
        view: View,
        headers: Sequence[str],
        fresh: Collection[str] = (),
        progress: Callable[[int], None] = lambda count: None,
    ) -> None:
        self._mailbox, self._ledger, self._view = mailbox, ledger, view
        self._headers, self._fresh, self._progress = headers, fresh, progress
        self._renamed: set[str] = set()
        self.new: list[Copy] = []  # INBOX's arrivals that look new
        self.returns = 0  # known copies that have come to INBOX

    def take(self, unknown: Unknown, reader: Reader[Downloaded]) -> None:
        """Headers are enough to recognise mail that has moved. Only the rest is downloaded, for `reader`."""
        name, epoch = unknown.folder, unknown.epoch
        is_ignored = self._view.terms[name].role is Role.IGNORE
        if unknown.flags and (is_ignored or self._ledger.has_absent_mail()):
            for batch in self._mailbox.download(name, epoch, list(unknown.flags), headers_only=True):
                self.record([((unknown, batch), [None] * len(batch))])
        if unknown.flags and not is_ignored:
            headers = self._headers if name == INBOX else None
            for batch in self._mailbox.download(name, epoch, list(unknown.flags)):
                reader.add(Batch((unknown, batch), [each.raw for each in batch], headers))

    def complete(self, unknown: Unknown) -> None:
        """Once the reader has finished. Refuses if the folder holds mail that could not be downloaded."""
        name = unknown.folder
        if self._view.terms[name].role is not Role.IGNORE:
            self.read_again(self._ledger.without_content(name))
        if unknown.flags and (lost := self._mailbox.flags(name, unknown.epoch, list(unknown.flags))):
            raise RefusedError(f"{len(lost)} of its messages cannot be downloaded")

    def read_again(self, copies: Sequence[Copy]) -> None:
        """Download mail that is known only by its fingerprint, or that an older reader read."""
        folders = defaultdict[tuple[str, int], dict[Key, Copy]](dict)
        for copy in copies:
            folders[copy.folder, copy.epoch][copy.key] = copy
        for (name, epoch), by_key in folders.items():
            for batch in self._mailbox.download(name, epoch, list(by_key)):
                pairs = [
                    (copy, read(each.raw, self._headers if copy.standing in BACKLOG else None))
                    for each in batch
                    for copy in [by_key[each.key]]
                ]
                with self._ledger.transaction():
                    self._ledger.content.save((copy.id, message) for copy, message in pairs)
                    self._save([tracking.with_content(*pair) for pair in pairs])
                self._progress(0)

    def record(self, lot: Sequence[tuple[Downloaded, Sequence[Message | None]]]) -> None:
        with self._ledger.transaction():
            copies = [copy for downloaded, messages in lot for copy in self._record(*downloaded, messages)]
        self.new += [copy for copy in copies if copy.standing is Standing.NEW]
        self._progress(len(copies))

    def _record(
        self, unknown: Unknown, batch: Sequence[Download], messages: Sequence[Message | None]
    ) -> list[Copy]:
        """With only its headers (None), mail that is not recognised waits for the full download."""
        ledger, view, name = self._ledger, self._view, unknown.folder
        prints = [m.fingerprint if m else fingerprint_of(d.raw) for d, m in zip(batch, messages, strict=True)]
        twins_of, next_id = ledger.twins(prints), ledger.newest_id() + 1
        copies, contents, suspects = [], [], set[str]()
        for download, message, fingerprint in zip(batch, messages, prints, strict=True):
            key, twins = download.key, twins_of[fingerprint]
            if key not in unknown.flags:
                continue
            sighting = Sighting(
                Place(name, unknown.epoch, key), fingerprint, download.received, unknown.flags[key],
                download.is_synced, download.was_moved,
            )  # fmt: skip
            if twins and (old := tracking.recognise(sighting, twins, view)):
                twins.remove(old)
                copy = self.noted(old, tracking.turned_up(old, sighting, view))
                self.returns += name == INBOX
            elif message or view.terms[name].role is Role.IGNORE:
                copy = tracking.first_seen(next_id, sighting, twins, view, unknown.old)
                next_id += 1
                suspects.update(twin.folder for twin in twins if twin.is_here)
            else:
                continue
            if message and not copy.has_content:
                copy = tracking.with_content(copy, message)
                contents.append((copy.id, message))
            twins.append(copy)
            copies.append(copy)
            del unknown.flags[key]
        for suspect in suspects:  # a copy may be a move, with the original just marked deleted
            ledger.look_again(suspect)
        ledger.content.save(contents)
        self._save(copies)
        return copies

    def _save(self, copies: Sequence[Copy]) -> None:
        terms, now = self._view.terms, self._view.now
        self._ledger.save([assessed(copy, terms, now) for copy in copies])

    def noted(self, before: Copy, arrival: Arrival) -> Copy:
        """Bring the log into line with where the copy now is."""
        copy, decisions, now = arrival.copy, self._ledger.decisions, self._view.now
        role = self._view.terms[copy.folder].role
        if arrival.cause is Cause.OWNER:
            decisions.note_move(copy, role, now)
        elif arrival.cause is Cause.SLIP:
            decisions.withdraw(copy.id, moved_since=now - SLIP_SECONDS)
            decisions.note_return(copy, role, now)
            decisions.end_wait(copy.id, "you moved it away and back")
        elif arrival.cause is Cause.ADDRESS and self._is_renamed(before.folder, copy.folder):
            self._renamed.add(before.folder)
            self._ledger.follow_rename(before.folder, copy.folder)
        return copy

    def _is_renamed(self, old: str, new: str) -> bool:
        return new in self._fresh and old != new and old not in self._renamed
