"""All that can be said of one message: where it belongs, why, and what has become of it."""

import time
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from mailcubby.config.schema import Account
from mailcubby.core.filing import timing
from mailcubby.core.filing.copy import Copy, Standing
from mailcubby.core.filing.listing import FLAGGED
from mailcubby.core.filing.policy import open_to
from mailcubby.core.filing.verdict import Decision, Outcome, Purpose, Verdict
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.records import Envelope, Message
from mailcubby.core.text import capitalised
from mailcubby.daemon.api.choices import Choice, choices
from mailcubby.daemon.api.phrases import local_time, wait_end
from mailcubby.daemon.cycle.decide import Decider
from mailcubby.daemon.state.decisions import FILINGS, Query
from mailcubby.daemon.state.ledger import Ledger

if TYPE_CHECKING:
    from mailcubby.core.sorter.sorter import Sorter

_LYING = (Standing.LEFT, Standing.TAGGED, Standing.COPIED)  # it may itself teach "stay"


class Assessment(Struct, frozen=True, kw_only=True):
    envelope: Envelope
    verdict: Verdict  # as it was when the message was filed, if it was; else by the present lessons
    choices: tuple[Choice, ...]
    status: str  # a sentence or two
    distrust: str | None  # why its sender is not to be believed
    can_undo: bool


def latest_decision(ledger: Ledger, copy: Copy | None) -> Decision | None:
    return next(iter(ledger.decisions.find(Query(copy=copy.id, limit=1))), None) if copy else None


class Assessor:
    """Like a `Decider`, it is for one batch."""

    def __init__(self, account: Account, ledger: Ledger, sorter: "Sorter") -> None:
        self._account, self._ledger, self._sorter = account, ledger, sorter
        self._decider, self._now = Decider(account, ledger, sorter), int(time.time())
        self._targets = open_to(Purpose.FILE, ledger.folders())

    def assess(self, message: Message, copy: Copy | None, *, explained: bool = True) -> Assessment:
        """`copy` is None for a message that the ledger does not hold."""
        decision, distrust = latest_decision(self._ledger, copy), timing.distrust(message.features.traits)
        if decision and not (copy and copy.is_here and decision.moved_to is None):
            decision = None
        filing = decision if decision and decision.outcome in FILINGS else None
        verdict = filing.verdict if filing else self._present_verdict(message, copy, explained)
        if distrust:
            verdict = without_vouching(verdict)
        return Assessment(
            envelope=message.envelope,
            verdict=verdict,
            choices=choices(verdict, self._targets),
            status=_status(self._account, copy, decision, verdict, distrust),
            distrust=distrust,
            can_undo=filing is not None,
        )

    def _present_verdict(self, message: Message, copy: Copy | None, explained: bool) -> Verdict:
        is_lying = copy is not None and copy.standing in _LYING
        if copy is None:
            verdict = self._decider.incoming(message, self._now)
        elif is_lying:
            [verdict] = self._decider.backlog([(copy, message)], self._now)
        else:
            [verdict] = self._decider.new([(copy, message)])
        if verdict.evidence or not explained:
            return verdict
        mail = [(message.features, copy.arrived if copy else self._now)]
        return replace(verdict, evidence=self._sorter.explain_many(mail, backlog=is_lying)[0])


def without_vouching(verdict: Verdict) -> Verdict:
    """The sorter's guesses rest on whom a message claims to be from, so of a forgery they say nothing."""
    return replace(verdict, best=None, confidence=0.0, runners_up=(), evidence=())


def _status(
    account: Account, copy: Copy | None, decision: Decision | None, verdict: Verdict, distrust: str | None
) -> str:
    """`decision` is the latest, unless the owner has moved the message since."""
    if decision and decision.outcome in (*FILINGS, Outcome.MOVED):
        said = f"{capitalised(decision.summary)} at {local_time(decision.at)}."
    elif copy and not copy.is_here:
        said = f"It was last seen in {copy.folder}."
    elif copy and copy.folder != INBOX:
        said = f"It is in {copy.folder}."
    elif distrust and not verdict.folder:
        return f"It is not filed, and its sender is not to be trusted: {distrust}."
    elif copy is None or copy.standing is Standing.NEW:
        said = f"Not decided yet. As new mail it {_prospect(account, verdict)}."
    elif copy.standing is Standing.RETURNED:
        said = "You brought it back to INBOX, so it stays."
    elif decision and copy.standing is Standing.WAITING:
        said = waiting_words(account, copy, decision.verdict)
    elif decision and not decision.verdict.folder:
        said = f"Left in INBOX when it came: {decision.verdict.reason}.{_needing(decision.verdict)}"
    elif copy.flags & FLAGGED:
        said = "It is flagged, so it stays in INBOX."
    else:
        said = f"Not new mail, so it is filed only if you ask.{_needing(verdict)}"
    return f"{said} Beware: {distrust}." if distrust else said


def waiting_words(account: Account, copy: Copy, verdict: Verdict) -> str:
    end = wait_end(timing.wait_ends(copy, account.after_reading), account.after_reading)
    return f"It waits in INBOX: {verdict.wait}. It goes to {verdict.folder} {end}."


def _prospect(account: Account, verdict: Verdict) -> str:
    if verdict.folder is None:
        return f"would stay in INBOX: {verdict.reason}"
    if verdict.wait:
        return (
            f"would wait ({verdict.wait}), and go to {verdict.folder} {wait_end(None, account.after_reading)}"
        )
    return f"would go to {verdict.folder} ({verdict.grounds})"


def _needing(verdict: Verdict) -> str:
    return f" It may need you: {verdict.need.words}." if verdict.need else ""
