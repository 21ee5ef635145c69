"""The counts and lists that `status` and the web page show, so that they cannot disagree."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec import Struct

from mailcubby.core.filing.listing import FLAGGED
from mailcubby.core.times import WEEK
from mailcubby.daemon.state.database import AMONG, among
from mailcubby.daemon.state.decisions import IS_FILING
from mailcubby.daemon.state.journal import OPEN
from mailcubby.daemon.state.ledger import IN_BACKLOG, IS_STILL, IS_WAITING, Ledger

FOR_EVER = 1 << 62

_IS_LEFT = (
    f"{IN_BACKLOG} AND +standing IN ('new', 'left') AND id NOT IN (SELECT copy FROM journal WHERE {OPEN})"
)


class Tally(Struct, frozen=True):
    """What became of some mail. Each message counts once, and a dry run not at all."""

    filed: int = 0
    stayed: int = 0
    corrected: int = 0  # of those filed
    waiting: int = 0

    @property
    def total(self) -> int:
        return self.filed + self.stayed + self.waiting

    @property
    def precision(self) -> float | None:
        return 1 - self.corrected / self.filed if self.filed else None


class Steps(Struct, frozen=True):
    """How far a run has got, in moves."""

    pending: int
    done: int
    failed: int
    problem: str | None  # what holds up one of those that are pending


def week(ledger: Ledger, now: int) -> Tally:
    """The new mail of the last seven days, as `log --since 7d` means them."""
    return new_mail(ledger, [now - WEEK, FOR_EVER])[0]


def new_mail(ledger: Ledger, edges: Sequence[int]) -> list[Tally]:
    """By when it came, from each time to the next. The backlog and the owner's moves are not new mail."""
    query = f"""SELECT total({IS_FILING}), total(outcome = 'stayed'), count(corrected_at),
        total(outcome = 'waiting') FROM decisions WHERE came_at >= ? AND came_at < ? AND is_superseded = 0"""
    return [Tally(*map(int, ledger.database.rows(query, *span)[0])) for span in pairwise(edges)]


def filings_by_folder(ledger: Ledger) -> dict[str, Tally]:
    """Of new mail and the backlog alike."""
    query = f"""SELECT folder, count(*), count(corrected_at) FROM decisions
        WHERE folder IS NOT NULL AND {IS_FILING} AND is_superseded = 0 GROUP BY folder"""
    return {name: Tally(filed, 0, corrected) for name, filed, corrected in ledger.database.stream(query)}


def count_waiting(ledger: Ledger) -> int:
    return int(ledger.database.value(f"SELECT count(*) FROM copies WHERE {IS_WAITING} AND {IS_STILL}"))


def count_left(ledger: Ledger, at_most: int = -1) -> int:
    """Of the mail in INBOX that was never filed, does not wait, and has no move under way."""
    query = f"SELECT count(*) FROM (SELECT 1 FROM copies WHERE {_IS_LEFT} LIMIT ?)"
    return int(ledger.database.value(query, at_most))


def newest_left(ledger: Ledger, limit: int = -1, offset: int = 0, *, with_flagged: bool = True) -> list[int]:
    """The ids of that mail."""
    query = f"""SELECT id FROM copies WHERE {_IS_LEFT} AND (? OR NOT flags & {FLAGGED})
        ORDER BY arrived DESC, id DESC LIMIT ? OFFSET ?"""
    return [copy for (copy,) in ledger.database.stream(query, with_flagged, limit, offset)]


def moving(ledger: Ledger, copies: Iterable[int]) -> set[int]:
    """Those of the copies that have a move under way."""
    query = f"SELECT copy FROM journal WHERE copy IN {AMONG} AND +{OPEN}"
    return {copy for (copy,) in ledger.database.stream(query, among(copies))}


def steps_of(ledger: Ledger, run: str) -> Steps:
    query = f"SELECT total({OPEN}), total(step = 'done'), total(step = 'failed') FROM journal WHERE run = ?"
    pending, done, failed = map(int, ledger.database.rows(query, run)[0])
    held_up = f"SELECT problem FROM journal WHERE run = ? AND {OPEN} ORDER BY id LIMIT 1"
    return Steps(pending, done, failed, ledger.database.value(held_up, run) if pending else None)
