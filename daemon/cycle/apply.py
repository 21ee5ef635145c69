"""Makes the moves that the journal wants, each one marked as begun before the mailbox is asked."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from mailcubby.core.errors import RefusedError
from mailcubby.core.filing.copy import Copy, Standing
from mailcubby.core.filing.listing import SEEN
from mailcubby.core.filing.moves import MOVED_SINCE, Move, Step, is_at_source
from mailcubby.core.filing.policy import TOUCHED, objection
from mailcubby.core.filing.timing import ALREADY_READ
from mailcubby.core.filing.verdict import Purpose
from mailcubby.daemon.backends.mailbox import Mailbox
from mailcubby.daemon.cycle.observe import Look
from mailcubby.daemon.cycle.record import Recorder
from mailcubby.daemon.state.ledger import Ledger

IN_A_GROUP = 250  # moves that are begun together; a pause or a dead command stops the next group
PATIENCE = 12  # after so many refusals in a row, the rest are put off without asking

Group = Sequence[tuple[Move, Copy]]  # with one source, target and purpose


class Mover:
    def __init__(
        self,
        mailbox: Mailbox,
        ledger: Ledger,
        recorder: Recorder,
        look: Look,
        clock: Callable[[], float],
        *,
        tags: bool,
    ) -> None:
        self._mailbox, self._ledger, self._recorder = mailbox, ledger, recorder
        self._look, self._clock, self._tags = look, clock, tags
        self._refusals: list[RefusedError] = []

    def make(self, wanted: Sequence[Move], may_go_on: Callable[[Move], bool]) -> None:
        groups = defaultdict[tuple[str, str, Purpose, bool, int, str | None], list[tuple[Move, Copy]]](list)
        with self._recorder.transaction():
            copies = self._ledger.copies(move.copy for move in wanted)
            for move in wanted:
                if (copy := copies.get(move.copy)) and is_at_source(move, copy):
                    key = (copy.folder, move.target, move.purpose, move.by_tag, move.tries, move.run)
                    groups[key].append((replace(move, source=copy.place), copy))
                else:
                    self._recorder.closed(move, MOVED_SINCE)
        for group in groups.values():
            # Smaller with each try, so that a message which the server will not move is soon alone.
            size = max(1, IN_A_GROUP >> 3 * group[0][0].tries)
            for start in range(0, len(group), size):
                if len(self._refusals) >= PATIENCE:
                    self._begin(group[start:], self._refusals[-1])
                    break
                if may_go_on(group[0][0]) and (begun := self._begin(group[start : start + size])):
                    self._send(begun)
            self._refusals.clear()

    def _begin(self, group: Group, refusal: RefusedError | None = None) -> Group:
        """Check at the last moment, since the owner may have got to the mail first, and journal the rest."""
        source, journal, now = group[0][0].source, self._ledger.journal, int(self._clock())
        try:
            flags = (
                {} if refusal else self._mailbox.flags(source.folder, source.epoch, [c.key for _, c in group])
            )
        except RefusedError as error:
            flags, refusal = {}, error
            self._refusals.append(error)
        begun = []
        with self._recorder.transaction():
            wanted = journal.still_wanted(move.id for move, _ in group)
            undone = journal.by_id(move.undoes for move, _ in group)
            twins = self._ledger.twins([copy.fingerprint for _, copy in group])
            newest = self._ledger.newest_id()
            for move, copy in group:
                if move.id not in wanted:  # it has been called off meanwhile
                    continue
                move = replace(move, tries=move.tries + 1, at=now, newest_copy=newest, before=copy.story)
                if refusal:
                    journal.save([move.answered(refusal, now)])
                elif copy.key not in flags:
                    self._recorder.called_off(move, copy, MOVED_SINCE)
                    self._ledger.look_again(copy.folder)
                else:
                    copy = copy.with_flags(flags[copy.key], now)
                    if self._is_allowed(move, copy, twins[copy.fingerprint], undone.get(move.undoes)):
                        begun.append((self._begun(move, copy), copy))
            journal.save(move for move, _ in begun)
        return begun

    def _begun(self, move: Move, copy: Copy) -> Move:
        is_tagged = self._tags and move.purpose in (Purpose.FILE, Purpose.SORT)
        by_tag = move.by_tag or is_tagged or move.purpose is Purpose.UNTAG
        return replace(move, step=Step.BEGUN, by_tag=by_tag, was_read=bool(copy.flags & SEEN))

    def _is_allowed(self, move: Move, copy: Copy, twins: Sequence[Copy], undone: Move | None) -> bool:
        """If not, the move is closed here."""
        if undone:  # copies that were there before that move are part of what is restored
            twins = [twin for twin in twins if twin.id > undone.newest_copy]
        is_new_mail = move.purpose is Purpose.FILE
        if undone and undone.step is not Step.DONE:
            self._recorder.closed(move, "it was never moved")
        elif reason := objection(move.purpose, copy, move.target, twins, self._look.folders):
            self._recorder.called_off(move, copy, reason)
        elif is_new_mail and copy.standing is Standing.WAITING and not copy.flags & SEEN:
            self._recorder.closed(move, "it has been marked unread")
            self._ledger.save([copy])
        elif is_new_mail and copy.standing is Standing.NEW and copy.flags & TOUCHED and move.verdict:
            self._recorder.closed(move, ALREADY_READ)
            self._recorder.waits(copy, replace(move.verdict, wait=ALREADY_READ))
        else:
            return True
        return False

    def _send(self, group: Group) -> None:
        first, keys = group[0][0], [copy.key for _, copy in group]
        source, refusal = first.source, None
        try:
            if first.by_tag:
                is_on = first.purpose is not Purpose.UNTAG
                self._mailbox.tag(source.folder, source.epoch, keys, first.target, on=is_on)
            else:
                self._mailbox.move(source.folder, source.epoch, keys, first.target)
        except RefusedError as error:
            refusal = error
        self._refusals = [*self._refusals, refusal] if refusal else []
        with self._recorder.transaction():
            if first.by_tag and not refusal:
                for move, copy in group:
                    self._recorder.tagged(move, copy)
            else:
                now = int(self._clock())
                self._ledger.journal.save(move.answered(refusal, now) for move, _ in group)
