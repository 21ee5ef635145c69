"""The move journal's records, and what to do about a move given what can be seen of it.

A move is never trusted to have worked. It is closed only by what the next look finds, so the way back
from a crash is the way that every move takes.
"""

from collections.abc import Sequence
from enum import Enum, StrEnum, auto

from msgspec import Struct
from msgspec.structs import replace

from mailcubby.core.errors import RefusedError
from mailcubby.core.filing.copy import OUR_FILINGS, Copy, Place, Standing, Story
from mailcubby.core.filing.verdict import Purpose, Verdict
from mailcubby.core.times import HOUR

SETTLE_SECONDS = 3  # a server may still be carrying out a command whose connection broke
CLIENT_SECONDS = 60  # a mail client may take a while to tell the server of a move
MOVED_SINCE = "it has been moved since"

_LONGEST_PAUSE = 3 * HOUR
_FILING_TRIES = 40  # about three and a half days
_REQUEST_TRIES = 4  # someone is waiting for the answer


class Step(StrEnum):
    WANTED = "wanted"
    BEGUN = "begun"  # on disk before the mailbox is asked
    SENT = "sent"  # the mailbox said yes
    REFUSED = "refused"  # the mailbox said no, perhaps after making the copy
    AWAITED = "awaited"  # a mail client makes this move, and we only look for it
    DONE = "done"
    FAILED = "failed"


class Move(Struct, frozen=True, array_like=True, gc=False):
    """The fields are the journal's columns, in order."""

    id: int | None  # given by the journal
    copy: int
    purpose: Purpose
    source: Place
    target: str
    verdict: Verdict | None = None  # what the log is to say once it is done, if anything
    run: str | None = None  # the command or click that asked for it
    undoes: int | None = None  # the move that it takes back
    restores: Story | None = None  # what the copy is to be again
    before: Story | None = None  # what the copy was when the move began
    was_read: bool = False  # when it began
    by_tag: bool = False  # the mail stays where it is, and only its tag changes
    step: Step = Step.WANTED
    at: int = 0  # when it reached that step
    not_before: int = 0  # after a failure, when to try again
    tries: int = 0
    newest_copy: int = 0  # the ledger's highest id when it began; a copy that it made has a higher one
    problem: str | None = None
    is_final: bool = False  # the refusal will not pass

    @property
    def is_open(self) -> bool:
        return self.step not in (Step.DONE, Step.FAILED)

    @property
    def may_retry(self) -> bool:
        return not self.is_final and self.tries < (_REQUEST_TRIES if self.run else _FILING_TRIES)

    def answered(self, refusal: RefusedError | None, now: int) -> "Move":
        if refusal is None:
            return replace(self, step=Step.SENT, problem=None, at=now)
        return replace(self, step=Step.REFUSED, problem=str(refusal), is_final=refusal.is_final, at=now)

    def put_off(self, step: Step, now: int) -> "Move":
        """Each pause is twice as long as the last."""
        return replace(self, step=step, not_before=now + min(1 << self.tries, _LONGEST_PAUSE))

    def is_put_off(self, now: int) -> bool:
        """A clock that was set back puts nothing off."""
        return now < self.not_before <= now + _LONGEST_PAUSE


class Remedy(Enum):
    CLOSE = auto()  # it has left its source
    FINISH = auto()  # copied, then interrupted: remove the original
    WITHDRAW = auto()  # copied, but the original cannot be removed: remove the copy
    WAIT = auto()
    RETRY = auto()
    GIVE_UP = auto()  # touch nothing


def was_made(move: Move, copy: Copy) -> bool:
    """Whether mail that has left its source did so by this move, and not by its owner's hand."""
    is_filed = move.purpose.is_filing and copy.standing in OUR_FILINGS
    return move.step is Step.SENT or (copy.is_here and (copy.folder == move.target or is_filed))


def is_at_source(move: Move, copy: Copy) -> bool:
    has_come_back = move.purpose.is_filing and copy.standing is Standing.RETURNED
    return copy.is_here and copy.folder == move.source.folder and not has_come_back


def remedy(
    move: Move, copy: Copy, newcomers: Sequence[Copy], duplicate: Copy | None, now: int, *, sees_target: bool
) -> Remedy:
    """What to do about a move that was begun.

    `newcomers` share the copy's fingerprint and have appeared since. `duplicate` is one of them that is in
    the target and has the same date and words. The back end compares every byte before it removes either.
    """
    if not is_at_source(move, copy):
        return Remedy.CLOSE if copy.is_here or sees_target else Remedy.WAIT
    if move.step is Step.AWAITED:
        return Remedy.WAIT if abs(now - move.at) <= CLIENT_SECONDS else Remedy.GIVE_UP
    if not (duplicate or sees_target) or move.is_put_off(now):
        return Remedy.WAIT
    if duplicate and move.step is not Step.SENT:
        return Remedy.WITHDRAW if move.step is Step.REFUSED else Remedy.FINISH
    if move.step is not Step.REFUSED and abs(now - move.at) <= SETTLE_SECONDS:
        return Remedy.WAIT
    if move.step is not Step.SENT and not newcomers and move.may_retry:
        return Remedy.RETRY
    return Remedy.GIVE_UP
