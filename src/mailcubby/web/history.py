"""The user's actions, in order: what has become of each, and how to take it back."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from msgspec import Struct
from werkzeug.exceptions import Conflict

from mailcubby.core.errors import MailcubbyError
from mailcubby.core.text import capitalised, counted
from mailcubby.daemon.api import insights
from mailcubby.daemon.api.picks import Refusal
from mailcubby.web.account import Account
from mailcubby.web.words import quoted

MOST_DETAILS = 20
TAKEN_BACK_SECONDS = 6  # for so long it is said that an action was taken back
_PATIENCE = 30  # seconds for a request that another one has overtaken
_TURNS = 1000

_numbers = count(1)


class Notice(Struct, frozen=True):
    number: int
    state: Literal["pending", "done", "failed"]
    text: str
    details: tuple[str, ...] = ()
    progress: tuple[int, int] | None = None
    turn: str = ""  # of the request that took an action back
    row: str = ""  # in which that action was made


class Dock(Struct, frozen=True):
    latest: Notice | None  # what `z` takes back
    others: list[Notice]  # failures, and what is being taken back
    under_way: int  # earlier actions that are still pending
    is_busy: bool  # a move is being made, and is not held up


@dataclass(eq=False)
class Action:
    """A run of moves, or a change that is made at once."""

    done: str  # what is said once it is done
    doing: str = ""
    account: Account | None = None
    run: str | None = None
    refusals: Sequence[Refusal] = ()
    remarks: tuple[str, ...] = ()
    problem: str | None = None  # why none of it could be done
    reverse: Callable[[], object] | None = None  # for what it changed besides mail
    name: str = "that"  # as in "Took back …"
    row: str = ""
    turn: str = ""
    undoes: "Action | None" = None
    number: int = field(default_factory=lambda: next(_numbers))
    ended: Notice | None = None
    ended_at: float = 0.0
    is_dismissed: bool = False

    def notice(self) -> Notice:
        try:
            if not self.ended and (notice := self._under_way()):
                return notice
            if not self.ended:
                self.ended, self.ended_at = self._outcome(), time.monotonic()
        except (MailcubbyError, OSError) as error:
            return Notice(self.number, "failed", "It is not known what became of a move.", (str(error),))
        return self.ended

    def _under_way(self) -> Notice | None:
        if not (
            self.account and self.run and (steps := insights.under_way(self.account.operations, self.run))
        ):
            return None
        total, why = steps.pending + steps.done + steps.failed, steps.problem or self.account.trouble
        progress = (total - steps.pending, total) if total > 1 else None
        details = (f"It is held up, and will be tried again: {why}",) if why else ()
        return Notice(self.number, "pending", self.doing, details, progress, self.turn, self.row)

    def _outcome(self) -> Notice:
        if self.problem:
            return Notice(self.number, "failed", "That could not be done.", (self.problem,), None, self.turn)
        moved, refusals, remarks = 0, list(self.refusals), self.remarks
        if self.account and self.run:
            report = self.account.operations.report(self.run)
            refusals += [Refusal(each.request.subject, each.problem or "") for each in report.failed]
            moved = len(report.done)
            made = self.undoes and self.undoes.run and self.account.operations.report(self.undoes.run).done
            if made and (gone := len(made) - len(report.results)) > 0:
                remarks += (f"Left alone, as moved or deleted since: {counted(gone, 'message')}.",)
        if not refusals:
            return Notice(self.number, "done", self.done, remarks, None, self.turn, self.row)
        text = f"{counted(len(refusals), 'message')} could not be moved{' back' * bool(self.undoes)}."
        details = [f"{capitalised(quoted(each.subject))}: {each.reason}" for each in refusals[:MOST_DETAILS]]
        if len(refusals) > MOST_DETAILS:
            details.append(f"And {len(refusals) - MOST_DETAILS:,} more.")
        text = f"Moved {counted(moved, 'message')}. {text}" if moved else text
        return Notice(self.number, "failed", text, (*details, *remarks), None, self.turn, self.row)


class History:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._stack: list[Action] = []  # a failed one stays too, or `z` would take back the one before it
        self._watched: list[Action] = []  # those of which there may still be something to say
        self._turns: OrderedDict[str, None] = OrderedDict()
        self._turn_ended = threading.Condition()

    def add(self, action: Action) -> None:
        with self._lock:
            self._stack.append(action)
            self._watched.append(action)

    def take_back(self, turn: str) -> None:
        with self._lock:
            if not self._stack:
                return
            action = self._stack[-1]
            undo = Action(
                f"Took back {action.name}.",
                f"Taking back {action.name}…",
                action.account,
                row=action.row,
                turn=turn,
                undoes=action,
            )
            try:
                if action.account and action.run:
                    undo.run = action.account.take_back(action.run)
                if action.reverse:
                    action.reverse()
                elif not action.run:
                    undo.done = "That had changed nothing, so there was nothing to take back."
            except (MailcubbyError, OSError) as error:
                undo.problem = str(error)
            if not (undo.problem and action.run):  # a run can be tried again
                self._stack.pop()
                self._watched = [each for each in self._watched if each is not action]
            self._watched.append(undo)

    def dismiss(self, number: int) -> None:
        with self._lock:
            for action in [each for each in self._watched if each.number == number]:
                self._watched.remove(action)
                action.is_dismissed = True
                if action in self._stack and not (action.run or action.reverse):
                    self._stack.remove(action)

    def dock(self) -> Dock:
        with self._lock:
            notices = {action: action.notice() for action in self._watched}
            top = self._stack[-1] if self._stack else None
            self._watched = [action for action, notice in notices.items() if _is_news(action, notice)]
            earlier = [(action, notices[action]) for action in self._watched if action is not top]
            last_undo = next((action for action in reversed(self._watched) if action.undoes), None)
            others = [it for action, it in earlier if it.state == "failed" or action is last_undo]
            latest = (notices.get(top) or top.notice()) if top else None
            if top and latest and top.is_dismissed:
                latest = Notice(latest.number, "done", latest.text)
            under_way = sum(it.state == "pending" and action is not last_undo for action, it in earlier)
            is_busy = any(it.state == "pending" and not it.details for it in notices.values())
            return Dock(latest, others, under_way, is_busy)

    @contextmanager
    def in_turn(self, turn: str, after: str) -> Iterator[bool]:
        """Wait for the request that was sent before this one. Yields False if this one has come before."""
        with self._turn_ended:
            if after and not self._turn_ended.wait_for(lambda: after in self._turns, _PATIENCE):
                raise Conflict("The action before this one never arrived, so nothing was done.")
            try:
                yield turn not in self._turns
            finally:
                if turn:
                    self._turns[turn] = None
                if len(self._turns) > _TURNS:
                    self._turns.popitem(last=False)
                self._turn_ended.notify_all()


def _is_news(action: Action, notice: Notice) -> bool:
    is_fresh = bool(action.undoes) and time.monotonic() < action.ended_at + TAKEN_BACK_SECONDS
    return notice.state != "done" or is_fresh
