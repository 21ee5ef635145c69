"""What the command line, the page and the add-on can do with an account, whether the daemon runs or not.

A move is only written to the journal here, as a request. `dispatch.py` gets it carried out.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mailcubby.config.schema import Config
from mailcubby.core.errors import MailcubbyError
from mailcubby.core.filing.copy import Copy
from mailcubby.core.filing.policy import objection
from mailcubby.core.filing.rules import header_names
from mailcubby.core.filing.verdict import Decision, Outcome, Purpose, Verdict
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.records import Envelope
from mailcubby.core.organize.scheme import Scheme
from mailcubby.daemon.api import backlog, runs
from mailcubby.daemon.api.dispatch import Progress, see_to
from mailcubby.daemon.api.requests import Report, Request
from mailcubby.daemon.api.status import Status, status_of
from mailcubby.daemon.state.attendance import attending
from mailcubby.daemon.state.decisions import FILINGS, Query
from mailcubby.daemon.state.ledger import Ledger
from mailcubby.daemon.state.paths import Paths
from mailcubby.daemon.state.runs import LAPSED, Run, Stage, new_id

if TYPE_CHECKING:  # it brings numpy, which `status` and `log` do without
    from mailcubby.core.sorter.sorter import Sorter


def _quiet(done: int, total: int) -> None:
    pass


class Operations:
    """Safe to share between threads."""

    def __init__(self, config: Config, name: str) -> None:
        self.name, self.account = name, config.accounts[name]
        self.paths = Paths(config.state_dir, name)
        self._attended: dict[str, ExitStack] = {}

    def ledger(self) -> Ledger:
        return Ledger(self.paths.ledger)

    # Reading

    def status(self) -> Status:
        return status_of(self.paths)

    def decisions(self, query: Query) -> list[Decision]:
        with self.ledger() as ledger:
            return ledger.decisions.find(query)

    def waiting(self, limit: int = -1) -> list[backlog.Waiting]:
        with self.ledger() as ledger:
            return backlog.waiting(self.account, ledger, limit)

    def locate(self, message: str | bytes) -> list[Copy]:
        """The copies of a message, given whole or by its Message-ID. Those that still exist come first."""
        with self.ledger() as ledger:
            if isinstance(message, str):
                found = ledger.with_message_id(message.strip().strip("<>")) if message.strip("<> ") else []
            else:
                from mailcubby.core.message.parse import fingerprint_of

                found = ledger.twins([fingerprint := fingerprint_of(message)])[fingerprint]
        return sorted(found, key=lambda copy: (not copy.is_here, -copy.id))

    def sorter(self, ledger: Ledger) -> "Sorter":
        """A copy of its own for the caller, up to date with the ledger."""
        from mailcubby.daemon.state.model import Model

        return Model(self.paths.snapshot).sorter(ledger)

    def predict(self, raw: bytes) -> Verdict:
        """What the daemon would do with this message if it came now."""
        from mailcubby.core.message.parse import read_closely
        from mailcubby.daemon.cycle.decide import Decider

        message = read_closely(raw, header_names(self.account.rules))
        with self.ledger() as ledger:
            return Decider(self.account, ledger, self.sorter(ledger)).incoming(message, int(time.time()))

    # Requests

    def to_undo(self, decisions: Iterable[Decision]) -> tuple[list[Request], list[Decision]]:
        """Requests that overrule those filings, and the decisions that can no longer be undone."""
        requests, others, decisions = [], [], list(decisions)
        with self.ledger() as ledger:
            copies = ledger.copies(each.copy for each in decisions)
        for each in decisions:
            copy, folder = copies.get(each.copy), each.verdict.folder
            is_standing = each.outcome in FILINGS and each.moved_to is None and not each.is_superseded
            if not (copy and copy.is_here and folder and is_standing):
                others.append(each)
                continue
            if each.outcome is Outcome.TAGGED:
                requests.append(Request.to(folder, copy, each.envelope, Purpose.UNTAG, None))
            else:
                requests.append(Request.to(INBOX, copy, each.envelope, Purpose.OWNER, None))
        return requests, others

    def to_move(
        self, moves: Sequence[tuple[int, str]], *, new_folders: Sequence[str] = ()
    ) -> tuple[list[Request], dict[int, str]]:
        """Requests to move (copy, folder) pairs as their owner might, and why the others cannot be moved."""
        requests, refusals = [], {}
        with self.ledger() as ledger, ledger.transaction(write=False):
            folders, copies = ledger.folders(), ledger.copies(copy for copy, _ in moves)
            twins = ledger.twins([copy.fingerprint for copy in copies.values()])
            envelopes = ledger.content.envelopes(copies)
        for copy_id, folder in moves:
            copy = copies.get(copy_id)
            is_new = folder in new_folders and folder not in folders
            if not (copy and copy.is_here):
                refusals[copy_id] = "it is no longer in a watched folder"
            elif copy.folder == folder:
                refusals[copy_id] = f"it is already in {folder}"
            elif not is_new and (
                reason := objection(Purpose.OWNER, copy, folder, twins[copy.fingerprint], folders)
            ):
                refusals[copy_id] = reason
            else:
                verdict = Verdict(folder=folder, reason="you moved it")
                requests.append(
                    Request.to(folder, copy, envelopes.get(copy_id, Envelope()), Purpose.OWNER, verdict)
                )
        return requests, refusals

    def to_sort(
        self, progress: Progress = _quiet, selection: backlog.Selection | None = None
    ) -> tuple[list[Request], int]:
        """Requests that file INBOX's backlog, or the chosen part, and the number of messages considered."""
        with self.ledger() as ledger:
            return backlog.to_sort(
                self.account, ledger, self.sorter(ledger), int(time.time()), selection, progress
            )

    def to_take_back(self, run: str) -> list[Request]:
        """What `take_back` would move."""
        with self.ledger() as ledger:
            return runs.to_take_back(ledger, run)

    # Runs

    def submit(
        self,
        requests: Sequence[Request],
        *,
        attended: bool = False,
        new_folders: Sequence[str] = (),
        scheme: Scheme | None = None,
        by_client: bool = False,
    ) -> str:
        """Journal the requests as one run, and return its id at once.

        An `attended` run lapses when `finish` returns or this process dies. With `by_client` a mail client
        makes the moves itself: it may make those that `report` does not show as failed.
        """
        if any(each.move.purpose.is_filing for each in requests):
            self._check_sync()
        with self._new_run(attended=attended) as (ledger, run):
            runs.add(
                ledger,
                run,
                requests,
                attended=attended,
                new_folders=new_folders,
                scheme=scheme,
                by_client=by_client,
            )
        return run

    def _check_sync(self) -> None:
        from mailcubby.daemon.backends import is_synced

        if not self.account.sync_command and is_synced(self.account):
            raise MailcubbyError(
                f"Nothing was moved: a sync program carries the Maildir of {self.name}, and what you did "
                "elsewhere since its last run could be lost or doubled. Add `sync_command` to the account, "
                "such as `sync_command: mbsync -a`."
            )

    def take_back(self, run: str, *, attended: bool = False) -> str:
        """Submit a run that restores the mail, the lessons and the log as they were before that one."""
        with self._new_run(attended=attended) as (ledger, undo):
            runs.take_back(ledger, run, undo, attended=attended)
        return undo

    @contextmanager
    def _new_run(self, *, attended: bool) -> Iterator[tuple[Ledger, str]]:
        if self.paths.has_daemon and self.paths.health().dry_run:
            raise MailcubbyError("The daemon is on a dry run, so nothing is moved. Stop it first.")
        run = new_id()
        with self._writable() as ledger, ExitStack() as attendance:
            if attended:
                attendance.enter_context(attending(self.paths, run))
            yield ledger, run
            if attended:
                self._attended[run] = attendance.pop_all()
        self.paths.ring()

    def _writable(self) -> Ledger:
        ledger = self.ledger()
        if ledger.database.is_stand_in:
            ledger.database.close()
            raise MailcubbyError(
                f"An older mailcubby is running on {self.name}. Restart it: `mailcubby service install`."
                if self.paths.ledger.exists()
                else f"The mail of {self.name} has not been read yet. Start `mailcubby run`."
            )
        return ledger

    def finish(self, run: str, progress: Progress = _quiet) -> Report:
        """Wait until the run is done. If the mailbox fails half way, the report says what was moved."""

        def is_done(ledger: Ledger) -> bool:
            total = ledger.journal.count(run)
            progress(total - ledger.journal.count_open(run), total)
            return runs.find(ledger, run).stage is Stage.CLOSED

        trouble = None
        try:
            see_to(self.account, self.paths, is_done, _quiet)
        except MailcubbyError as error:
            trouble = str(error)
        finally:
            if attendance := self._attended.pop(run, None):
                with attendance, self.ledger() as ledger:
                    ledger.journal.cancel(run, trouble or LAPSED)
        return replace(self.report(run), trouble=trouble)

    def size(self, run: str) -> int:
        """How many moves it has."""
        with self.ledger() as ledger:
            return ledger.journal.count(run)

    def report(self, run: str) -> Report:
        with self.ledger() as ledger:
            return runs.report(ledger, run)

    def runs(self, limit: int) -> list[Run]:
        """Newest first."""
        with self.ledger() as ledger:
            return ledger.runs.latest(limit)

    # Getting things done

    def pause(self, paused: bool) -> None:
        self.paths.pause(paused)

    def work(self) -> None:
        """Wait until every run is done, and do the work if no daemon does."""
        see_to(self.account, self.paths, lambda ledger: not ledger.runs.open(), _quiet)

    def refresh(self, progress: Progress = _quiet) -> None:
        """Bring the ledger up to date with the mailbox. This moves nothing."""
        asked = 0  # if there is no ledger yet, the first cycle of all will do
        with self.ledger() as ledger:
            has_ledger = ledger.database.get("origin")
        if has_ledger:
            with self._writable() as ledger, ledger.transaction():
                asked = (ledger.database.get("asked") or 0) + 1
                ledger.database.put("asked", asked)

        def is_answered(ledger: Ledger) -> bool:
            answered = ledger.database.get("answered")
            return answered is not None and answered >= asked

        see_to(self.account, self.paths, is_answered, progress, looks_only=True)
