"""One look at the mailbox, written into the ledger. It never changes the mailbox."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from mailcubby.config.folders import terms_of
from mailcubby.config.schema import Account
from mailcubby.core.errors import OfflineError, RefusedError
from mailcubby.core.filing import changes, tracking
from mailcubby.core.filing.changes import Difference, OldMail
from mailcubby.core.filing.copy import Copy, Standing, assessed
from mailcubby.core.filing.folders import STRANDED, UNLISTED, Folder, Role, Terms, is_sent, special_use
from mailcubby.core.filing.listing import DELETED, SEEN, Key, Listing
from mailcubby.core.filing.rules import header_names
from mailcubby.core.filing.tracking import View
from mailcubby.core.filing.verdict import Outcome, Verdict
from mailcubby.core.filing.watched import Watched
from mailcubby.core.inbox import INBOX
from mailcubby.daemon.backends.mailbox import Mailbox
from mailcubby.daemon.cycle.intake import Downloaded, Intake, Unknown
from mailcubby.daemon.cycle.reading import Reader
from mailcubby.daemon.cycle.sent import read_sent_folders
from mailcubby.daemon.state.ledger import Ledger


class Look(Struct, frozen=True):
    view: View
    folders: Mapping[str, Watched]
    unreadable: Mapping[str, str]  # folders that could not be listed or read to the end, and why
    knows_sent: bool  # every Sent folder could be read
    stranded: Sequence[Copy]  # in a folder that the sync has dropped, and on no server


class _Listed(Struct, frozen=True):
    unknown: Unknown
    when_read: Watched  # the folder's record, once all of that is in the ledger
    beyond: int  # above every UID that was listed
    passages: int
    departures: int  # known copies that have left it, other than by the journal
    stranded: Sequence[Key]


class Observer:
    def __init__(
        self,
        account: Account,
        mailbox: Mailbox,
        ledger: Ledger,
        progress: Callable[[int, int], None],
        meanwhile: Callable[[], bool],
    ) -> None:
        """`meanwhile` is other work for a `Reader` to do while it waits."""
        self._meanwhile = meanwhile
        self._account, self._mailbox, self._ledger, self._progress = account, mailbox, ledger, progress
        self._headers = sorted(header_names(account.rules))
        self._done = self._total = 0
        read = (ledger.database.get("headers") or "").split()
        if self._headers != read:
            with ledger.transaction():
                if set(self._headers) - set(read):
                    ledger.content.outdate_backlog()
                ledger.database.put("headers", " ".join(self._headers))

    def look(self, now: int) -> Look:
        """List what has changed before reading any of it, so that moved mail is missed before it is met."""
        before = self._ledger.folders()
        shown = self._mailbox.folders(list(before))
        known = self._adopt(shown, before, now)
        terms = {name: each.terms for name, each in known.items()}
        moves = {move.copy: move for move in self._ledger.journal.begun()}
        in_doubt = {name for move in moves.values() for name in (move.source.folder, move.target)}
        in_doubt |= {name for name, each in known.items() if each.use == STRANDED}
        leaving = Counter(move.source.folder for move in moves.values())
        unreadable, work = {}, []
        for folder in sorted(shown, key=lambda each: (each.name != INBOX, each.name)):
            record = known.get(folder.name)
            if record and (not folder.version or folder.version != record.version or folder.name in in_doubt):
                self._progress(0, 0)
                try:
                    work.append(self._list(folder, record, terms, now, leaving[folder.name]))
                    known[folder.name] = replace(record, epoch=work[-1].unknown.epoch)
                except RefusedError as error:
                    if folder.name == INBOX:
                        raise OfflineError(f"Cannot read INBOX: {error}") from error
                    unreadable[folder.name] = str(error)
        epochs = {name: record.epoch for name, record in known.items()}
        view = View(now, terms, epochs, moves, self._mailbox.removal_archives)
        self._done, self._total = 0, sum(len(listed.unknown.flags) for listed in work)
        fresh = {name for name, record in known.items() if not record.version}
        intake = Intake(self._mailbox, self._ledger, view, self._headers, fresh, self._advance)
        with closing(Reader(self._total, intake.record, self._meanwhile)) as reader:
            if inbox := [listed for listed in work if listed.unknown.folder == INBOX]:
                unreadable |= self._read(inbox, known, intake, reader)
                self._note_brought_in(work[1:], inbox[0].departures, intake, view)
            unreadable |= self._read(work[len(inbox) :], known, intake, reader)
        self._settle(intake, view)
        unread_sent = read_sent_folders(self._mailbox, self._ledger, filter(is_sent, shown))
        stranded = [
            copy
            for listed in work
            if listed.stranded
            for copy in self._ledger.at(listed.unknown.folder, listed.unknown.epoch, listed.stranded)
        ]
        return Look(view, known, unreadable | unread_sent, not unread_sent, stranded)

    def read_again(self, view: View, copies: Sequence[Copy]) -> None:
        """What cannot be downloaded keeps the features that it has."""
        if not copies:
            return
        try:
            Intake(self._mailbox, self._ledger, view, self._headers).read_again(copies)
        except RefusedError as error:
            if not error.is_final:
                raise
        self._ledger.content.accept_as_read(copy.id for copy in copies)

    def _advance(self, count: int) -> None:
        self._done += count
        self._progress(self._done, self._total)

    def _adopt(self, shown: Sequence[Folder], before: Mapping[str, Watched], now: int) -> dict[str, Watched]:
        """Take in folders that have come or gone, or that the config now treats differently."""
        known = {}
        for folder in shown:
            old = before.get(folder.name)
            if old and UNLISTED in folder.uses:
                known[folder.name] = old
                continue
            terms, use = terms_of(self._account, folder), STRANDED if STRANDED in folder.uses else None
            if terms.role is not Role.HIDDEN:
                record = Watched(Terms(Role.IGNORE) if use else terms, use or special_use(folder))
                is_same = old and old.terms == record.terms
                known[folder.name] = (
                    replace(old, terms=record.terms, use=record.use, version=old.version if is_same else "")
                    if old
                    else record
                )
        if changed := [name for name in known.keys() | before.keys() if known.get(name) != before.get(name)]:
            all_terms = {name: each.terms for name, each in known.items()}
            with self._ledger.transaction():
                for name in changed:
                    if name in known:
                        self._ledger.save_folder(name, known[name])
                    else:
                        self._ledger.drop_folder(name)
                    self._ledger.save(
                        assessed(copy, all_terms, now) for copy in self._ledger.governed_by(name)
                    )
        return known

    def _list(
        self, folder: Folder, record: Watched, terms: Mapping[str, Terms], now: int, leaving: int
    ) -> _Listed:
        ledger, name = self._ledger, folder.name
        listing = self._mailbox.listing(name, record.cursor)
        is_same_epoch, next_key = listing.epoch == record.epoch, changes.next_key(listing)
        difference = changes.compare(self._flags_of(name, listing) if is_same_epoch else {}, listing)
        with ledger.transaction():
            old = self._old_mail(record, listing, difference) if name == INBOX else OldMail()
            if not is_same_epoch:
                ledger.mark_all_missing(name)
                ledger.save_folder(name, Watched(record.terms, record.use, listing.epoch, next_key=next_key))
            ledger.mark_missing(name, listing.epoch, difference.missing)
            ledger.save(
                assessed(copy.with_flags(listing.flags[copy.key], now), terms, now)
                for copy in ledger.at(name, listing.epoch, difference.reflagged)
            )
        return _Listed(
            Unknown(name, listing.epoch, {key: listing.flags[key] for key in difference.arrived}, old),
            Watched(record.terms, record.use, listing.epoch, folder.version, listing.cursor, next_key),
            changes.beyond(listing),
            changes.passages(record.next_key if is_same_epoch else None, listing),
            max(0, len(difference.missing) - leaving),
            listing.stranded,
        )

    def _flags_of(self, name: str, listing: Listing) -> dict[Key, int]:
        if listing.vanished is None:
            return self._ledger.flags(name)
        named = self._ledger.at(name, listing.epoch, [*listing.flags, *listing.gone])
        changed = {copy.key: copy.flags for copy in named}
        return changed | self._ledger.flags_within(name, listing.epoch, listing.vanished)

    def _old_mail(self, record: Watched, listing: Listing, difference: Difference) -> OldMail:
        stored = self._ledger.old_mail()
        before, keys, below = stored.before, stored.keys.intersection(difference.arrived), stored.below
        if record.epoch is None or (record.epoch != listing.epoch and not record.version):
            keys, below = frozenset(listing.flags), changes.beyond(listing)  # as at a first start
        elif record.epoch != listing.epoch:  # it may be another mailbox, or have been rewritten
            before, keys, below = self._ledger.latest_arrival(), frozenset(), 0
        if self._ledger.database.get("upgraded"):  # what she read before the upgrade would have stayed
            keys = keys.union(key for key in difference.arrived if listing.flags[key] & SEEN)
            self._ledger.database.put("upgraded", False)
        old = OldMail(
            keys.union(key for key, flags in listing.flags.items() if flags & DELETED), before, below
        )
        if old != stored:
            self._ledger.save_old_mail(old)
        return old

    def _read(
        self,
        work: Sequence[_Listed],
        known: Mapping[str, Watched],
        intake: Intake,
        reader: Reader[Downloaded],
    ) -> dict[str, str]:
        """Returns the folders that could not be read to the end, and why."""
        unreadable: dict[str, str] = {}

        def with_each(step: Callable[[Unknown], None]) -> None:
            for unknown in (listed.unknown for listed in work if listed.unknown.folder not in unreadable):
                try:
                    step(unknown)
                except RefusedError as error:
                    unreadable[unknown.folder] = str(error)

        with self._ledger.database.unhurried():
            try:
                with_each(partial(intake.take, reader=reader))
            except OfflineError:
                reader.finish()  # a server may allow only a batch or two at a time
                raise
            reader.finish()
            with_each(intake.complete)
            for listed in work:
                self._save(listed, known[listed.unknown.folder], listed.unknown.folder not in unreadable)
        return unreadable

    def _save(self, listed: _Listed, record: Watched, is_read: bool) -> None:
        name, was_old = listed.unknown.folder, listed.unknown.old
        if not is_read:
            if name != INBOX:  # so that a gap in its UIDs is counted once
                self._ledger.save_folder(name, replace(record, next_key=listed.when_read.next_key))
            return
        old = OldMail(was_old.keys, below=max(was_old.below, listed.beyond)) if name == INBOX else was_old
        if listed.when_read != record or old != was_old:
            with self._ledger.transaction():
                self._ledger.save_folder(name, listed.when_read)
                if old != was_old:
                    self._ledger.save_old_mail(old)

    def _note_brought_in(
        self, others: Sequence[_Listed], departures: int, intake: Intake, view: View
    ) -> None:
        astray = departures + sum(each.departures for each in others)
        trashed = sum(each.passages for each in others if each.when_read.use == "trash")
        unseen = sum(each.passages for each in others) - min(trashed, astray) - intake.returns
        if brought := changes.brought_in(intake.new, unseen, max(0, astray - trashed - intake.returns)):
            ledger, verdict = self._ledger, Verdict(folder=None, reason="it seems that you moved it to INBOX")
            with ledger.transaction():
                ledger.save(assessed(copy, view.terms, view.now) for copy in brought)
                left = (copy.id for copy in brought if copy.standing is Standing.LEFT)
                for copy, envelope in ledger.content.envelopes(left).items():
                    ledger.decisions.add(view.now, copy, envelope, Outcome.STAYED, verdict)

    def _settle(self, intake: Intake, view: View) -> None:
        """Deal with mail that has turned up nowhere, and with lessons whose time has come."""
        ledger = self._ledger
        while missing := ledger.missing(limit=1000):
            with ledger.transaction():
                twins_of = ledger.twins([copy.fingerprint for copy in missing])
                for copy in missing:
                    twins = twins_of[copy.fingerprint]
                    if heir := tracking.heir(copy, twins):
                        twins.remove(heir)
                        ledger.merge(copy, into=heir)
                        settled = intake.noted(copy, tracking.succeeded(copy, heir, view))
                    else:
                        settled = tracking.gone(copy, twins, view)
                    ledger.save([assessed(settled, view.terms, view.now)])
            self._advance(0)
        while ripe := ledger.ripe(view.now):
            with ledger.transaction():
                ledger.save(assessed(copy, view.terms, view.now) for copy in ripe)
