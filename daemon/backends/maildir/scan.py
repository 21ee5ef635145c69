"""Finds a folder's messages while other programs rename them, and tells what has changed since last time."""

import os
import re
import secrets
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import chain
from pathlib import Path

from msgspec import Struct

from mailcubby.core.filing.listing import DELETED, Key
from mailcubby.daemon.backends.maildir.files import as_text, flag_bits, parts_of, pulse

SCANS = 5

_END_OF_KEY = re.compile(r"[,:]|[;!]2,")


class _Part(Struct, frozen=True):
    """What new/ or cur/ held."""

    version: str
    keys: list[Key]
    names: list[str]


class Scan(Struct, frozen=True):
    names: dict[Key, str]  # each message's file, as "cur/NAME"
    version: str  # of the folder when the scan began
    cursor: str  # two scans share one only if they found the same
    parts: dict[str, _Part]

    def since(self, earlier: "Scan") -> tuple[dict[Key, str], list[Key]]:
        """The files that are new, renamed or marked deleted, and the keys that have gone."""
        names, differing = self.names, {key for key, _ in self.names.items() ^ earlier.names.items()}
        deleted = {key: name for key, name in names.items() if "T" in name and flag_bits(name) & DELETED}
        changed = {key: names[key] for key in differing if key in names}
        return deleted | changed, [key for key in differing if key not in names]


def scan(folder: Path, earlier: Scan | None = None) -> Scan:
    """A directory that has not changed since `earlier` is not read again.

    readdir may show neither name of a file that is renamed meanwhile. So a scan counts only if the folder
    was still; of a folder that never is, the answer is all that several scans saw.
    """
    first, parts = pulse(folder), earlier.parts if earlier else {}
    before, seen = first, dict[Key, str]()
    for _ in range(SCANS):
        parts = {part: _read(folder, part, parts.get(part)) for part in parts_of(folder)}
        names, after = _joined(folder, [*parts.values()]), pulse(folder)
        if after.times == before.times and (before.is_settled or names == seen):
            seen = names
            break
        before, seen = after, seen | names
    cursor = earlier.cursor if earlier and earlier.names == seen else secrets.token_hex(8)
    return Scan(seen, first.version, cursor, parts)


def _read(folder: Path, part: str, earlier: _Part | None) -> _Part:
    version = pulse(folder, [part]).version
    if earlier and earlier.version == version:
        return earlier
    with os.scandir(folder / part) as entries:
        found = [each.name for each in entries if each.is_file(follow_symlinks=False) and each.name[0] != "."]
    return _Part(version, [*map(_key, found)], [f"{part}/{file_name}" for file_name in found])


def _key(file_name: str) -> Key:
    key = file_name.partition(":")[0].partition(",")[0]
    is_plain = key.isascii() and key[-2:] not in (";2", "!2")
    return key if is_plain else as_text(_END_OF_KEY.split(file_name, 1)[0])


def _joined(folder: Path, parts: list[_Part]) -> dict[Key, str]:
    keys, files = [*chain(*(part.keys for part in parts))], [*chain(*(part.names for part in parts))]
    names = dict(zip(keys, files, strict=True))
    if len(names) == len(keys):
        return names
    counts, namesakes = Counter(keys), defaultdict[Key, list[str]](list)
    for key, name in zip(keys, files, strict=True):
        if counts[key] > 1:
            namesakes[key].append(name)
    for key, sharing in namesakes.items():
        # Two names of one file are one message, caught in mid-rename. Two files are two messages.
        by_inode = {}
        for name in sorted(sharing):
            with suppress(FileNotFoundError):
                by_inode[(folder / name).lstat().st_ino] = name
        if len(by_inode) > 1:
            del names[key]
        names |= {f"{key}/{inode}" if len(by_inode) > 1 else key: name for inode, name in by_inode.items()}
    return names
