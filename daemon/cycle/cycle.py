"""One cycle for one account: observe, plan, apply."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from enum import Enum, auto
from typing import Self

from mailcubby.config.schema import Account
from mailcubby.core.errors import OfflineError, RefusedError
from mailcubby.core.filing.moves import SETTLE_SECONDS, Move, Step
from mailcubby.core.filing.timing import wait_ends
from mailcubby.core.filing.verdict import Purpose
from mailcubby.daemon.backends import open_mailbox
from mailcubby.daemon.cycle import runs
from mailcubby.daemon.cycle.apply import Mover
from mailcubby.daemon.cycle.digest import send_if_due
from mailcubby.daemon.cycle.observe import Look, Observer
from mailcubby.daemon.cycle.plan import Planner
from mailcubby.daemon.cycle.reconcile import Reconciler
from mailcubby.daemon.cycle.record import Recorder
from mailcubby.daemon.cycle.tidy import keep_house, mind_the_clock
from mailcubby.daemon.state.database import DamagedError, set_aside
from mailcubby.daemon.state.ledger import Ledger
from mailcubby.daemon.state.model import Model
from mailcubby.daemon.state.paths import Paths

# A quarter of the moves that are wanted, so that a large run takes neither many looks nor much memory.
MOVES_BETWEEN_LOOKS = range(1000, 20_000)
REREAD_AT_ONCE = 500  # messages between two looks
REREAD_UNLEARNED = 10_000  # while mail is reread, the sorter catches up only after so many changes
_REREAD_PAUSE = 0.1
_SOON = 2 * SETTLE_SECONDS


class Mode(Enum):
    FILE = auto()
    ONCE = auto()  # the same, for `run --once`: a sync is taken to come before and after
    DRY_RUN = auto()  # decide, but change nothing in the mailbox
    ON_REQUEST = auto()  # learn and carry out requests, but leave new mail to the daemon
    LOOK = auto()  # only learn


_DAEMONS, _COMMANDS = (Mode.FILE, Mode.DRY_RUN), (Mode.ON_REQUEST, Mode.LOOK)


class Cycle:
    """A context manager, for the holder of the account's lock."""

    def __init__(
        self,
        account: Account,
        paths: Paths,
        mode: Mode = Mode.FILE,
        *,
        progress: Callable[[int, int], None] = lambda done, total: None,
        problem: Callable[[str], None] = lambda message: None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._account, self._paths, self.mode = account, paths, mode
        self._progress, self._problem, self._clock = progress, problem, clock
        self.mailbox = open_mailbox(account, paths.path)
        self.model = Model(paths.snapshot, self._heartbeat)
        self.is_settled = True  # nothing is due within the next few seconds
        self._is_checked = False
        self._unreadable: dict[str, str] = {}
        self._refusals = 0  # looks in a row that could not read some folder
        self._is_synced = self._has_planned = False

    def __enter__(self) -> Self:
        """Connect. No ledger is made for a mailbox that has never been reached."""
        with ExitStack() as stack:
            stack.callback(self.mailbox.close)
            self.mailbox.connect()
            self.ledger = stack.enter_context(self._open_ledger())
            self._observer = Observer(
                self._account,
                self.mailbox,
                self.ledger,
                self._progress,
                lambda: self.model.learn_a_little(self.ledger),
            )
            self._resources = stack.pop_all()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self._resources.close()
        if isinstance(error, DamagedError):
            set_aside(self._paths.ledger)

    def _open_ledger(self) -> Ledger:
        """A damaged ledger, or another mailbox's, leads to a first start, which moves nothing."""
        imap = self._account.imap
        origin = f"{imap.username} on {imap.host}".lower() if imap else str(self._account.maildir)
        try:
            with Ledger(self._paths.ledger, create=True) as ledger:
                if not self._is_checked:
                    ledger.database.check()
                recorded = ledger.database.get("origin")
        except DamagedError as error:
            set_aside(self._paths.ledger)
            self._problem(str(error))
            recorded = None
        self._is_checked = True
        ledger = Ledger(self._paths.ledger, create=True)
        if recorded != origin:
            with ledger.transaction():
                ledger.start_over()
                ledger.database.put("origin", origin)
        return ledger

    def run(self) -> float:
        """Go round until there is nothing left to do now. Returns how long it may rest."""
        database = self.ledger.database
        database.check_in_place()
        mind_the_clock(self.ledger, int(self._clock()))
        asked = database.get("asked") or 0  # by commands that wait for a fresh look
        is_asked = asked != database.get("answered") or self.mode is Mode.LOOK
        self._is_synced = False
        if self.mode is Mode.ONCE and self.is_settled:  # and so this is not a run that carries on the last
            self._sync()  # with no sync_command, that only takes stock of what the sync before us did
        while self._go_round() or self._sync_after():
            pass
        is_rereading = self._reread(whole_inbox=is_asked)
        if not is_rereading or self.model.lag(self.ledger) > REREAD_UNLEARNED:
            keep_house(self.ledger, self.model, int(self._clock()), expects_mail=self.mode in _DAEMONS)
        if asked != database.get("answered"):
            database.put("answered", asked)
        rest = self._rest()
        return min(rest, _REREAD_PAUSE) if is_rereading else rest

    def _go_round(self) -> bool:
        """Returns whether another look is needed at once."""
        self._look = look = self._observer.look(int(self._clock()))
        self._report(look)
        ledger, may_change = self.ledger, self.mode not in (Mode.DRY_RUN, Mode.LOOK)
        recorder = Recorder(self._paths.account, ledger, look.view, self._problem)
        if Reconciler(self.mailbox, ledger, recorder, look).review(may_change=may_change):
            return True
        runs.lapse(ledger, self._paths)
        planner = Planner(self._account, ledger, recorder, look, is_dry=self.mode is Mode.DRY_RUN)
        if self._may_file():
            if may_change and not self._has_planned:  # the config may have changed since
                ledger.journal.drop_filings()
                self._has_planned = True
            try:
                self._observer.read_again(look.view, ledger.outdated_undecided())
            except RefusedError as error:
                raise OfflineError(f"Cannot read INBOX: {error}") from error
            planner.decide(lambda: self.model.sorter(ledger), self._heartbeat)
        if not may_change:
            return False
        planner.bring_back()
        return (
            runs.make_folders(self.mailbox, ledger, self._problem)
            or self._move(recorder, look)
            or runs.close(self.mailbox, ledger)
            or self._send_digest()
        )

    def _move(self, recorder: Recorder, look: Look) -> bool:
        journal = self.ledger.journal
        limit = min(max(MOVES_BETWEEN_LOOKS.start, journal.count_open() // 4), MOVES_BETWEEN_LOOKS.stop)
        wanted = journal.wanted(limit, int(self._clock()), with_filings=self._may_file())
        if wanted and self._account.sync_command and not self._is_synced:
            self._sync()  # so that what the owner has done elsewhere is seen first
            journal.drop_filings(untried_only=True)
        elif wanted:
            if self._account.sync_command:
                self.ledger.database.put("owes sync", True)
            tags = self._account.action == "tag"
            Mover(self.mailbox, self.ledger, recorder, look, self._clock, tags=tags).make(
                wanted, self._may_go_on
            )
        return bool(wanted)

    def _may_go_on(self, move: Move) -> bool:
        self._heartbeat()
        if move.run:
            runs.lapse(self.ledger, self._paths)
        return move.purpose is not Purpose.FILE or self._may_file()

    def _may_file(self) -> bool:
        """A synced Maildir is filed in only between two syncs: a phone's changes would be lost or doubled."""
        is_unsynced = self.mode is Mode.FILE and self.mailbox.needs_sync and not self._account.sync_command
        return not (self.mode in _COMMANDS or is_unsynced or self._paths.is_paused)

    def _sync(self) -> None:
        try:
            self.mailbox.sync()
        except RefusedError as error:
            raise OfflineError(f"No mail is moved until the sync works: {error}") from error
        self._is_synced = True
        self.ledger.database.put("owes sync", False)

    def _sync_after(self) -> bool:
        is_owed = self.mode not in (Mode.DRY_RUN, Mode.LOOK) and self.ledger.database.get("owes sync")
        if is_owed:
            self._sync()
        return bool(is_owed)

    def _reread(self, *, whole_inbox: bool) -> bool:
        """Read some mail again that an older reader read. Returns whether there may be more."""
        try:
            while whole_inbox and (copies := self.ledger.outdated(REREAD_AT_ONCE, inbox_only=True)):
                self._observer.read_again(self._look.view, copies)
                self._heartbeat()
            if self.mode in _COMMANDS or not (copies := self.ledger.outdated(REREAD_AT_ONCE)):
                return False
            self._observer.read_again(self._look.view, copies)
        except RefusedError:
            return False  # until the next sweep
        return True

    def _report(self, look: Look) -> None:
        for name, problem in look.unreadable.items() - self._unreadable.items():
            self._problem(f"Cannot read {name}: {problem}")
        self._unreadable = dict(look.unreadable)
        self._refusals = self._refusals + 1 if look.unreadable else 0

    def _heartbeat(self) -> None:
        self._progress(0, 0)

    def _send_digest(self) -> bool:
        if self.mode is Mode.ON_REQUEST or not self._account.digest:
            return False
        try:
            return send_if_due(self._account.digest, self.mailbox, self.ledger, self._clock())
        except RefusedError as error:
            self._problem(f"Could not deliver the digest: {error}")
            return False

    def _rest(self) -> float:
        ledger, now, is_dry = self.ledger, self._clock(), self.mode is Mode.DRY_RUN
        begun = [] if is_dry else ledger.journal.begun()
        soon = [  # when unfinished business is to be taken up again
            now + 1 if any(m.step is not Step.AWAITED and abs(now - m.at) < _SOON for m in begun) else None,
            now + 1 if self._may_file() and ledger.undecided(1, first_time_only=is_dry) else None,
            now + 2 ** min(self._refusals - 1, 17) if self._refusals else None,
            None if is_dry else ledger.journal.next_try(self._look.view.now),
        ]
        self.is_settled = not any(each and each < now + _SOON for each in soon)
        read = ledger.first_read_waiting() if self._may_file() and not is_dry else None
        awaited = now + 1 if any(move.step is Step.AWAITED for move in begun) else None
        times = (*soon, awaited, read and wait_ends(read, self._account.after_reading))
        return min([self._account.sweep_seconds, *(max(0.05, each - now) for each in times if each)])
