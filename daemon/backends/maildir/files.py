"""The files of one Maildir folder: what their names mean, when they change, and how to write them."""

import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct, field

from mailcubby.core.filing.listing import ANSWERED, DELETED, FLAGGED, SEEN, Key

PARTS = ("new", "cur")  # the way mail travels, so that a scan in this order cannot be overtaken
SIGNATURE = ".mailcubby"  # in the name of each file that we have moved or written

# "cur/" unique ",U=7,S=1234" ":2," letters. Where a colon is not allowed, programs use ";" or "!".
_NAME = re.compile(r"(new|cur)/(\d*)(.*?)(,.*?)??(?:([:;!]2,)(.*))?", re.DOTALL)
_WRITTEN = re.compile(r"(?:new|cur)/(\d*)")
_BITS = {"S": SEEN, "F": FLAGGED, "T": DELETED, "R": ANSWERED}
_YEAR_1990, _DAY = 631_152_000, 86_400


class Pulse(Struct, frozen=True):
    """The state of new/ and cur/, which change whenever a message is added, removed or renamed."""

    times: tuple[tuple[int, int, int], ...]  # inode, mtime and ctime
    taken: int = field(default_factory=time.time_ns)

    @property
    def tick(self) -> float:
        """The longest time, in seconds, within which two changes may get the same timestamp."""
        return 0.025 if any(ctime % 10**9 for _, _, ctime in self.times) else 2.1

    @property
    def is_settled(self) -> bool:
        """Whether any later change is sure to alter the times."""
        return all(abs(self.taken - ctime) / 1e9 > self.tick for _, _, ctime in self.times)

    @property
    def version(self) -> str:
        text = " ".join(f"{number:x}" for part in self.times for number in part)
        return text if self.is_settled else f"{text} @{self.taken}"


def pulse(folder: Path, parts: Sequence[str] = ()) -> Pulse:
    now = time.time_ns()
    stats = [(folder / part).stat() for part in parts or parts_of(folder)]
    return Pulse(tuple((stat.st_ino, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats), now)


def epoch(folder: Path) -> int:
    """Tells a folder from a later one of the same name, as after a rename. It fits an SQLite integer."""
    return (folder / "cur").stat().st_ino % 2**63


def parts_of(folder: Path) -> tuple[str, ...]:
    """Archives and version control drop an empty new/."""
    return PARTS if os.path.lexists(folder / "new") else ("cur",)


def as_text(file_name: str) -> str:
    """The name with any bytes that are not UTF-8 spelled out, so that it can be stored and shown."""
    return file_name if file_name.isascii() else os.fsencode(file_name).decode(errors="backslashreplace")


class Name(Struct, frozen=True):
    """A message's file name, taken apart."""

    part: str  # "new" or "cur"
    written: str  # the leading digits: by convention, the Unix time at which the name was made
    unique: str
    fields: str  # ",S=1234,U=7"
    marker: str  # ":2,", or "" for mail that has never had flags
    letters: str  # capitals are flags; small letters are Dovecot's keywords

    @classmethod
    def parse(cls, name: str) -> "Name":
        found = _NAME.fullmatch(name)
        assert found, name
        return cls(*found.groups(""))

    def __str__(self) -> str:
        return f"{self.part}/{self.written}{self.unique}{self.fields}{self.marker}{self.letters}"

    def with_letters(self, letters: str) -> "Name":
        letters = "".join(sorted(set(letters)))
        return Name("cur", self.written, self.unique, self.fields, self.marker or ":2,", letters)

    def elsewhere(self, letters: str) -> "Name":
        """The name for another folder: unlike any other, so that a plain rename cannot overwrite.

        mbsync's and offlineimap's UIDs belong to the old folder, and would clash with the new one's.
        """
        fields = re.sub(r",(U|FMD5)=[^,]*", "", self.fields)
        return Name(self.part, self.written or "0", _unique(), fields, self.marker, letters)


def received(name: str, mtime: float) -> int:
    """The file's mtime, as for Dovecot, unless the name shows that a careless copy has reset it."""
    written = int(found[1] or 0) if (found := _WRITTEN.match(name)) else 0
    return written if _YEAR_1990 < written < mtime - _DAY else int(mtime)


def new_name() -> Name:
    return Name("new", str(int(time.time())), _unique(), "", "", "")


def _unique() -> str:
    return f".R{secrets.token_hex(12)}{SIGNATURE}"


def flag_bits(name: str) -> int:
    """Quicker than Name.parse, for listings."""
    head, marker, letters = name.rpartition("2,")
    return _bits(letters) if marker and head[-1] in ":;!" else 0


@lru_cache(maxsize=256)
def _bits(letters: str) -> int:
    return sum(bit for letter, bit in _BITS.items() if letter in letters)


def oldest_first(keys: Iterable[Key]) -> Sequence[Key]:
    """By the time that leads the name, which had nine digits until September 2001."""
    return sorted(sorted(map(str, keys)), key=lambda key: len(key) - len(key.lstrip("0123456789")))


def write_file(path: Path, content: BinaryIO, drafts: Path, mtime_ns: int | None = None) -> None:
    """Make `path` appear whole and durably, open to just those who may use its directory."""
    draft, directory = drafts / _unique().lstrip("."), path.parent.stat()
    try:
        draft.touch(directory.st_mode & 0o666, exist_ok=False)
        with draft.open("wb") as file:
            shutil.copyfileobj(content, file)
            file.flush()
            with suppress(PermissionError):
                os.chown(draft, directory.st_uid, directory.st_gid)
            if mtime_ns is not None:
                os.utime(draft, ns=(mtime_ns, mtime_ns))
            os.fsync(file.fileno())
        draft.rename(path)
    finally:
        draft.unlink(missing_ok=True)
    sync(path.parent)


def sync(directory: Path) -> None:
    """A rename survives a power cut only once its directory is on disk."""
    handle = os.open(directory, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)
