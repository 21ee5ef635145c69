"""One account as a mail client sees it: quick answers about a message, and leave to move it.

The client makes its moves itself. They pass the policy and are journalled first, and the next look at the
mailbox closes them and learns from them.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cached_property

from msgspec import Struct

from mailcubby.config.schema import Config
from mailcubby.core.errors import MailcubbyError
from mailcubby.core.filing.copy import Copy
from mailcubby.core.filing.policy import closed_to, open_to
from mailcubby.core.filing.rules import header_names
from mailcubby.core.filing.tracking import SLIP_SECONDS
from mailcubby.core.filing.verdict import Purpose
from mailcubby.core.filing.watched import Watched
from mailcubby.core.message.parse import read_closely
from mailcubby.core.message.records import Message
from mailcubby.core.sorter.sorter import Sorter
from mailcubby.daemon.api.assessment import Assessment, Assessor, latest_decision
from mailcubby.daemon.api.lookout import Lookout
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.api.requests import Request
from mailcubby.daemon.api.warm import WarmSorter
from mailcubby.daemon.state.ledger import Ledger

LOOK_PATIENCE = 3.0  # seconds from when a message was shown, for a look to find it before it is filed


class Wish(Struct, frozen=True):
    """A move that the owner has asked her mail client for."""

    fingerprint: bytes
    source: str
    target: str


class Heading(Struct, frozen=True):
    """What a client's list shows of a message, which it can tell without reading the message."""

    message_id: str
    author: str
    subject: str
    date: int

    def fits(self, message: Message) -> bool:
        """A Message-ID alone proves nothing: anyone can bear another's."""
        envelope, features = message.envelope, message.features
        is_from = (features.relay or envelope.sender) in self.author.lower()
        return is_from and self.date == features.date and self.subject.split() == envelope.subject.split()


