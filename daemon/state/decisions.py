"""The record of what was filed and what stayed, and of what the owner made of it."""

import secrets
from collections.abc import Iterator

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from mailcubby.core.filing.copy import Copy
from mailcubby.core.filing.folders import Role
from mailcubby.core.filing.verdict import Decision, Outcome, Purpose, Verdict
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.records import Envelope
from mailcubby.core.text import plain, printable
from mailcubby.core.times import YEAR
from mailcubby.daemon.state.database import Database

KEPT_FOR = YEAR
FILINGS = (Outcome.FILED, Outcome.TAGGED)
IS_FILING = "outcome IN ('filed', 'tagged')"
_SELECT = f"SELECT {', '.join(Decision.__struct_fields__)} FROM decisions"
_OUR_LATEST = "number = (SELECT max(number) FROM decisions WHERE copy = ?1 AND outcome != 'moved')"


class Query(Struct, frozen=True, kw_only=True):
    """Decisions that meet every condition given. A superseded one is found only by its id."""

    id: str | None = None
    copy: int | None = None
    words: str = ""  # each in the sender, the sender's name or the subject, whatever its case and accents
    sender: str = ""
    folder: str | None = None
    outcomes: tuple[Outcome, ...] = ()
    purposes: tuple[Purpose, ...] = ()
    run: str | None = None
    corrected: bool = False
    unmoved: bool = False  # the owner has neither moved nor deleted it since
    since: int | None = None
    came_since: int | None = None  # new mail, by when it came
    after: int | None = None  # by number
    before: int | None = None
    limit: int = -1  # the newest so many


