"""Runs: the moves of one command or click, which lapse and are taken back together."""

import secrets
from enum import StrEnum

import msgspec
from msgspec import Struct

from mailcubby.core.filing.verdict import Purpose
from mailcubby.core.organize.scheme import Scheme
from mailcubby.daemon.state.database import Database, among

LAPSED = "its command was stopped"


class Stage(StrEnum):
    NEW = "new"  # its folders are still to be made
    OPEN = "open"
    CLOSED = "closed"


class Run(Struct, frozen=True, array_like=True):
    """The fields are the ledger's columns, in order."""

    number: int
    id: str
    at: int
    purpose: Purpose
    stage: Stage
    is_attended: bool  # it lapses when its command dies
    folders: tuple[str, ...]  # that it makes; or, if it undoes a run, that it removes if they are empty
    undoes: str | None
    undone_by: str | None


def new_id() -> str:
    """Long enough to be unique across accounts too."""
    return secrets.token_hex(5)


class Runs:
    def __init__(self, database: Database) -> None:
        self._db = database

    def add(
        self,
        run: str,
        now: int,
        purpose: Purpose,
        *,
        is_attended: bool,
        folders: tuple[str, ...] = (),
        undoes: str | None = None,
        scheme: Scheme | None = None,
    ) -> None:
        stage = Stage.NEW if folders and not undoes else Stage.OPEN
        self._db.run(
            "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, NULL, ?)",
            run, now, purpose, stage, is_attended, among(folders), undoes, scheme and _encoded(scheme),
        )  # fmt: skip
        self._db.run("UPDATE runs SET undone_by = ?, scheme = NULL WHERE id = ?", run, undoes)

    def _runs(self, condition: str, *values: object) -> list[Run]:
        rows = self._db.rows(
            f"SELECT {', '.join(Run.__struct_fields__)} FROM runs WHERE {condition}", *values
        )
        return [msgspec.convert([*r[:6], msgspec.json.decode(r[6]), *r[7:]], Run, strict=False) for r in rows]

    def get(self, run: str) -> Run | None:
        return next(iter(self._runs("id = ?", run)), None)

    def open(self) -> list[Run]:
        return self._runs("stage != 'closed' ORDER BY number")

    def latest(self, limit: int) -> list[Run]:
        return self._runs("1 ORDER BY number DESC LIMIT ?", limit)

    def advance(self, run: Run, stage: Stage) -> None:
        self._db.run("UPDATE runs SET stage = ? WHERE id = ?", stage, run.id)

    def abandon(self, run: str) -> None:
        """It ends before its folders were made."""
        self._db.run("UPDATE runs SET stage = 'closed', folders = '[]', scheme = NULL WHERE id = ?", run)

    def schemes(self) -> list[Scheme]:
        """Of the runs that still stand, oldest first."""
        return list(self._schemes().values())

    def _schemes(self) -> dict[str, Scheme]:
        rows = self._db.rows("SELECT id, scheme FROM runs WHERE scheme IS NOT NULL ORDER BY number")
        return {run: msgspec.json.decode(scheme, type=Scheme) for run, scheme in rows}

    def follow_rename(self, old: str, new: str) -> None:
        for each in self._runs("? IN (SELECT value FROM json_each(folders))", old):
            folders = among(new if name == old else name for name in each.folders)
            self._db.run("UPDATE runs SET folders = ? WHERE id = ?", folders, each.id)
        for run, scheme in self._schemes().items():
            self._db.run("UPDATE runs SET scheme = ? WHERE id = ?", _encoded(scheme.renamed(old, new)), run)

    def erase_before(self, time: int) -> None:
        self._db.run("DELETE FROM runs WHERE at < ? AND stage = 'closed' AND scheme IS NULL", time)


def _encoded(scheme: Scheme) -> str:
    return msgspec.json.encode(scheme).decode()