class Assistant:
    def __init__(self, config: Config, name: str, on_look: Callable[[], None] = lambda: None) -> None:
        self._operations = Operations(config, name)
        self.name, self.account = name, self._operations.account
        self._sorter, self._on_look = WarmSorter(self._operations.paths), on_look
        self.lookout = Lookout(config, name, self._after_look)
        self._moved_at = -float("inf")
        self._missed_at: dict[bytes, float] = {}  # when a message was first shown that the ledger lacked

    def close(self) -> None:
        self._sorter.close()
        self.lookout.close()

    def _after_look(self) -> None:
        self._sorter.catch_up()
        self._on_look()

    @contextmanager
    def reading(self) -> Iterator["Reading"]:
        with ExitStack() as stack:
            ledger = stack.enter_context(self._operations.ledger())
            yield Reading(self, ledger, lambda: stack.enter_context(self._sorter.held()))

    def folders(self) -> dict[str, Watched]:
        with self._operations.ledger() as ledger:
            return ledger.folders()

    def copy_of(self, ledger: Ledger, fingerprint: bytes, folder: str) -> Copy | None:
        """If the ledger lacks it, a look begins, so that it is there by the time it is filed."""
        if copies := _copies(ledger, fingerprint, folder):
            self._missed_at.pop(fingerprint, None)
            return copies[0]
        self._missed_at.setdefault(fingerprint, time.monotonic())
        self.lookout.look_soon()
        return None

    def destinations(self) -> list[str]:
        return sorted(open_to(Purpose.OWNER, self.folders()))

    def permit(self, wishes: Sequence[Wish]) -> list[str | None]:
        """For each wish, why the client must not make that move, or None if it is to."""
        copies, folders = self._find(wishes), self.folders()
        pairs = [(copy.id, wish.target) for wish, copy in zip(wishes, copies, strict=True) if copy]
        requests, refusals = self._operations.to_move(pairs)
        refusals |= self._await(requests)
        # Mail that no look has found cannot be journalled. It is learned like any that its owner drags.
        return [
            refusals.get(copy.id) if copy else closed_to(Purpose.OWNER, wish.target, folders)
            for wish, copy in zip(wishes, copies, strict=True)
        ]

    def undo(self, wish: Wish) -> bool:
        """Overrule a filing. Returns whether the client is to move the message, which a tag does not need."""
        with self._operations.ledger() as ledger:
            copies = _copies(ledger, wish.fingerprint, wish.source)
            decisions = [decision for copy in copies if (decision := latest_decision(ledger, copy))]
        requests = self._operations.to_undo(decisions)[0][:1]
        if not requests:
            raise MailcubbyError("That filing can no longer be undone: the message has been moved since.")
        if requests[0].move.purpose is Purpose.UNTAG:
            self._operations.submit(requests)
            self.lookout.look_soon()
            return False
        for reason in self._await(requests).values():
            raise MailcubbyError(f"Not moved: {reason}.")
        return True

    def notice_moves(self) -> None:
        """The client has moved some mail. If that took back a slip, it must be seen while it is one."""
        if time.monotonic() - self._moved_at < SLIP_SECONDS:
            self.lookout.look_later()

    def _await(self, requests: Sequence[Request]) -> dict[int, str]:
        """Journal moves that the client is about to make. Returns the policy's objections, by copy."""
        failed = []
        if requests:
            failed = self._operations.report(self._operations.submit(requests, by_client=True)).failed
        self._moved_at = time.monotonic()
        self.lookout.look_soon()
        return {each.request.move.copy: each.problem or "" for each in failed}

    def _find(self, wishes: Sequence[Wish]) -> list[Copy | None]:
        """A copy for each wish, and no copy twice. The client may be a moment ahead of the ledger."""
        missed = [self._missed_at.pop(w.fingerprint) for w in wishes if w.fingerprint in self._missed_at]
        deadline = max(missed, default=-float("inf")) + LOOK_PATIENCE
        while True:
            with self._operations.ledger() as ledger:
                spare = {key: _copies(ledger, *key) for key in {(w.fingerprint, w.source) for w in wishes}}
            found = [left.pop(0) if (left := spare[w.fingerprint, w.source]) else None for w in wishes]
            if all(found) or self.lookout.trouble or time.monotonic() > deadline:
                return found
            time.sleep(0.05)


class Reading:
    """The account as it is now, for the messages of one request."""

    def __init__(self, assistant: Assistant, ledger: Ledger, sorter: Callable[[], Sorter]) -> None:
        self.name, self.account, self.lookout = assistant.name, assistant.account, assistant.lookout
        self.folders = frozenset(ledger.folders())
        self._assistant, self._ledger, self._sorter = assistant, ledger, sorter

    def holds(self, fingerprint: bytes, folder: str) -> bool:
        return bool(_copies(self._ledger, fingerprint, folder))

    def recognise(self, heading: Heading, folder: str) -> Message | None:
        """The message as the ledger holds it, if it holds just one that the client can mean."""
        bearers = self._ledger.with_message_id(heading.message_id) if heading.message_id else []
        copies = [copy for copy in bearers if copy.is_here and copy.folder == folder]
        if len(copies) != 1 or not copies[0].has_content:
            return None
        message = self._ledger.message(copies[0])
        return message if heading.fits(message) else None

    def read(self, raw: bytes) -> Message:
        return read_closely(raw, header_names(self.account.rules))

    def assess(self, message: Message, folder: str, *, explained: bool) -> Assessment:
        """Of a message that the client shows in that folder."""
        copy = self._assistant.copy_of(self._ledger, message.fingerprint, folder)
        return self._assessor.assess(message, copy, explained=explained)

    @cached_property
    def _assessor(self) -> Assessor:
        return Assessor(self.account, self._ledger, self._sorter())


def _copies(ledger: Ledger, fingerprint: bytes, folder: str) -> list[Copy]:
    twins = ledger.twins([fingerprint])[fingerprint]
    return [copy for copy in twins if copy.is_here and copy.folder == folder]