class Decisions:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        now: int,
        copy: int,
        envelope: Envelope,
        outcome: Outcome,
        verdict: Verdict,
        purpose: Purpose = Purpose.FILE,
        run: str | None = None,
    ) -> Decision:
        """It supersedes an earlier decision that left the copy in INBOX, unless it is the owner's."""
        came_at = None
        if outcome is not Outcome.MOVED:
            came_at = self._db.value("SELECT min(came_at) FROM decisions WHERE copy = ?", copy)
            came_at = came_at or (now if purpose is Purpose.FILE else None)
            statement = "UPDATE decisions SET is_superseded = 1 WHERE copy = ? AND outcome NOT IN (?, ?)"
            self._db.run(statement, copy, Outcome.FILED, Outcome.MOVED)
        words = plain(f"{envelope.sender_name} {envelope.sender} {envelope.subject}")
        statement = f"INSERT OR IGNORE INTO decisions VALUES (NULL{', ?' * 16})"
        while True:  # until an id is free
            decision = Decision(
                0, secrets.token_hex(4)[:7], now, copy, envelope.sender, envelope.subject, outcome, verdict,
                sender_name=envelope.sender_name, purpose=purpose, run=run,
            )  # fmt: skip
            row = [_encoded(each) if each is verdict else each for each in astuple(decision)[1:]]
            if self._db.run(statement, *row, came_at, verdict.folder, words):
                return replace(decision, number=self._db.last_row)

    def note_move(self, copy: Copy, role: Role, now: int) -> None:
        """The owner has moved it to a folder of that role. Archiving or deleting is no correction."""
        self._db.run(
            f"""UPDATE decisions SET moved_to = ?2, corrected_at = CASE
                WHEN NOT ?3 OR NOT {IS_FILING} THEN corrected_at WHEN folder = ?2 THEN NULL
                ELSE coalesce(corrected_at, ?4) END
            WHERE {_OUR_LATEST}""",
            copy.id, copy.folder, role in (Role.INBOX, Role.FILE), now,
        )  # fmt: skip

    def note_return(self, copy: Copy, role: Role, now: int) -> None:
        """Its last move has been taken back, so the record is to be as if that had never been made."""
        self.note_move(copy, role, now)
        self._db.run(
            f"""UPDATE decisions SET is_superseded = 0,
                moved_to = nullif(moved_to, CASE outcome WHEN 'filed' THEN folder ELSE ?2 END),
                corrected_at = CASE WHEN outcome = 'tagged' AND ?3 THEN NULL ELSE corrected_at END
            WHERE {_OUR_LATEST}""",
            copy.id, INBOX, copy.folder == INBOX and copy.standing == "tagged",
        )  # fmt: skip

    def withdraw(self, copy: int, *, run: str | None = None, moved_since: int | None = None) -> None:
        """Delete what a run decided about a copy, or the owner's move of it since a time."""
        self._db.run(
            """DELETE FROM decisions WHERE number = (
                SELECT max(number) FROM decisions
                WHERE copy = ? AND (run = ? OR outcome = 'moved' AND at >= ?))""",
            copy, run, moved_since,
        )  # fmt: skip

    def withdraw_filing(self, copy: int) -> None:
        self._db.run(f"UPDATE decisions SET is_superseded = 1 WHERE {_OUR_LATEST}", copy)

    def end_wait(self, copy: int, reason: str) -> None:
        for each in self.find(Query(copy=copy, outcomes=(Outcome.WAITING,))):
            statement = "UPDATE decisions SET outcome = 'stayed', verdict = ?, folder = NULL WHERE number = ?"
            self._db.run(statement, _encoded(each.verdict.staying(reason)), each.number)

    def follow_rename(self, old: str, new: str) -> None:
        rows = self._db.rows(
            # A tag keeps its name.
            "SELECT number, verdict FROM decisions "
            "WHERE (folder = ? OR instr(verdict, ?)) AND outcome != 'tagged'",
            old, msgspec.json.encode(old).decode(),
        )  # fmt: skip
        verdicts = [(msgspec.json.decode(text, type=Verdict).renamed(old, new), at) for at, text in rows]
        self._db.run_many(
            "UPDATE decisions SET verdict = ?, folder = ? WHERE number = ?",
            [(_encoded(verdict), verdict.folder, number) for verdict, number in verdicts],
        )
        self._db.run("UPDATE decisions SET moved_to = ? WHERE moved_to = ?", new, old)

    def find(self, query: Query) -> list[Decision]:
        """Newest first."""
        conditions = [(clause, value) for clause, value in _conditions(query) if value is not None]
        where = " AND ".join(clause for clause, _ in conditions) or "1"
        values = (printable(value) if isinstance(value, str) else value for _, value in conditions)
        rows = self._db.rows(f"{_SELECT} WHERE {where} ORDER BY number DESC LIMIT ?", *values, query.limit)
        fields = [[*row[:7], msgspec.json.decode(row[7]), *row[8:]] for row in rows]
        return msgspec.convert(fields, list[Decision], strict=False)

    def erase_before(self, time: int) -> None:
        self._db.run("DELETE FROM decisions WHERE at < ?", time)


def _encoded(verdict: Verdict) -> str:
    return msgspec.json.encode(verdict).decode()


def _conditions(query: Query) -> Iterator[tuple[str, object]]:
    yield "id = ?", query.id
    yield "is_superseded = ?", None if query.id is not None else False
    yield "copy = ?", query.copy
    yield "run = ?", query.run
    yield "folder = ? COLLATE NOCASE", query.folder
    yield "at >= ?", query.since
    yield "came_at >= ?", query.came_since
    yield "number > ?", query.after
    yield "number < ?", query.before
    yield "instr(sender, ?)", query.sender.lower() or None
    yield "corrected_at >= ?", 0 if query.corrected else None
    yield (
        "moved_to IS NULL AND (SELECT presence FROM copies WHERE id = copy) = ?",
        0 if query.unmoved else None,
    )
    for column, values in (("outcome", query.outcomes), ("purpose", query.purposes)):
        yield f"instr(?, ',' || {column} || ',')", f",{','.join(values)}," if values else None
    for word in plain(query.words).split()[:50]:
        yield "instr(words, ?)", word
