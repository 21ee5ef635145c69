"""Moves that a front end asks for, and what came of them."""

from enum import StrEnum

from msgspec import Struct

from mailcubby.core.filing.copy import Copy
from mailcubby.core.filing.moves import Move
from mailcubby.core.filing.verdict import Purpose, Verdict
from mailcubby.core.message.records import Envelope
from mailcubby.daemon.state.runs import Run


class Request(Struct, frozen=True, gc=False):
    """A move to show the user, and then perhaps to make."""

    move: Move
    sender: str
    subject: str
    sender_name: str = ""

    @classmethod
    def to(
        cls, folder: str, copy: Copy, envelope: Envelope, purpose: Purpose, verdict: Verdict | None
    ) -> "Request":
        """The verdict is what the log will say."""
        return cls.of(Move(None, copy.id, purpose, copy.place, folder, verdict), envelope)

    @classmethod
    def of(cls, move: Move, envelope: Envelope) -> "Request":
        return cls(move, envelope.sender, envelope.subject, envelope.sender_name)


class Fate(StrEnum):
    PENDING = "pending"
    DONE = "done"
    FAILED = "failed"


class Result(Struct, frozen=True, gc=False):
    request: Request
    state: Fate
    problem: str | None = None  # why it failed, or why it is still pending


class Report(Struct, frozen=True):
    run: Run
    results: tuple[Result, ...]
    trouble: str | None = None  # what cut it short, if anything did

    @property
    def done(self) -> list[Result]:
        return [each for each in self.results if each.state is Fate.DONE]

    @property
    def failed(self) -> list[Result]:
        return [each for each in self.results if each.state is Fate.FAILED]

    @property
    def pending(self) -> list[Result]:
        return [each for each in self.results if each.state is Fate.PENDING]
