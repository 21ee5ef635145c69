"""Sees each begun move through, by what the latest look found of it."""

from collections.abc import Mapping, Sequence

from msgspec.structs import astuple, replace

from mailcubby.core.errors import RefusedError
from mailcubby.core.filing.copy import OUR_FILINGS, Copy, Place, Standing, Story
from mailcubby.core.filing.moves import MOVED_SINCE, Move, Remedy, Step, remedy, was_made
from mailcubby.core.filing.verdict import Purpose, Verdict
from mailcubby.core.inbox import INBOX
from mailcubby.daemon.backends.mailbox import Mailbox
from mailcubby.daemon.cycle.observe import Look
from mailcubby.daemon.cycle.record import Recorder
from mailcubby.daemon.state.ledger import Ledger

_PATIENCE = 3600  # seconds for which a refusal to remove a doubled copy is taken to be passing


class Reconciler:
    def __init__(self, mailbox: Mailbox, ledger: Ledger, recorder: Recorder, look: Look) -> None:
        self._mailbox, self._ledger, self._recorder, self._look = mailbox, ledger, recorder, look
        self._now = look.view.now
        self._used: set[int] = set()  # one duplicate must not vouch for two originals

    def review(self, *, may_change: bool) -> bool:
        """Returns whether it has changed the mailbox, so that another look is needed."""
        moves = self._ledger.journal.begun()
        copies = self._ledger.copies(move.copy for move in moves)
        twins = self._ledger.twins([copy.fingerprint for copy in copies.values()])
        ended, retried = [], []
        for move in moves:
            copy = copies.get(move.copy)
            cure, duplicate = self._remedy(move, copy, twins) if copy else (Remedy.CLOSE, None)
            if cure is Remedy.CLOSE and (may_change or move.step in (Step.SENT, Step.AWAITED)):
                self._expunge_original(move, copy)
                ended.append((move, copy))
            elif cure is Remedy.RETRY:
                retried.append(move.put_off(Step.WANTED, self._now))
            elif copy and may_change:
                self._mend(cure, move, copy, duplicate)
        if ended or retried:
            with self._recorder.transaction(move.copy for move, _ in ended):
                self._ledger.journal.save(retried)
                for move, copy in ended:
                    if copy and was_made(move, copy):
                        self._recorder.moved(move, copy)
                    else:
                        self._recorder.closed(move, MOVED_SINCE)
            if refused := next((move for move in retried if move.problem and move.tries > 2), None):
                self._recorder.problem(f"Cannot move mail to {refused.target} just now: {refused.problem}")
        if may_change:
            for surplus in self._ledger.surplus():
                self._undouble(surplus)
        return bool(self._used)

    def _remedy(
        self, move: Move, copy: Copy, twins: Mapping[bytes, Sequence[Copy]]
    ) -> tuple[Remedy, Copy | None]:
        newcomers = [
            twin
            for twin in twins[copy.fingerprint]
            if twin.id > move.newest_copy
            and twin.id not in self._used
            and not self._ledger.journal.has(twin.id)
        ]
        duplicate = next((twin for twin in newcomers if self._is_duplicate(twin, copy, move)), None)
        sees_target = move.target not in self._look.unreadable
        return remedy(move, copy, newcomers, duplicate, self._now, sees_target=sees_target), duplicate

    def _is_duplicate(self, twin: Copy, copy: Copy, move: Move) -> bool:
        if not (twin.is_here and twin.folder == move.target and twin.received == copy.received):
            return False
        if not (twin.has_content and copy.has_content):  # of mail in Trash, only the fingerprint is known
            return True
        return len({message.envelope for message in self._ledger.content.of([twin, copy])}) == 1

    def _mend(self, cure: Remedy, move: Move, copy: Copy, duplicate: Copy | None) -> None:
        journal = self._ledger.journal
        if cure is Remedy.FINISH and duplicate:
            self._used.add(duplicate.id)
            journal.save([move.answered(self._drop(copy.place, keep=duplicate), self._now)])
        elif cure is Remedy.WITHDRAW and duplicate:
            self._used.add(duplicate.id)
            refusal = self._drop(duplicate.place, keep=copy)
            if not refusal and move.may_retry:
                journal.save([move.put_off(Step.WANTED, self._now)])
            elif (
                refusal
                and (again := replace(move, tries=move.tries + 1, is_final=refusal.is_final)).may_retry
            ):
                # Either copy may be removable by then.
                journal.save([again.put_off(Step.BEGUN, self._now)])
            else:
                self._give_up(move, copy, duplicate)
        elif cure is Remedy.GIVE_UP:
            self._give_up(move, copy, duplicate)

    def _drop(self, place: Place, *, keep: Copy) -> RefusedError | None:
        try:
            self._mailbox.drop_twin(*astuple(place), keep=astuple(keep.place))
        except RefusedError as error:
            return error
        return None

    def _expunge_original(self, move: Move, copy: Copy | None) -> None:
        """A move that broke at its last step leaves the original marked deleted."""
        if move.step in (Step.BEGUN, Step.REFUSED) and copy and copy.is_here and copy.folder == move.target:
            source = move.source
            if refusal := self._drop(source, keep=copy):
                self._recorder.problem(f"Moved mail is still in {source.folder}, marked deleted: {refusal}")

    def _give_up(self, move: Move, copy: Copy, duplicate: Copy | None) -> None:
        with self._recorder.transaction():
            if move.step is Step.AWAITED:
                self._recorder.closed(move, "the mail client did not make the move")
            else:
                self._recorder.failed(move, copy, move.problem or "the move did not go through", duplicate)

    def _undouble(self, surplus: Copy) -> None:
        """Another daemon, or a server's rule, has put the message where we filed it at the same time."""
        twins = self._ledger.twins([surplus.fingerprint])[surplus.fingerprint]
        if any(self._ledger.journal.is_moving(twin.id) for twin in twins):
            return
        there = [twin for twin in twins if twin.is_here and twin.folder == surplus.folder]
        ours = next((twin for twin in there if twin.standing in OUR_FILINGS), None)
        if ours and ours.received == surplus.received and not self._mailbox.moves_whole:
            # Each daemon keeps the copy with the lower UID, so the two cannot remove one each.
            keep, extra = sorted((ours, surplus), key=lambda copy: int(copy.key))
            refusal = self._drop(extra.place, keep=keep)
            if not refusal:
                self._used.add(extra.id)
            elif not refusal.is_final and abs(self._now - surplus.since) < _PATIENCE:
                return
            ours = None
        with self._recorder.transaction():
            self._recorder.restand(surplus, Standing.PLACED)
            if ours:
                verdict = Verdict(folder=None, reason=f"a copy is already in {ours.folder}")
                back = Story(Standing.COPIED, self._now)
                self._ledger.journal.add(
                    [Move(None, ours.id, Purpose.RESTORE, ours.place, INBOX, verdict, restores=back)]
                )
