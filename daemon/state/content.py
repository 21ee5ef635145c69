"""What each copy says, and the lessons that follow from the copies."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct, msgpack
from msgspec.structs import astuple

from mailcubby.core.filing.copy import Copy
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.features import Features, pack, unpack
from mailcubby.core.message.records import READER, Details, Envelope, Message
from mailcubby.core.needs.reasons import Need
from mailcubby.core.sorter.records import Lesson, Strength
from mailcubby.daemon.state.database import AMONG, DamagedError, Database, among, or_update

_OF_DOMAIN = "substr(sender, instr(sender, '@') + 1) = ?"  # as its index spells it

_COLUMNS = ("sender", "sender_name", "subject", "list_id", "message_id", "features", "reader", "details")
_OR_UPDATE = or_update("copy", _COLUMNS)
_LESSONS = "SELECT features, lesson, arrived, strength FROM copies JOIN content ON copy = id"
_DETAILS, _NO_DETAILS = msgpack.Decoder(Details), Details()
_SEARCHED = 3000  # of a sender's messages, for those that are filed
_STRENGTHS = tuple(Strength)


class Change(Struct, frozen=True, gc=False):
    lesson: Lesson
    is_learned: bool  # or forgotten


class Content:
    def __init__(self, database: Database) -> None:
        self._db = database

    def save(self, messages: Iterable[tuple[int, Message]]) -> None:
        rows = [
            (copy, *astuple(each.envelope), pack(each.features), READER, _packed(each.details))
            for copy, each in messages
        ]
        self._db.insert("content", rows, _OR_UPDATE)

    def of(self, copies: Sequence[Copy]) -> list[Message]:
        """Each of them must have content."""
        query = f"SELECT * FROM content WHERE copy IN {AMONG}"
        rows = {row[0]: row for row in self._db.stream(query, among(copy.id for copy in copies))}
        try:
            return [
                Message(
                    copy.fingerprint,
                    Envelope(*row[1:6]),
                    unpack(row[6]),
                    _DETAILS.decode(row[8]) if row[8] else _NO_DETAILS,
                )
                for copy in copies
                for row in [rows[copy.id]]
            ]
        except (KeyError, ValueError) as error:
            raise DamagedError(self._db.path, f"a message's record is missing or broken: {error}") from error

    def envelopes(self, copies: Iterable[int]) -> dict[int, Envelope]:
        """Of those whose content has not been erased."""
        query = f"SELECT copy, {', '.join(_COLUMNS[:5])} FROM content"
        rows = self._db.stream(f"{query} WHERE copy IN {AMONG}", among(copies))
        return {copy: Envelope(*fields) for copy, *fields in rows}

    def hand_over(self, old: int, new: int) -> None:
        columns = ", ".join(_COLUMNS)
        self._db.run(
            f"INSERT OR IGNORE INTO content SELECT ?, {columns} FROM content WHERE copy = ?", new, old
        )

    def outdate_backlog(self) -> None:
        """Have INBOX's mail read again."""
        query = "SELECT id FROM copies WHERE presence = 0 AND folder = ?"
        self._db.run(f"UPDATE content SET reader = 0 WHERE copy IN ({query})", INBOX)

    def accept_as_read(self, copies: Iterable[int]) -> None:
        """They cannot be read again, so what is held will have to do."""
        statement = f"UPDATE content SET reader = ? WHERE copy IN {AMONG}"
        self._db.run(statement, READER, among(copies))

    # A sender's past

    def filed_from(self, sender: str, limit: int) -> list[Features]:
        """The sender's latest mail that teaches a folder, without what needed its owner by its own words."""
        return self._filed("sender = ?", sender, limit)

    def filed_from_domain(self, domain: str, limit: int) -> list[Features]:
        return self._filed(_OF_DOMAIN, domain, limit)

    def _filed(self, condition: str, value: str, limit: int) -> list[Features]:
        newest = f"SELECT copy FROM content WHERE {condition} ORDER BY copy DESC LIMIT {_SEARCHED}"
        latest = f"""SELECT copy FROM ({newest}) CROSS JOIN copies ON id = copy
            WHERE lesson != '{INBOX}' AND coalesce(need, '{Need.UNUSUAL}') = '{Need.UNUSUAL}'
            ORDER BY arrived DESC LIMIT ?"""
        rows = self._db.stream(f"SELECT features FROM content WHERE copy IN ({latest})", value, limit)
        return [self._unpacked(features) for (features,) in rows]

    def has_filed_mail(self) -> bool:
        return bool(self._db.value("SELECT 1 FROM copies WHERE lesson < ?1 OR lesson > ?1 LIMIT 1", INBOX))

    def wishes_for(self, sender: str) -> set[str]:
        """Where the owner has herself put this sender's mail."""
        query = f"""SELECT DISTINCT lesson FROM content CROSS JOIN copies ON id = copy
            WHERE sender = ? AND strength = {Strength.WISH:d} AND lesson IS NOT NULL"""
        return {lesson for (lesson,) in self._db.stream(query, sender)}

    def senders_wished(self, folder: str) -> set[str]:
        """Whose mail the owner has herself put there."""
        query = (
            f"SELECT DISTINCT sender FROM copies JOIN content ON copy = id WHERE strength = {Strength.WISH:d}"
        )
        return {sender for (sender,) in self._db.stream(f"{query} AND lesson = ?", folder)}

    # Lessons

    def lesson_counts(self) -> dict[str, int]:
        """Without mail that merely lies unsorted."""
        query = (
            "SELECT lesson, count(*) FROM copies WHERE lesson IS NOT NULL AND strength > 0 GROUP BY lesson"
        )
        return dict(self._db.rows(query))

    def lessons(self, *, with_unsorted: bool = False) -> Iterator[Lesson]:
        query = f"{_LESSONS} WHERE +lesson IS NOT NULL AND (? OR strength > 0)"
        for features, folder, arrived, strength in self._db.stream(query, with_unsorted):
            yield Lesson(self._unpacked(features), folder, arrived, _STRENGTHS[strength])

    def last_filed(self) -> int:
        """When the newest message that teaches a folder arrived, or 0."""
        query = "SELECT max(arrived) FROM copies WHERE lesson != ? AND strength > 0"
        return int(self._db.value(query, INBOX) or 0)

    def latest_features(self, folder: str, limit: int) -> list[Features]:
        latest = "SELECT id FROM copies WHERE lesson = ? AND strength > 0 ORDER BY id DESC LIMIT ?"
        rows = self._db.stream(f"SELECT features FROM content WHERE copy IN ({latest})", folder, limit)
        return [self._unpacked(features) for (features,) in rows]

    def revisions(self) -> range:
        """The revisions from which `changes` can bring a model up to date; the last is the present one."""
        return range(self._db.get("oldest revision") or 0, self._db.last_id("changes") + 1)

    def changes(self, after: int, through: int) -> Iterator[Change]:
        query = """SELECT coalesce(changes.features, content.features), lesson, arrived, strength, is_learned
            FROM changes JOIN content USING (copy) WHERE revision > ? AND revision <= ? ORDER BY revision"""
        for features, folder, arrived, strength, is_learned in self._db.stream(query, after, through):
            yield Change(Lesson(self._unpacked(features), folder, arrived, _STRENGTHS[strength]), is_learned)

    def drop_changes(self, through: int) -> None:
        self._db.run("DELETE FROM changes WHERE revision <= ?", through)
        self._db.put("oldest revision", through)

    def _unpacked(self, features: bytes) -> Features:
        try:
            return unpack(features)
        except ValueError as error:
            raise DamagedError(self._db.path, error) from error


def _packed(details: Details) -> bytes | None:
    return None if details == _NO_DETAILS else msgpack.encode(details)
