"""What the ledger shows of an account's work: its days, its decisions and its folders. It only reads."""

import time
from collections.abc import Iterable, Mapping
from datetime import date, timedelta

from msgspec import Struct
from msgspec.structs import astuple

from mailcubby.config.folders import when_of
from mailcubby.config.schema import FolderSetting
from mailcubby.core.filing.copy import Copy, Standing
from mailcubby.core.filing.folders import Role
from mailcubby.core.filing.policy import open_to
from mailcubby.core.filing.rules import When
from mailcubby.core.filing.timing import wait_ends
from mailcubby.core.filing.verdict import Decision, Outcome, Purpose
from mailcubby.core.sorter.keywords import Keywords
from mailcubby.core.text import folded, plain
from mailcubby.core.times import DAY
from mailcubby.daemon.api.choices import Choice, choices
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.state import figures
from mailcubby.daemon.state.decisions import Query
from mailcubby.daemon.state.figures import FOR_EVER, Steps, Tally
from mailcubby.daemon.state.ledger import Ledger
from mailcubby.daemon.state.runs import Stage

_ROLES = (Role.INBOX, Role.FILE, Role.LEAVE, Role.IGNORE, Role.HIDDEN)


class Period(Struct, frozen=True):
    start: date
    tally: Tally


class Entry(Struct, frozen=True):
    """A decision, and what can be done about it now."""

    decision: Decision
    copy: Copy | None = None  # None if it is gone
    can_undo: bool = False
    choices: tuple[Choice, ...] = ()
    is_moving: bool = False
    is_waiting: bool = False
    until: float | None = None  # when its wait ends, if that is known


class Destination(Struct, frozen=True):
    name: str
    role: Role


class FolderFacts(Struct, frozen=True):
    name: str
    role: Role
    when: When
    keeps_lessons: bool
    setting: FolderSetting  # what the config says under its very name
    lessons: int
    tally: Tally
    keywords: Keywords


def has_been_read(operations: Operations) -> bool:
    """Whether the ledger has ever caught up with the mailbox."""
    with operations.ledger() as ledger:
        return ledger.database.get("answered") is not None


def periods(operations: Operations, now: int, days: int, days_each: int = 1) -> list[Period]:
    """The new mail of the last `days` times 24 hours, by local day. The first day is only in part."""
    since = now - days * DAY
    first, today = map(date.fromtimestamp, (since, now))
    backs = range(days_each - 1, (today - first).days, days_each)
    starts = [today - timedelta(back) for back in reversed(backs)]
    edges = [since, *(int(time.mktime(start.timetuple())) for start in starts), FOR_EVER]
    with operations.ledger() as ledger, ledger.transaction(write=False):
        return list(map(Period, [first, *starts], figures.new_mail(ledger, edges)))


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*map(astuple, tallies), strict=True)))


def entries(operations: Operations, query: Query) -> list[Entry]:
    decisions = operations.decisions(query)
    settled = {decision.number for decision in operations.to_undo(decisions)[1]}
    with operations.ledger() as ledger, ledger.transaction(write=False):
        targets, copies = filed_in(ledger), ledger.copies(each.copy for each in decisions)
        moving = figures.moving(ledger, copies)

    def entry(decision: Decision) -> Entry:
        copy = copies.get(decision.copy)
        if not (copy and copy.is_here):
            return Entry(decision)
        is_waiting = decision.outcome is Outcome.WAITING and copy.standing is Standing.WAITING
        return Entry(
            decision,
            copy,
            can_undo=decision.number not in settled,
            choices=choices(decision.verdict, targets - {copy.folder}) if decision.verdict.best else (),
            is_moving=copy.id in moving,
            is_waiting=is_waiting,
            until=wait_ends(copy, operations.account.after_reading) if is_waiting else None,
        )

    return list(map(entry, decisions))


def filed_in(ledger: Ledger) -> set[str]:
    """The folders that mail may be filed in."""
    return open_to(Purpose.FILE, ledger.folders())


def destinations(operations: Operations) -> list[Destination]:
    """Where the owner can move mail: INBOX, her folders by name, and then the likes of Archive and Trash."""
    with operations.ledger() as ledger:
        folders = ledger.folders()
    found = [Destination(name, folders[name].terms.role) for name in open_to(Purpose.OWNER, folders)]
    return sorted(found, key=lambda each: (_ROLES.index(each.role), plain(each.name), each.name))


def folders(operations: Operations, keywords: Mapping[str, Keywords]) -> list[FolderFacts]:
    account = operations.account
    settings = {folded(name): setting for name, setting in account.folders.items()}
    with operations.ledger() as ledger, ledger.transaction(write=False):
        watched, lessons = ledger.folders(), ledger.content.lesson_counts()
        tallies = figures.filings_by_folder(ledger)
    return [
        FolderFacts(
            name,
            folder.terms.role,
            when_of(account, name),
            folder.terms.keep_lessons,
            settings.get(folded(name), FolderSetting()),
            lessons.get(name, 0),
            tallies.get(name, Tally()),
            keywords.get(name, Keywords((), ())),
        )
        for name, folder in watched.items()
    ]


def under_way(operations: Operations, run: str) -> Steps | None:
    """How far a run has got, or None once it has ended. Unlike its report, this is quick for any size."""
    with operations.ledger() as ledger, ledger.transaction(write=False):
        found, steps = ledger.runs.get(run), figures.steps_of(ledger, run)
    is_open = found and found.stage is not Stage.CLOSED and (steps.pending or found.folders)
    return steps if is_open else None
