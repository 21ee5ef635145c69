"""Proposing folders for an unsorted INBOX, and carrying out what the owner accepts."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mailcubby.config.folders import role_of
from mailcubby.config.schema import Account
from mailcubby.core.errors import MailcubbyError
from mailcubby.core.filing import timing
from mailcubby.core.filing.copy import BACKLOG, OUR_FILINGS, Copy, Standing
from mailcubby.core.filing.folders import Folder, Role
from mailcubby.core.filing.listing import ANSWERED, DELETED, FLAGGED, SEEN
from mailcubby.core.filing.policy import open_to
from mailcubby.core.filing.rules import first_match
from mailcubby.core.filing.verdict import AGREED, Purpose, Verdict
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.records import Envelope, Message
from mailcubby.core.needs.reasons import Need
from mailcubby.core.organize import propose as grouping
from mailcubby.core.organize.origin import is_conversation
from mailcubby.core.organize.proposal import Proposal
from mailcubby.core.organize.propose import Folders, Hold, Unsorted
from mailcubby.core.organize.scheme import FROM_PEOPLE, Scheme
from mailcubby.core.text import folded
from mailcubby.daemon.api.backlog import in_batches
from mailcubby.daemon.api.dispatch import Progress
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.api.requests import Request
from mailcubby.daemon.state.ledger import Ledger

if TYPE_CHECKING:
    from mailcubby.daemon.cycle.decide import Needs

# How much of the folders' mail is looked at to see what they are for.
_FILED_IN_ALL, _FILED_EACH = 10_000, range(20, 500)
# It would help if, of INBOX's latest mail, this much could go.
_GLANCE, _WORTH_IT = 200, 25


def propose(operations: Operations, progress: Progress | None = None, *, afresh: bool = False) -> Proposal:
    """From what the ledger holds: `refresh` first. With `afresh`, also what she turned down before."""
    from mailcubby.daemon.cycle.decide import Needs  # slow to load, and `status` does without

    account = operations.account
    with operations.ledger() as ledger, ledger.transaction(write=False):
        backlog, inbox = ledger.backlog(), []
        holds = _Holds(account, ledger, backlog, Needs(account, ledger))
        for batch in in_batches(ledger, backlog):
            inbox += holds.unsorted(batch)
            if progress:
                progress(len(inbox), len(backlog))
        folders = _folders(account, ledger)
        folders = replace(folders, filed=_filed(ledger, list(folders.names)))
        others = len(ledger.flags(INBOX)) - len(backlog)  # such as mail that she has put back
    if afresh:
        folders = replace(folders, scheme=folders.scheme.without_refusals())
    proposal = grouping.propose(inbox, folders)
    return replace(proposal, staying=replace(proposal.staying, other=proposal.staying.other + others))


def would_help(operations: Operations) -> bool:
    """Judged by a glance at INBOX's latest mail."""
    with operations.ledger() as ledger, ledger.transaction(write=False):
        latest = ledger.backlog(_GLANCE)
        if len(latest) < _WORTH_IT:
            return False
        inbox = _Holds(operations.account, ledger, latest, None).unsorted(next(in_batches(ledger, latest)))
        return grouping.propose(inbox, _folders(operations.account, ledger)).count >= _WORTH_IT


def check(operations: Operations, proposal: Proposal) -> None:
    """Raises MailcubbyError if an edit has named a folder that mail is not filed in."""
    with operations.ledger() as ledger:
        folders = _folders(operations.account, ledger)
    for group in proposal.groups:
        if group.folder not in folders.names and not (group.is_new and folders.is_free(group.folder)):
            raise MailcubbyError(f"mailcubby does not file mail in {group.folder}. Choose another name.")


def accept(operations: Operations, proposal: Proposal, attended: bool = False) -> str:
    """Submit the run that makes the folders and moves the mail, and return its id for `finish`."""
    check(operations, proposal)
    targets = {copy: group.folder for group in proposal.groups for s in group.shares for copy in s.copies}
    with operations.ledger() as ledger, ledger.transaction(write=False):
        envelopes = ledger.content.envelopes(targets)
        # She may have dealt with some while she looked at the proposal.
        copies = [
            copy
            for copy in ledger.copies(envelopes).values()
            if copy.is_here and copy.standing in BACKLOG and not copy.flags & (FLAGGED | DELETED)
        ]
        copies.sort(key=lambda copy: copy.arrived)
        needs = _past_needs(operations.account, ledger, copies, envelopes)
    requests = []
    for copy in sorted(copies, key=lambda copy: targets[copy.id]):
        verdict = Verdict(folder=targets[copy.id], reason=AGREED, need=needs.get(copy.id))
        requests.append(Request.to(targets[copy.id], copy, envelopes[copy.id], Purpose.ORGANIZE, verdict))
    new_folders = [group.folder for group in proposal.groups if group.is_new]
    return operations.submit(requests, attended=attended, new_folders=new_folders, scheme=proposal.scheme())


