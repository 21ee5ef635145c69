"""Gives new mail, and mail whose wait is over, its verdict, and journals the moves that follow."""

from collections.abc import Callable, Sequence
from math import inf, isinf

from msgspec.structs import replace

from mailcubby.config.schema import Account
from mailcubby.core.errors import MailcubbyError
from mailcubby.core.filing.copy import Copy, Standing, Story
from mailcubby.core.filing.listing import FLAGGED
from mailcubby.core.filing.moves import Move
from mailcubby.core.filing.policy import TOUCHED, objection
from mailcubby.core.filing.timing import ALREADY_READ, distrust
from mailcubby.core.filing.tracking import is_held
from mailcubby.core.filing.verdict import Outcome, Purpose, Verdict
from mailcubby.core.inbox import INBOX
from mailcubby.core.sorter.sorter import Sorter
from mailcubby.daemon.cycle.decide import Decider, Mail
from mailcubby.daemon.cycle.observe import Look
from mailcubby.daemon.cycle.record import Recorder
from mailcubby.daemon.state.ledger import Ledger

AT_ONCE = 1000  # decisions in one transaction


class Planner:
    def __init__(
        self, account: Account, ledger: Ledger, recorder: Recorder, look: Look, *, is_dry: bool
    ) -> None:
        self._account, self._ledger, self._recorder = account, ledger, recorder
        self._look, self._now, self._is_dry = look, look.view.now, is_dry

    def decide(self, sorter: Callable[[], Sorter], heartbeat: Callable[[], None]) -> None:
        decider = None
        while due := self._due():
            decider = decider or Decider(self._account, self._ledger, sorter())
            mail = list(zip(due, self._ledger.content.of(due), strict=True))
            verdicts = self._verdicts(decider, mail)
            with self._recorder.transaction(copy.id for copy in due):
                self._follow(mail, verdicts)
            heartbeat()

    def _due(self) -> list[Copy]:
        new = self._ledger.undecided(AT_ONCE, first_time_only=self._is_dry)
        if due := [copy for copy in new if not is_held(copy, self._now)]:
            return due
        after_reading = self._account.after_reading
        read_before = inf if isinf(after_reading) else self._now - after_reading
        return [] if self._is_dry else self._ledger.done_waiting(AT_ONCE, read_before)

    def _verdicts(self, decider: Decider, mail: Mail) -> list[Verdict]:
        try:
            return decider.new(mail)
        except MailcubbyError:
            raise
        except Exception as error:  # a fault of ours that one message brings out must not stop the rest
            if len(mail) > 1:
                return [verdict for each in mail for verdict in self._verdicts(decider, [each])]
            reason = f"it could not be judged; please report this bug: {type(error).__name__}"
            return [Verdict(folder=None, reason=reason)]

    def _follow(self, mail: Mail, verdicts: Sequence[Verdict]) -> None:
        twins, moves = self._ledger.twins([copy.fingerprint for copy, _ in mail]), []
        for (copy, message), verdict in zip(mail, verdicts, strict=True):
            verdict = self._allowed(copy, verdict, twins[copy.fingerprint])
            if verdict.goes_now and message.features.references and not self._look.knows_sent:
                verdict = replace(verdict, wait="it may answer your mail")
            if verdict.folder is None:
                is_inert = distrust(message.features.traits)
                self._recorder.stayed(copy, verdict, Standing.INERT if is_inert else Standing.LEFT)
            elif verdict.wait and copy.standing is Standing.NEW:
                self._recorder.waits(copy, verdict)
            elif self._is_dry:
                self._recorder.decided(copy, Outcome.WOULD_FILE, verdict)
            else:
                moves.append(
                    Move(None, copy.id, Purpose.FILE, copy.place, verdict.folder, replace(verdict, wait=None))
                )
        self._ledger.journal.add(moves)

    def _allowed(self, copy: Copy, verdict: Verdict, twins: Sequence[Copy]) -> Verdict:
        reason = verdict.folder and objection(Purpose.FILE, copy, verdict.folder, twins, self._look.folders)
        if copy.flags & FLAGGED and copy.standing is Standing.WAITING:
            reason = "you flagged it"
        elif copy.flags & TOUCHED and isinf(self._account.after_reading):
            reason = reason or ALREADY_READ
        return verdict.staying(reason) if reason else verdict

    def bring_back(self) -> None:
        """Mail in a folder that the sync has dropped is on no server until it is in INBOX again."""
        twins = self._ledger.twins([copy.fingerprint for copy in self._look.stranded])
        moves = [
            Move(
                None, copy.id, Purpose.RESTORE, copy.place, INBOX,
                Verdict(folder=None, reason=f"the sync no longer carries {copy.folder}"),
                restores=Story(Standing.LEFT, self._now),
            )
            for copy in self._look.stranded
            if not self._ledger.journal.has_tried(copy.id, Purpose.RESTORE)
            and not objection(Purpose.RESTORE, copy, INBOX, twins[copy.fingerprint], self._look.folders)
        ]  # fmt: skip
        if moves:
            with self._ledger.transaction():
                self._ledger.journal.add(moves)
