"""What `status` and its advice ask of the ledger. Each question stays quick however much mail there is."""

from msgspec import Struct

from mailcubby.core.filing.listing import FLAGGED
from mailcubby.core.sorter.records import Strength
from mailcubby.daemon.state.ledger import Ledger

_LATEST = 1000  # decisions or moves: older ones are no longer news


class Drags(Struct, frozen=True):
    """A sender's messages that the owner has herself moved, all to one folder."""

    sender: str
    folder: str
    count: int
    last: int


def logged_folders(ledger: Ledger) -> list[str]:
    query = "SELECT DISTINCT folder FROM decisions WHERE folder IS NOT NULL"
    return [name for (name,) in ledger.database.rows(query)]


def cleared(ledger: Ledger, since: int) -> dict[str, int]:
    """For each folder, how many messages the owner has deleted or archived out of it."""
    query = (
        "SELECT cleared_from, count(*) FROM copies WHERE cleared_from IS NOT NULL AND since >= ? GROUP BY 1"
    )
    return dict(ledger.database.rows(query, since))


def wanting_a_folder(ledger: Ledger, since: int) -> dict[str, int]:
    """Folders that do not exist, with how much of the mail in INBOX most likely belongs in each."""
    query = f"""SELECT json_extract(verdict, '$.best') AS best, count(*)
        FROM (SELECT * FROM decisions ORDER BY number DESC LIMIT {_LATEST})
        WHERE at >= ? AND outcome = 'stayed' AND NOT is_superseded AND moved_to IS NULL
        AND json_extract(verdict, '$.confidence') > 0.5 AND best NOT IN (SELECT name FROM folders)
        AND (SELECT presence FROM copies WHERE id = copy) = 0 GROUP BY 1"""
    return dict(ledger.database.rows(query, since))


def drags(ledger: Ledger, since: int, at_least: int) -> list[Drags]:
    """The latest first."""
    latest = f"""SELECT id, lesson, since FROM copies
        WHERE strength = {Strength.WISH:d} AND since >= ? AND +lesson IS NOT NULL
        ORDER BY since DESC LIMIT {_LATEST}"""
    query = f"""SELECT sender, min(lesson), count(*), max(since)
        FROM ({latest}) CROSS JOIN content ON copy = id
        GROUP BY +sender HAVING count(*) >= ? AND min(lesson) = max(lesson) ORDER BY 4 DESC"""
    return [Drags(*row) for row in ledger.database.rows(query, since, at_least)]


def count_left_from(ledger: Ledger, sender: str) -> int:
    """The sender's mail in the backlog, but for what is flagged or waits."""
    query = f"""SELECT count(*) FROM content CROSS JOIN copies ON id = copy WHERE sender = ?
        AND presence = 0 AND standing IN ('left', 'tagged') AND NOT flags & {FLAGGED}"""
    return int(ledger.database.value(query, sender))
