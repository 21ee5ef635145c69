"""What `why` tells of a message: the decision as it was made, or with none what would be decided now."""

from collections.abc import Sequence

from msgspec import Struct

from mailcubby.core.filing.copy import Copy
from mailcubby.core.filing.rules import header_names
from mailcubby.core.filing.timing import distrust
from mailcubby.core.filing.verdict import Decision, Outcome, Verdict
from mailcubby.core.message.features import Trait
from mailcubby.core.message.records import Envelope, Message
from mailcubby.daemon.api.assessment import (
    Assessment,
    Assessor,
    latest_decision,
    waiting_words,
    without_vouching,
)
from mailcubby.daemon.api.backlog import Waiting
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.api.status import still_waiting

_MOST_COPIES = 10
_DISTRUSTS = {distrust(trait) for trait in Trait}  # a decision outlives the content of its message


class Explanation(Struct, frozen=True):
    account: str
    envelope: Envelope
    verdict: Verdict
    status: str  # what the decision, if there is one, does not say
    decision: Decision | None = None
    waiting: Waiting | None = None


def of_decision(operations: Operations, decision: Decision) -> Explanation:
    verdict, remarks = decision.verdict, []
    with operations.ledger() as ledger:
        copy = ledger.copy(decision.copy)
        doubt = distrust(ledger.message(copy).features.traits) if copy and copy.has_content else None
        later = latest_decision(ledger, copy) if decision.is_superseded else None
        waiting = still_waiting(ledger, [decision], operations.account.after_reading).get(decision.id)
    if later:
        remarks.append(f"A later decision, {later.id}, took its place: {later.summary}.")
    elif waiting:
        remarks.append(waiting_words(operations.account, waiting.copy, verdict))
    elif decision.outcome is Outcome.WAITING:
        remarks.append("It no longer waits.")
    elif verdict.need and decision.outcome is Outcome.STAYED and not doubt:
        remarks.append(f"It may need you: {verdict.need.words}.")
    if doubt:
        remarks.append(f"Do not trust its sender: {doubt}.")
    if doubt or verdict.reason in _DISTRUSTS:
        verdict = without_vouching(verdict)
    return Explanation(operations.name, decision.envelope, verdict, " ".join(remarks), decision, waiting)


def of_copies(operations: Operations, copies: Sequence[Copy], raw: bytes | None = None) -> list[Explanation]:
    """One for each that still exists, or if none does for the last that did."""
    told = []
    for copy in [each for each in copies if each.is_here][:_MOST_COPIES] or copies[:1]:
        with operations.ledger() as ledger:
            decision = latest_decision(ledger, copy)
            message = ledger.message(copy) if copy.has_content else None
        if decision:
            told.append(of_decision(operations, decision))
        elif message := _read(operations, raw) if raw else message:
            told.append(_assessed(operations, message, copy))
    return told


def of_unseen(operations: Operations, raw: bytes) -> Explanation:
    """Of a message that is in no watched folder, as far as the last look showed."""
    return _assessed(operations, _read(operations, raw), None)


def best_folder(operations: Operations, raw: bytes) -> str | None:
    """The folder to offer an owner who is looking at the message, however sure or urgent."""
    copy = next((each for each in operations.locate(raw) if each.is_here), None)
    choices = _assessment(operations, _read(operations, raw), copy).choices
    return choices[0].folder if choices else None


def _read(operations: Operations, raw: bytes) -> Message:
    from mailcubby.core.message.parse import read_closely

    return read_closely(raw, header_names(operations.account.rules))


def _assessed(operations: Operations, message: Message, copy: Copy | None) -> Explanation:
    found = _assessment(operations, message, copy)
    return Explanation(operations.name, found.envelope, found.verdict, found.status)


def _assessment(operations: Operations, message: Message, copy: Copy | None) -> Assessment:
    with operations.ledger() as ledger:
        return Assessor(operations.account, ledger, operations.sorter(ledger)).assess(message, copy)
