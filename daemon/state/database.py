"""The ledger's SQLite file: opening it in today's format, and setting a damaged one aside."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from mailcubby.core.errors import ConfigError, StateError
from mailcubby.daemon.files import private_directory
from mailcubby.daemon.state.locks import try_lock
from mailcubby.daemon.state.migrations import FORMAT, bring_up

AMONG = "(SELECT value FROM json_each(?))"  # takes what `among` gives

_ROWS_AT_ONCE = 50


class DamagedError(StateError):
    def __init__(self, path: Path, detail: object) -> None:
        super().__init__(
            f"The ledger {path} is damaged ({detail}). Your mail is not affected; "
            "the daemon sets it aside and learns again from your folders."
        )


def among(values: Iterable[object]) -> str:
    """Any number of values as one parameter, or as a JSON column."""
    return msgspec.json.encode(list(values)).decode()


def or_update(key: str, columns: Iterable[str]) -> str:
    """For `Database.insert`: a row whose key is taken replaces these columns."""
    return f"ON CONFLICT ({key}) DO UPDATE SET {', '.join(f'{each} = excluded.{each}' for each in columns)}"


class _Failures:
    """Turns SQLite's errors into ours. A generator's context manager costs as much as a small query."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if not isinstance(error, sqlite3.DatabaseError):
            return
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise DamagedError(self._path, error) from error
        raise StateError(
            f"Cannot use the ledger {self._path}: {error}. No mail is moved until it can be written; "
            "check free space and permissions."
        ) from error


class Database:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        """Without `create`, a ledger that does not exist yet reads as an empty one."""
        self.path, self._failures = path, _Failures(path)
        self.last_row = 0  # the id of the latest that `run` inserted
        self.is_stand_in = False  # a private copy, so whatever is written to it is lost
        if create:
            private_directory(path.parent)
            path.touch(mode=0o600)  # SQLite gives its side files the same mode
        self._sql = sqlite3.connect(path if path.exists() else ":memory:", timeout=30, isolation_level=None)
        self._inode = path.stat().st_ino if path.exists() else None
        try:
            self.run("PRAGMA secure_delete = ON")
            self.run("PRAGMA synchronous = FULL")  # a journalled move must outlast a power cut
            if self._format() != FORMAT:
                self._bring_up(has_lock=create)
            # Every batch of new mail touches pages all over the index of fingerprints.
            self.run("PRAGMA cache_size = -8000")  # KB
            self.run("PRAGMA wal_autocheckpoint = 4000")  # pages of 4 KB
            self.run("PRAGMA journal_size_limit = 20000000")
        except BaseException:
            self.close()
            raise

    def _format(self) -> int:
        [(found, tables)] = self.rows(
            "SELECT user_version, (SELECT count(*) FROM sqlite_master) FROM pragma_user_version"
        )
        if found > FORMAT:
            raise ConfigError(
                f"The ledger {self.path} was written by a newer mailcubby (format {found}; this one knows "
                f"{FORMAT}). Nothing was changed. Upgrade mailcubby."
            )
        if tables and found < 1:
            raise DamagedError(self.path, "it has no format number")
        return int(found)

    def _bring_up(self, *, has_lock: bool) -> None:
        """Only the lock's holder changes the format. Beside an older daemon, we read a private copy."""
        with ExitStack() as stack, self._failures:
            if not (
                has_lock or (self._format() and stack.enter_context(try_lock(self.path.with_name("lock"))))
            ):
                private = sqlite3.connect("", isolation_level=None)  # a temporary file with no name
                self._sql.backup(private)
                self._sql.close()
                self._sql, self.is_stand_in = private, True
            if (found := self._format()) != FORMAT:  # the last holder may just have done it
                bring_up(self._sql, found)

    def close(self) -> None:
        self._sql.close()

    def run(self, statement: str, *values: object) -> int:
        """Returns the number of rows changed."""
        with self._failures:
            cursor = self._sql.execute(statement, values)
        self.last_row = cursor.lastrowid or 0
        return cursor.rowcount

    def run_many(self, statement: str, rows: list[tuple[Any, ...]]) -> None:
        with self._failures:
            self._sql.executemany(statement, rows)

    def insert(self, table: str, rows: Iterable[Sequence[object]], on_conflict: str = "") -> None:
        """Many rows to a statement, which takes half as long as a statement for each."""
        rows = iter(rows)
        while some := list(islice(rows, _ROWS_AT_ONCE)):
            size = len(some) if len(some) == _ROWS_AT_ONCE else 1  # so that there are only two to prepare
            slots = ",".join([f"({','.join('?' * len(some[0]))})"] * size)
            values = [tuple(chain(*some[start : start + size])) for start in range(0, len(some), size)]
            self.run_many(f"INSERT INTO {table} VALUES {slots} {on_conflict}", values)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._failures:
            return self._sql.execute(query, values).fetchall()

    def stream(self, query: str, *values: object) -> Iterator[Any]:
        with self._failures:
            yield from self._sql.execute(query, values)

    def value(self, query: str, *values: object) -> Any:
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        self.run("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self.run("COMMIT")
        finally:
            self._sql.rollback()

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        """For what can be read again after a power cut: commits wait for the disk only with the next move."""
        self.run("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self.run("PRAGMA synchronous = FULL")

    def get(self, name: str) -> Any:
        return self.value("SELECT value FROM meta WHERE name = ?", name)

    def put(self, name: str, value: object) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    def last_id(self, table: str) -> int:
        return int(self.value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0)

    def empty_log(self) -> bool:
        """The write-ahead log keeps erased text until it is overwritten. False if a reader is in the way."""
        self.run("PRAGMA busy_timeout = 200")
        try:
            return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self.run("PRAGMA busy_timeout = 30000")

    def check_in_place(self) -> None:
        """SQLite would go on writing to a file that has been deleted."""
        if not (self.path.exists() and self.path.stat().st_ino == self._inode):
            raise StateError(f"The ledger {self.path} was removed or replaced; opening it afresh.")

    def check(self) -> None:
        if (finding := self.value("PRAGMA quick_check(1)")) != "ok":
            raise DamagedError(self.path, finding.splitlines()[-1])


def set_aside(path: Path) -> Path:
    """Keep a ledger that can no longer be used, under another name."""
    aside = path.with_name(f"{path.name}.{time.strftime('%Y%m%d-%H%M%S')}.old")
    for suffix in ("-wal", "-shm", ""):
        if (part := Path(f"{path}{suffix}")).exists():
            part.replace(f"{aside}{suffix}")
    return aside
