"""The move journal: each move is on disk before it is made."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import astuple

from mailcubby.core.filing.moves import Move
from mailcubby.core.filing.verdict import Purpose
from mailcubby.core.times import DAY
from mailcubby.daemon.state.database import AMONG, Database, among

OPEN = "step IN ('wanted', 'begun', 'sent', 'refused', 'awaited')"

_COLUMNS = Move.__struct_fields__
_JSON = {
    _COLUMNS.index(name): msgspec.json.Decoder(Move.__annotations__[name])
    for name in ("source", "verdict", "restores", "before")
}
# Not `copy`, which the ledger changes when two records merge.
_UPDATE = "UPDATE journal SET {} WHERE id = ?1".format(
    ", ".join(f"{column} = ?{number}" for number, column in enumerate(_COLUMNS[2:], 3))
)
# The moves of one copy are made in turn. The unary plus keeps SQLite to the index of copies.
_IS_NEXT = f"""NOT EXISTS (
    SELECT 1 FROM journal AS earlier WHERE copy = journal.copy AND earlier.id < journal.id AND +{OPEN})"""


class Journal:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(self, moves: Iterable[Move]) -> None:
        self._db.insert("journal", map(_row, moves))

    def save(self, moves: Iterable[Move]) -> None:
        self._db.run_many(_UPDATE, [_row(move) for move in moves])

    def _moves(self, condition: str, *values: object, columns: str = "*") -> list[Move]:
        rows = [*map(list, self._db.stream(f"SELECT {columns} FROM journal WHERE {condition}", *values))]
        for column, decoder in _JSON.items():
            for row in rows:
                row[column] = decoder.decode(row[column])
        return msgspec.convert(rows, list[Move], strict=False)

    def by_id(self, ids: Iterable[int | None]) -> dict[int | None, Move]:
        return {move.id: move for move in self._moves(f"id IN {AMONG}", among(ids))}

    def still_wanted(self, ids: Iterable[int | None]) -> set[int]:
        query = f"SELECT id FROM journal WHERE id IN {AMONG} AND +step = 'wanted'"
        return {move for (move,) in self._db.stream(query, among(ids))}

    def wanted(self, limit: int, now: int, *, with_filings: bool) -> list[Move]:
        """Those that can be made now. Requests come first: someone is waiting for them."""
        return self._moves(
            f"""step = 'wanted' AND (? OR purpose != 'file') AND not_before NOT BETWEEN ? AND ?
            AND {_IS_NEXT} ORDER BY purpose IN ('file', 'sort', 'organize'), id LIMIT ?""",
            with_filings, now + 1, now + DAY, limit,
        )  # fmt: skip

    def next_try(self, now: int) -> int | None:
        """When the first of the moves that were put off is due."""
        due: int | None = self._db.value(
            f"SELECT min(not_before) FROM journal WHERE {OPEN} AND not_before > ?", now
        )
        return due

    def begun(self) -> list[Move]:
        """Those that may have changed the mailbox, and are not closed yet."""
        return self._moves("step IN ('begun', 'sent', 'refused', 'awaited')")

    def of_run(self, run: str) -> list[Move]:
        """Without their verdicts, which are most of their size."""
        return self._moves(
            "run = ? ORDER BY id", run, columns=", ".join(_COLUMNS).replace("verdict", "'null'")
        )

    def count_open(self, run: str | None = None) -> int:
        query = f"SELECT count(*) FROM journal WHERE {OPEN}"
        return int(self._db.value(f"{query} AND run = ?", run) if run else self._db.value(query))

    def count(self, run: str) -> int:
        return int(self._db.value("SELECT count(*) FROM journal WHERE run = ?", run))

    def has(self, copy: int) -> bool:
        return bool(self._db.value("SELECT 1 FROM journal WHERE copy = ? AND step != 'failed'", copy))

    def is_moving(self, copy: int) -> bool:
        return bool(self._db.value(f"SELECT 1 FROM journal WHERE copy = ? AND +{OPEN}", copy))

    def has_tried(self, copy: int, purpose: Purpose) -> bool:
        """Whether such a move is under way, or has failed within about a day."""
        query = "SELECT 1 FROM journal WHERE copy = ? AND purpose = ? AND run IS NULL AND step != 'done'"
        return bool(self._db.value(query, copy, purpose))

    def taken_back(self, run: str) -> set[int]:
        """Those of the run's moves whose way back has been taken."""
        undos = "SELECT id FROM runs WHERE undoes = ?"
        query = f"SELECT undoes FROM journal WHERE run IN ({undos}) AND step = 'done'"
        return {move for (move,) in self._db.stream(query, run)}

    def cancel(self, run: str, reason: str, *, target: str | None = None) -> None:
        """Withdraw those of its moves that have not begun, or just those to one folder."""
        self._db.run(
            """UPDATE journal SET step = 'failed', problem = ?
            WHERE run = ? AND step = 'wanted' AND target = coalesce(?, target)""",
            reason, run, target,
        )  # fmt: skip

    def give_way(self, copies: Sequence[int]) -> None:
        """A request overrides a filing that has not begun, and a move that a client has not made."""
        self._db.run(
            f"""UPDATE journal SET step = 'failed', problem = 'another move took its place'
            WHERE copy IN {AMONG}
            AND (+step = 'wanted' AND purpose = 'file' OR +step = 'awaited')""",
            among(copies),
        )

    def drop_filings(self, *, untried_only: bool = False) -> None:
        """Forget filings of new mail that have not begun, so that the mail is judged afresh."""
        statement = "DELETE FROM journal WHERE step = 'wanted' AND purpose = 'file' AND NOT (? AND tries)"
        self._db.run(statement, untried_only)

    def follow_rename(self, old: str, new: str) -> None:
        self._db.run(
            "UPDATE journal SET target = ? WHERE target = ? AND step IN ('wanted', 'done') AND NOT by_tag",
            new,
            old,
        )
        self._db.run(
            """UPDATE journal SET source = json_set(source, '$.folder', ?)
            WHERE json_extract(source, '$.folder') = ? AND step IN ('wanted', 'done')""",
            new, old,
        )  # fmt: skip

    def erase_stale(self, now: int) -> None:
        """A run's moves are kept as long as the run, so that it can be taken back."""
        self._db.run(
            """DELETE FROM journal WHERE step IN ('done', 'failed')
            AND (run IS NULL AND at < ? OR run IS NOT NULL AND run NOT IN (SELECT id FROM runs))""",
            now - DAY,
        )


def _row(move: Move) -> tuple[object, ...]:
    row = list(astuple(move))
    for column in _JSON:
        row[column] = msgspec.json.encode(row[column]).decode()
    return tuple(row)
