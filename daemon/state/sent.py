"""Whom the owner has written to, and which messages are hers."""

from collections.abc import Iterable, Mapping

import msgspec

from mailcubby.core.filing.listing import Key
from mailcubby.core.message.records import SentMail
from mailcubby.daemon.state.database import AMONG, Database, among

_RECIPIENTS = 30  # whoever is further down a circular is no correspondent

Versions = dict[str, tuple[int, str]]  # each Sent folder's epoch and version when it was last read


class Sent:
    def __init__(self, database: Database) -> None:
        self._db = database

    def versions(self) -> Versions:
        return msgspec.json.decode(self._db.get("sent") or b"{}", type=Versions)

    def save_versions(self, versions: Versions) -> None:
        self._db.put("sent", msgspec.json.encode(versions))
        self._db.run(f"DELETE FROM sent WHERE folder NOT IN {AMONG}", among(versions))

    def keys(self, folder: str) -> set[Key]:
        return {key for (key,) in self._db.stream("SELECT DISTINCT key FROM sent WHERE folder = ?", folder)}

    def add(self, folder: str, mail: Mapping[Key, SentMail]) -> None:
        rows = [
            (folder, key, recipient, each.sender, each.message_id)
            for key, each in mail.items()
            for recipient in each.recipients[:_RECIPIENTS] or [""]
        ]
        self._db.run_many("INSERT OR IGNORE INTO sent VALUES (?, ?, ?, ?, ?)", rows)

    def remove(self, folder: str, keys: Iterable[Key]) -> None:
        self._db.run_many("DELETE FROM sent WHERE folder = ? AND key = ?", [(folder, key) for key in keys])

    def has_message(self, message_id: str) -> bool:
        return bool(
            message_id and self._db.value("SELECT 1 FROM sent WHERE message_id = ? LIMIT 1", message_id)
        )

    def has_recipient(self, address: str) -> bool:
        return bool(address and self._db.value("SELECT 1 FROM sent WHERE recipient = ? LIMIT 1", address))

    def senders(self) -> frozenset[str]:
        return frozenset(
            sender for (sender,) in self._db.stream("SELECT DISTINCT sender FROM sent") if sender
        )
