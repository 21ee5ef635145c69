"""The mail that lies in INBOX: what waits, and what `sort` would file."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from mailcubby.config.schema import Account
from mailcubby.core.filing.copy import Copy, Standing
from mailcubby.core.filing.policy import objection
from mailcubby.core.filing.timing import wait_ends
from mailcubby.core.filing.verdict import Decision, Outcome, Purpose
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.records import Message
from mailcubby.core.sorter.records import Strength
from mailcubby.daemon.api.dispatch import Progress
from mailcubby.daemon.api.requests import Request
from mailcubby.daemon.state.decisions import Query
from mailcubby.daemon.state.ledger import Ledger

if TYPE_CHECKING:
    from mailcubby.core.sorter.sorter import Sorter

AT_ONCE = 4000

Selection = Callable[[Copy, Message], bool]


class Waiting(Struct, frozen=True):
    copy: Copy
    decision: Decision  # its verdict says why it waits, and for which folder
    until: float | None  # None while it is unread


def waiting(account: Account, ledger: Ledger, limit: int = -1) -> list[Waiting]:
    """Newest first."""
    return [
        Waiting(copy, decision, wait_ends(copy, account.after_reading))
        for copy in ledger.waiting(limit)
        for decision in ledger.decisions.find(Query(copy=copy.id, outcomes=(Outcome.WAITING,), limit=1))
    ]


def in_batches(ledger: Ledger, copies: Sequence[Copy]) -> Iterator[list[tuple[Copy, Message]]]:
    for start in range(0, len(copies), AT_ONCE):
        batch = copies[start : start + AT_ONCE]
        yield list(zip(batch, ledger.content.of(batch), strict=True))


def show_backlog(sorter: "Sorter", ledger: Ledger, backlog: Sequence[Copy]) -> None:
    """Mail that is too young to teach anything is still what the rest of her mail looks like."""
    for batch in in_batches(ledger, [copy for copy in backlog if not copy.lesson]):
        for copy, message in batch:
            sorter.add(message.features, INBOX, copy.arrived, Strength.UNSORTED)


def to_sort(
    account: Account,
    ledger: Ledger,
    sorter: "Sorter",
    now: int,
    selection: Selection | None,
    progress: Progress,
) -> tuple[list[Request], int]:
    """`sorter` is the caller's own copy."""
    from mailcubby.daemon.cycle.decide import Decider

    backlog, folders = ledger.backlog(), ledger.folders()
    show_backlog(sorter, ledger, backlog)
    if account.action == "tag":
        backlog = [copy for copy in backlog if copy.standing is not Standing.TAGGED]
    decider, requests, considered, done = Decider(account, ledger, sorter), [], 0, 0
    for batch in in_batches(ledger, backlog):
        mail = [each for each in batch if selection is None or selection(*each)]
        going = decider.going(mail, now)
        twins = ledger.twins([copy.fingerprint for copy, _, _ in going])
        requests += [
            Request.to(folder, copy, message.envelope, Purpose.SORT, verdict)
            for copy, message, verdict in going
            if (folder := verdict.folder)
            and not objection(Purpose.SORT, copy, folder, twins[copy.fingerprint], folders)
        ]
        considered, done = considered + len(mail), done + len(batch)
        progress(done, len(backlog))
    return requests, considered
