"""Is it working? Answered from the state directory alone, whether the daemon runs or not."""

import time
from collections.abc import Sequence

from msgspec import Struct

from mailcubby.core.filing.copy import Standing
from mailcubby.core.filing.timing import wait_ends
from mailcubby.core.filing.verdict import Decision, Outcome, named
from mailcubby.daemon.api.backlog import Waiting
from mailcubby.daemon.state import figures, hints
from mailcubby.daemon.state.database import DamagedError
from mailcubby.daemon.state.health import Problem, State
from mailcubby.daemon.state.ledger import Ledger
from mailcubby.daemon.state.paths import Paths


class Week(Struct, frozen=True):
    filed: int = 0
    stayed: int = 0
    corrected: int = 0


class Status(Struct, frozen=True, kw_only=True):
    state: State
    since: int | None  # when the running daemon entered that state
    paused: bool
    dry_run: bool
    progress: tuple[int, int] | None
    last_error: Problem | None
    lessons: dict[str, int]
    week: Week
    waiting: int  # messages in INBOX that will be filed once they have been read
    last_run_once: int | None


def status_of(paths: Paths) -> Status:
    is_running = paths.has_daemon  # before the health: a new daemon resets that, then answers the door
    health, now = paths.health(), int(time.time())
    state = health.state if is_running else paths.claimed_state or State.STOPPED
    lessons, week, waiting, error = {}, Week(), 0, health.last_error
    try:
        with Ledger(paths.ledger) as ledger, ledger.transaction(write=False):
            lessons, tally = ledger.content.lesson_counts(), figures.week(ledger, now)
            week, waiting = Week(tally.filed, tally.stayed, tally.corrected), figures.count_waiting(ledger)
    except DamagedError as damage:
        error = Problem(now, str(damage))
    return Status(
        state=State.PAUSED if state is State.WATCHING and paths.is_paused else state,
        since=health.since if is_running else None,
        paused=paths.is_paused,
        dry_run=is_running and health.dry_run,
        progress=health.progress if is_running else None,
        last_error=error,
        lessons=lessons,
        week=week,
        waiting=waiting,
        last_run_once=health.catch_up.at if health.catch_up else None,
    )


def still_waiting(ledger: Ledger, decisions: Sequence[Decision], after_reading: float) -> dict[str, Waiting]:
    """By id, those of the decisions whose mail waits now."""
    waits = [each for each in decisions if each.outcome is Outcome.WAITING and not each.is_superseded]
    copies = ledger.copies(each.copy for each in waits)
    return {
        each.id: Waiting(copy, each, wait_ends(copy, after_reading))
        for each in waits
        if (copy := copies.get(each.copy)) and copy.is_here and copy.standing is Standing.WAITING
    }


def folder_meant(ledger: Ledger, name: str) -> str:
    """The log's own spelling of a folder that was typed in any letter case."""
    return named(name, hints.logged_folders(ledger)) or name
