"""Writes down how each decision and move ended: in the ledger, and in the log once it is safely there."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from mailcubby.core.filing.copy import OUR_FILINGS, Copy, Standing, assessed
from mailcubby.core.filing.folders import Role
from mailcubby.core.filing.moves import Move, Step
from mailcubby.core.filing.tracking import View
from mailcubby.core.filing.verdict import Decision, Outcome, Purpose, Verdict
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.records import Envelope
from mailcubby.daemon.state.ledger import Ledger

log = logging.getLogger("mailcubby")
log.addHandler(logging.NullHandler())  # a command that runs a cycle reports in its own way


class Recorder:
    """Use its methods inside its `transaction`."""

    def __init__(self, account: str, ledger: Ledger, view: View, problem: Callable[[str], None]) -> None:
        self._account, self._ledger, self._view = account, ledger, view
        self.problem = problem
        self._unlogged: list[Decision] = []
        self._envelopes: dict[int, Envelope] = {}

    @contextmanager
    def transaction(self, about: Iterable[int] = ()) -> Iterator[None]:
        """It saves time to name the copies that decisions will be about."""
        self._unlogged = []
        with self._ledger.transaction():
            self._envelopes = self._ledger.content.envelopes(about)
            yield
        if log.isEnabledFor(logging.INFO):
            for each in self._unlogged:
                log.info("%s: %s %s: %s %r", self._account, each.id, each.summary, each.sender, each.subject)

    def decided(self, copy: Copy, outcome: Outcome, verdict: Verdict, move: Move | None = None) -> None:
        known = self._envelopes if copy.id in self._envelopes else self._ledger.content.envelopes([copy.id])
        envelope = known.get(copy.id, Envelope())
        origin = (move.purpose, move.run) if move else (Purpose.FILE, None)
        self._unlogged.append(
            self._ledger.decisions.add(self._view.now, copy.id, envelope, outcome, verdict, *origin)
        )

    def stayed(self, copy: Copy, verdict: Verdict, standing: Standing = Standing.LEFT) -> None:
        self.restand(replace(copy, need=copy.need or verdict.need), standing)
        self.decided(copy, Outcome.STAYED, verdict)

    def waits(self, copy: Copy, verdict: Verdict) -> None:
        self.restand(replace(copy, need=verdict.need), Standing.WAITING)
        self.decided(copy, Outcome.WAITING, verdict)

    def moved(self, move: Move, copy: Copy) -> None:
        is_filed = move.purpose.is_filing and copy.standing in OUR_FILINGS
        if move.verdict and is_filed and copy.folder != move.target:  # which has been renamed
            move = replace(move, target=copy.folder, verdict=move.verdict.renamed(move.target, copy.folder))
        self.closed(move)
        if move.restores:
            self._restored(move, copy)
        elif move.verdict and move.purpose.is_filing:
            if move.verdict.need and not copy.need:  # so that it never passes for its sender's routine
                self._ledger.save([replace(copy, need=move.verdict.need)])
            self.decided(copy, Outcome.FILED, move.verdict, move)
            if copy.is_here and copy.standing not in OUR_FILINGS:  # the owner was quick
                self._ledger.decisions.note_move(copy, self._view.terms[copy.folder].role, self._view.now)
        elif move.verdict and copy.folder != move.source.folder:
            self.decided(copy, Outcome.MOVED, move.verdict, move)

    def tagged(self, move: Move, copy: Copy) -> None:
        """Or untagged."""
        self.closed(move)
        if move.restores:
            copy = copy.with_story(move.restores)
            self._ledger.save([assessed(copy, self._view.terms, self._view.now)])
            self._restored(move, copy)
        elif move.verdict:
            self.restand(copy, Standing.TAGGED)
            self.decided(copy, Outcome.TAGGED, move.verdict, move)
        else:
            self.restand(replace(copy, overruled=move.target), Standing.RETURNED)
            self._ledger.decisions.note_move(copy, Role.INBOX, self._view.now)

    def _restored(self, move: Move, copy: Copy) -> None:
        decisions = self._ledger.decisions
        if move.verdict:  # a filing that could not stand
            decisions.withdraw_filing(copy.id)
            self.decided(copy, Outcome.STAYED, move.verdict)
        elif undone := self._ledger.journal.by_id([move.undoes]).get(move.undoes):
            decisions.withdraw(copy.id, run=undone.run)
            if terms := self._view.terms.get(copy.folder):
                decisions.note_return(copy, terms.role, self._view.now)

    def called_off(self, move: Move, copy: Copy, reason: str) -> None:
        """The mail stays where it is, and is not tried again."""
        self.closed(move, reason)
        if move.purpose is Purpose.FILE and move.verdict:
            self.stayed(copy, move.verdict.staying(reason))

    def failed(self, move: Move, copy: Copy, reason: str, duplicate: Copy | None = None) -> None:
        self.called_off(move, copy, reason)
        if duplicate and duplicate.folder != INBOX:  # our doing, so not the owner's lesson
            self.restand(duplicate, Standing.FILED)
        self.problem(f"Could not move mail from {copy.folder} to {move.target}: {reason}")

    def closed(self, move: Move, problem: str | None = None) -> None:
        step = Step.FAILED if problem else Step.DONE
        self._ledger.journal.save([replace(move, step=step, problem=problem, at=self._view.now)])

    def restand(self, copy: Copy, standing: Standing) -> None:
        view = self._view
        self._ledger.save([assessed(replace(copy, standing=standing, since=view.now), view.terms, view.now)])