def _past_needs(
    account: Account, ledger: Ledger, copies: Sequence[Copy], envelopes: Mapping[int, Envelope]
) -> dict[int, Need | None]:
    """Filed as routine, old alerts would become their sender's habit, and the next one would not wait.

    Only a sender's latest mail makes its habit. `copies` are given oldest first.
    """
    from mailcubby.core.needs.habit import LATEST
    from mailcubby.daemon.cycle.decide import Needs

    by_sender, needs = defaultdict[str, list[Copy]](list), Needs(account, ledger)
    for copy in copies:
        by_sender[envelopes[copy.id].sender].append(copy)
    latest = [copy for its in by_sender.values() for copy in its[-2 * LATEST :]]
    return {copy.id: needs.of(message) for batch in in_batches(ledger, latest) for copy, message in batch}


def _folders(account: Account, ledger: Ledger) -> Folders:
    known = ledger.folders()
    taken = set(map(folded, known))
    return Folders(
        names=open_to(Purpose.ORGANIZE, known),
        scheme=Scheme.joined(ledger.runs.schemes()),
        is_free=lambda name: folded(name) not in taken and role_of(account, Folder(name, "")) is Role.FILE,
    )


def _filed(ledger: Ledger, folders: Sequence[str]) -> list[tuple[str, Message]]:
    each = min(max(_FILED_IN_ALL // max(len(folders), 1), _FILED_EACH.start), _FILED_EACH.stop)
    return [
        (folder, Message(b"", Envelope(subject=features.subject), features))
        for folder in folders
        for features in ledger.content.latest_features(folder, each)
    ]


class _Holds:
    """Finds the copies that stay in INBOX whatever kind of mail they are."""

    def __init__(
        self, account: Account, ledger: Ledger, backlog: Sequence[Copy], needs: "Needs | None"
    ) -> None:
        """Without `needs` it only glances."""
        self._account, self._ledger, self._needs = account, ledger, needs
        self._now = int(time.time())
        # A code among the latest mail is not stale, however long ago the mailbox was last fetched.
        self._latest = min(self._now, max((copy.arrived for copy in backlog), default=0))
        self._put_back, self._distrust = ledger.content.senders_wished(INBOX), cache(timing.distrust)

    def unsorted(self, mail: Sequence[tuple[Copy, Message]]) -> list[Unsorted]:
        twins = self._ledger.twins([copy.fingerprint for copy, _ in mail])
        return [self._unsorted(copy, message, twins[copy.fingerprint]) for copy, message in mail]

    def _unsorted(self, copy: Copy, message: Message, twins: Sequence[Copy]) -> Unsorted:
        need = self._need(copy, message)
        is_fresh = bool(self._needs and self._would_wait(copy, Need.UNUSUAL))
        # The proposal settles these with the backlog in view, where six digits may be every receipt's number.
        is_odd = need is Need.UNUSUAL or (is_fresh and need is Need.CODE)
        return Unsorted(
            copy.id,
            message,
            is_read=bool(copy.flags & SEEN),
            hold=self._of(copy, message, twins, None if is_odd else need),
            is_fresh=is_fresh,
            is_odd=is_odd,
        )

    def _of(self, copy: Copy, message: Message, twins: Sequence[Copy], need: Need | None) -> Hold | None:
        features = message.features
        if copy.flags & FLAGGED:
            return Hold.FLAGGED
        is_elsewhere = any(t.is_here and t.folder != INBOX and t.standing not in OUR_FILINGS for t in twins)
        if copy.flags & DELETED or is_elsewhere or self._distrust(features.traits):
            return Hold.OTHER
        rule, is_on_list = first_match(self._account.rules, message), is_conversation(features)
        if (rule and (rule.file or rule.leave)) or (not is_on_list and features.sender in self._put_back):
            return Hold.DECLINED
        if copy.standing is Standing.WAITING:
            return Hold.NEEDED
        if not is_on_list and (copy.flags & ANSWERED or need in FROM_PEOPLE):
            return Hold.PERSONAL
        when = (rule and rule.when) or self._account.when
        return Hold.NEEDED if timing.backlog_wait(copy, need, when, self._latest) else None

    def _would_wait(self, copy: Copy, need: Need) -> bool:
        return self._account.when != "arrival" and bool(timing.backlog_wait(copy, need, "auto", self._now))

    def _need(self, copy: Copy, message: Message) -> Need | None:
        """Once even a failed payment would be past needing her, only her ties count, which are cheap."""
        if self._needs is None:
            return None
        if not self._would_wait(copy, Need.PAYMENT):
            ties = self._needs.ties(message.features)
            if not (ties.answers_owner or ties.is_correspondent):
                return None
        return copy.need or self._needs.of(message)
