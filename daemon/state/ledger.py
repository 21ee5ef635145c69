"""The ledger: the folders, and where each copy is. Its other parts are its attributes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import msgspec
from msgspec.structs import astuple

from mailcubby.core.filing.changes import OldMail
from mailcubby.core.filing.copy import Copy
from mailcubby.core.filing.folders import Role, Terms
from mailcubby.core.filing.listing import FLAGGED, SEEN, Key
from mailcubby.core.filing.watched import Watched
from mailcubby.core.message.records import READER, Message
from mailcubby.daemon.state.content import Content
from mailcubby.daemon.state.database import AMONG, DamagedError, Database, among, or_update
from mailcubby.daemon.state.decisions import KEPT_FOR, Decisions
from mailcubby.daemon.state.journal import OPEN, Journal
from mailcubby.daemon.state.runs import Runs
from mailcubby.daemon.state.sent import Sent

# As the indexes spell them.
IN_BACKLOG = "presence = 0 AND has_content AND standing IN ('new', 'waiting', 'left', 'tagged')"
IS_WAITING = "standing = 'waiting' AND presence = 0"
IS_STILL = f"NOT EXISTS (SELECT 1 FROM journal WHERE copy = copies.id AND +{OPEN})"

_OR_UPDATE = or_update("id", Copy.__struct_fields__[2:])
_AT_ONCE = 500  # fingerprints in one query


class Ledger:
    def __init__(self, path: Path, *, create: bool = False) -> None:
        """Only the holder of the account's lock may pass `create`."""
        self.database = self._db = Database(path, create=create)
        self.transaction = self._db.transaction
        self.content = Content(self._db)
        self.journal = Journal(self._db)
        self.runs = Runs(self._db)
        self.decisions = Decisions(self._db)
        self.sent = Sent(self._db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._db.close()

    # Folders

    def folders(self) -> dict[str, Watched]:
        return {
            name: Watched(Terms(Role(role), bool(keeps)), *rest)
            for name, role, keeps, *rest in self._db.rows("SELECT * FROM folders")
        }

    def save_folder(self, name: str, folder: Watched) -> None:
        values = (name, folder.terms.role, folder.terms.keep_lessons, *astuple(folder)[1:])
        self._db.run("INSERT OR REPLACE INTO folders VALUES (?, ?, ?, ?, ?, ?, ?, ?)", *values)

    def look_again(self, name: str) -> None:
        """Have it listed at the next look, whatever its version."""
        self._db.run("UPDATE folders SET version = '?' WHERE name = ? AND version != ''", name)

    def drop_folder(self, name: str) -> None:
        self._db.run("DELETE FROM folders WHERE name = ?", name)
        self.mark_all_missing(name)

    def follow_rename(self, old: str, new: str) -> None:
        """Whatever names the folder, but for its copies' places and lessons, which a look sees to."""
        self._db.run("UPDATE copies SET cleared_from = ?, due = 0 WHERE cleared_from = ?", new, old)
        self._db.run("UPDATE copies SET overruled = ? WHERE overruled = ? AND strength = 2", new, old)
        for part in (self.journal, self.runs, self.decisions):
            part.follow_rename(old, new)

    def start_over(self) -> None:
        """Trust no key, as at a first start. Mail that is still there will be recognised by its headers."""
        self._db.run("UPDATE folders SET epoch = NULL, version = '', cursor = '', next_key = NULL")
        self.sent.save_versions({})

    def old_mail(self) -> OldMail:
        return msgspec.json.decode(self._db.get("old mail") or b"{}", type=OldMail)

    def save_old_mail(self, old: OldMail) -> None:
        self._db.put("old mail", msgspec.json.encode(old))

    # Copies

    def _copies(self, condition: str, *values: object) -> list[Copy]:
        rows = self._db.rows(f"SELECT * FROM copies WHERE {condition}", *values)
        try:
            return msgspec.convert(rows, list[Copy], strict=False)
        except msgspec.ValidationError as error:
            raise DamagedError(self._db.path, error) from error

    def copy(self, copy_id: int) -> Copy | None:
        return next(iter(self._copies("id = ?", copy_id)), None)

    def copies(self, ids: Iterable[int]) -> dict[int, Copy]:
        return {copy.id: copy for copy in self._copies(f"id IN {AMONG}", among(ids))}

    def message(self, copy: Copy) -> Message:
        return self.content.of([copy])[0]

    def at(self, folder: str, epoch: int, keys: Iterable[Key]) -> list[Copy]:
        return self._copies(
            f"presence = 0 AND folder = ? AND epoch = ? AND key IN {AMONG}", folder, epoch, among(keys)
        )

    def flags(self, folder: str) -> dict[Key, int]:
        return dict(
            self._db.stream("SELECT key, flags FROM copies WHERE presence = 0 AND folder = ?", folder)
        )

    def flags_within(self, folder: str, epoch: int, spans: Iterable[range]) -> dict[Key, int]:
        query = "SELECT key, flags FROM copies WHERE presence = 0 AND folder = ? AND epoch = ?"
        return {
            key: flags
            for span in spans
            for key, flags in self._db.rows(
                f"{query} AND key >= ? AND key < ?", folder, epoch, span.start, span.stop
            )
        }

    def twins(self, fingerprints: Sequence[bytes]) -> defaultdict[bytes, list[Copy]]:
        found, distinct = defaultdict[bytes, list[Copy]](list), list(set(fingerprints))
        for start in range(0, len(distinct), _AT_ONCE):
            some = distinct[start : start + _AT_ONCE]
            for copy in self._copies(f"fingerprint IN ({','.join('?' * len(some))})", *some):
                found[copy.fingerprint].append(copy)
        return found

    def with_message_id(self, message_id: str) -> list[Copy]:
        return self._copies(
            "has_content AND id IN (SELECT copy FROM content WHERE message_id = ?)", message_id
        )

    def governed_by(self, folder: str) -> list[Copy]:
        """Copies whose lesson depends on the folder's terms."""
        here = self._copies("presence = 0 AND folder = ?1 AND cleared_from IS NOT ?1", folder)
        return here + self._copies("cleared_from = ?", folder)

    def missing(self, limit: int) -> list[Copy]:
        return self._copies("presence != 0 AND presence = 1 LIMIT ?", limit)

    def has_absent_mail(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM copies WHERE presence != 0 LIMIT 1"))

    def without_content(self, folder: str) -> list[Copy]:
        """Copies that came from an ignored folder, or back after their features were erased."""
        return self._copies("presence = 0 AND folder = ? AND NOT has_content AND standing != 'inert'", folder)

    def outdated(self, limit: int, *, inbox_only: bool = False) -> list[Copy]:
        """Copies to read again, newest first, and INBOX's before any other."""
        ids = """SELECT copy FROM content CROSS JOIN copies ON id = copy
            WHERE reader = ? AND presence = 0 AND has_content ORDER BY copy DESC LIMIT ?"""
        for reader in range(1 if inbox_only else READER):
            if found := self._copies(f"id IN ({ids})", reader, limit):
                return found
        return []

    def outdated_undecided(self) -> list[Copy]:
        """New and waiting mail that must be read again before a rule can be tried on it."""
        ids = """SELECT copy FROM content CROSS JOIN copies ON id = copy
            WHERE reader = 0 AND presence = 0 AND standing IN ('new', 'waiting')"""
        return self._copies(f"id IN ({ids})")

    def ripe(self, now: int) -> list[Copy]:
        return self._copies("due <= ? AND presence != 1 LIMIT 10000", now)

    def surplus(self) -> list[Copy]:
        return self._copies("standing = 'surplus' AND presence = 0")

    def undecided(self, limit: int, *, first_time_only: bool) -> list[Copy]:
        """New mail, earliest first, with no move under way."""
        return self._copies(
            f"""standing = 'new' AND presence = 0 AND has_content AND {IS_STILL}
            {"AND NOT EXISTS (SELECT 1 FROM decisions WHERE copy = copies.id)" * first_time_only}
            ORDER BY since LIMIT ?""",
            limit,
        )

    def waiting(self, limit: int = -1) -> list[Copy]:
        return self._copies(f"{IS_WAITING} ORDER BY +arrived DESC LIMIT ?", limit)

    def done_waiting(self, limit: int, read_before: float) -> list[Copy]:
        """Waiting mail that is flagged, or was read before that time."""
        condition = f"has_content AND flags > 0 AND (flags & {FLAGGED} OR flags & {SEEN} AND since <= ?)"
        return self._copies(f"{IS_WAITING} AND {condition} AND {IS_STILL} LIMIT ?", read_before, limit)

    def first_read_waiting(self) -> Copy | None:
        condition = f"{IS_WAITING} AND has_content AND flags & {SEEN} AND {IS_STILL} ORDER BY since LIMIT 1"
        return next(iter(self._copies(condition)), None)

    def backlog(self, limit: int = -1, offset: int = 0) -> list[Copy]:
        """Mail in INBOX that was never filed and did not come back, newest first."""
        return self._copies(f"{IN_BACKLOG} ORDER BY arrived DESC, id DESC LIMIT ? OFFSET ?", limit, offset)

    def latest_arrival(self) -> int:
        return int(self._db.value("SELECT max(received) FROM copies") or 0)

    def newest_id(self) -> int:
        return self._db.last_id("copies")

    def save(self, copies: Iterable[Copy]) -> None:
        self._db.insert("copies", [astuple(copy) for copy in copies], _OR_UPDATE)

    def mark_missing(self, folder: str, epoch: int, keys: Iterable[Key]) -> None:
        place = f"folder = ? AND epoch = ? AND key IN {AMONG}"
        self._db.run(
            f"UPDATE copies SET presence = 1 WHERE presence = 0 AND {place}", folder, epoch, among(keys)
        )

    def mark_all_missing(self, folder: str) -> None:
        self._db.run("UPDATE copies SET presence = 1 WHERE presence = 0 AND folder = ?", folder)

    def merge(self, old: Copy, into: Copy) -> None:
        """Two records have turned out to be one copy."""
        self._db.run("DELETE FROM copies WHERE id = ?", old.id)
        self.content.hand_over(old.id, into.id)
        for table in ("journal", "decisions"):
            self._db.run(f"UPDATE {table} SET copy = ? WHERE copy = ?", into.id, old.id)

    # Tidying

    def turn_back(self, now: int) -> None:
        """The clock was fast, and has been set right: nothing happened later than now."""
        self._db.run("UPDATE copies SET since = min(since, ?), due = 0 WHERE has_content OR since > ?1", now)
        for table, column in (
            ("decisions", "at"),
            ("decisions", "corrected_at"),
            ("journal", "at"),
            ("runs", "at"),
        ):
            self._db.run(f"UPDATE {table} SET {column} = ?1 WHERE {column} > ?1", now)
        self._db.run("UPDATE meta SET value = min(value, ?) WHERE name = 'digest'", now)

    def erase_stale(self, now: int) -> None:
        """Erase what deleted mail said, so that only its fingerprint remains, and the oldest of the log."""
        self._db.run(
            f"""UPDATE copies SET has_content = 0 WHERE has_content AND lesson IS NULL AND due IS NULL
            AND (presence = 2 OR folder IN (SELECT name FROM folders WHERE role = 'ignore'))
            AND id NOT IN (SELECT copy FROM changes) AND {IS_STILL}"""
        )
        self._db.run(
            """DELETE FROM content WHERE copy NOT IN (SELECT id FROM copies WHERE has_content)
            AND copy NOT IN (SELECT copy FROM changes)"""
        )
        self.runs.erase_before(now - KEPT_FOR)
        self.decisions.erase_before(now - KEPT_FOR)
        self.journal.erase_stale(now)
