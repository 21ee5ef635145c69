"""Where a message is to go, if anywhere, and the record of what became of that."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from math import inf

from msgspec import Struct
from msgspec.structs import replace

from mailcubby.core.filing.rules import Rule
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.records import Envelope
from mailcubby.core.needs.reasons import Need
from mailcubby.core.organize.scheme import Ruling
from mailcubby.core.sorter.records import Prediction, is_sure
from mailcubby.core.text import folded


class Verdict(Struct, frozen=True, kw_only=True, gc=False):
    folder: str | None  # where it goes, now or after its wait; None if it stays
    reason: str
    best: str | None = None  # the sorter's likeliest folder
    confidence: float = 0.0  # in `best`
    rule: str | None = None  # the rule that decided, if one did
    runners_up: tuple[tuple[str, float], ...] = ()
    evidence: tuple[str, ...] = ()
    wait: str | None = None  # why it goes only after it has been read
    need: Need | None = None  # why it needs its owner, whether or not it has anywhere to go

    @property
    def goes_now(self) -> str | None:
        """The folder, unless the message stays or waits."""
        return None if self.wait else self.folder

    @property
    def grounds(self) -> str:
        return percent(self.confidence) if self.reason == SURE else self.reason

    def staying(self, reason: str) -> "Verdict":
        return replace(self, folder=None, reason=reason, rule=None, wait=None)

    def renamed(self, old: str, new: str) -> "Verdict":
        return replace(
            self,
            folder=new if self.folder == old else self.folder,
            best=new if self.best == old else self.best,
            runners_up=tuple((new if name == old else name, share) for name, share in self.runners_up),
        )


class Purpose(StrEnum):
    """Why a decision or a move is made."""

    FILE = "file"  # new mail
    SORT = "sort"  # the backlog, on request
    ORGANIZE = "organize"  # the backlog, by a proposal that the owner accepted
    OWNER = "owner"  # a correction or an undo: the same as if the owner had dragged it
    UNTAG = "untag"
    RESTORE = "restore"  # back to how things were, which teaches nothing

    @property
    def is_filing(self) -> bool:
        return self in (Purpose.FILE, Purpose.SORT, Purpose.ORGANIZE)


class Outcome(StrEnum):
    FILED = "filed"
    TAGGED = "tagged"
    STAYED = "stayed"
    WAITING = "waiting"
    MOVED = "moved"  # by its owner, through the page or the add-on
    WOULD_FILE = "would file"  # in a dry run


class Decision(Struct, frozen=True, array_like=True):
    """A verdict that was acted on. The fields are the ledger's columns, in order."""

    number: int  # rises with time
    id: str  # the short id that the user sees
    at: int
    copy: int
    sender: str
    subject: str
    outcome: Outcome
    verdict: Verdict
    moved_to: str | None = None  # where the owner has put it since
    corrected_at: int | None = None  # set if that shows the filing was wrong
    sender_name: str = ""
    purpose: Purpose = Purpose.FILE
    run: str | None = None
    is_superseded: bool = False  # it left the mail in INBOX, and a later decision has taken its place

    @property
    def envelope(self) -> Envelope:
        return Envelope(self.sender, self.sender_name, self.subject)

    @property
    def summary(self) -> str:
        verdict = self.verdict
        if verdict.folder is None:
            return f"stayed ({verdict.reason})"
        if self.outcome is Outcome.WAITING:
            return f"waiting for {verdict.folder} ({verdict.wait})"
        if self.outcome is Outcome.MOVED:
            return f"moved to {verdict.folder} ({verdict.reason})"
        place = f"{'as' if self.outcome is Outcome.TAGGED else 'in'} {verdict.folder}"
        return f"{self.outcome} {place} ({verdict.grounds})"


SURE = "sure enough"
AGREED = "as you agreed in organize"


def percent(confidence: float) -> str:
    """Rounded down, so that it neither claims certainty nor seems to meet a threshold that it missed."""
    return f"{min(int(confidence * 100 + 1e-9), 99) or '<1'}%"


def decide(
    prediction: Prediction, rule: Rule | None, thresholds: Mapping[str, float], agreed: Ruling | None = None
) -> Verdict:
    """Where a message belongs: by a rule, by what she agreed to in `organize`, or by the sorter.

    `thresholds` holds every folder that mail may be filed in, with its min_confidence.
    """
    best, folder = prediction.best, None
    sure = best if is_sure(best, prediction.confidence, thresholds.get(best or "", inf)) else None
    if rule and not (rule.file or rule.leave):
        rule = None  # it says only when
    if rule:
        reason = f'rule "{rule.title}"'
        if rule.file and (folder := named(rule.file, list(thresholds))) is None:
            reason += f" names {rule.file}, which is not a folder that mail is filed in"
    elif agreed and agreed.is_firm and agreed.folder == INBOX:
        reason = "you left such mail out in organize"
    elif (
        agreed
        and agreed.folder in thresholds
        and (sure is None or (agreed.is_firm and sure != agreed.folder))
    ):
        folder, reason = agreed.folder, AGREED
    elif sure:
        folder, reason = sure, SURE
    elif best is None:
        reason = "nothing is learned yet"
    elif best == INBOX:
        reason = "you leave such mail in INBOX"
    elif best not in thresholds:
        reason = f"mail is not filed in {best}"
    else:
        reason = f"{percent(prediction.confidence)} sure of {best}, which needs {thresholds[best] * 100:g}%"
    return Verdict(
        folder=folder,
        reason=reason,
        best=best,
        confidence=prediction.confidence,
        rule=rule.title if rule else None,
        runners_up=tuple((guess.folder, guess.confidence) for guess in prediction.runners_up),
    )


def named(name: str, folders: Sequence[str]) -> str | None:
    """The folder that a user means by `name`: that spelling, or else the only one like it."""
    alike = [folder for folder in folders if folded(folder) == folded(name)]
    return name if name in alike else alike[0] if len(alike) == 1 else None
