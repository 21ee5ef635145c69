"""What the ledger knows of one copy of a message, and which lesson follows from that."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum

from msgspec import Struct
from msgspec.structs import asdict, replace

from mailcubby.core.filing.folders import Role, Terms
from mailcubby.core.filing.listing import SEEN, Key
from mailcubby.core.inbox import INBOX, STAY_DELAY
from mailcubby.core.needs.reasons import Need
from mailcubby.core.sorter.records import Strength
from mailcubby.core.times import WEEK, YEAR

CONFIRMED_AFTER = WEEK  # a filing that its owner has let stand for so long is taken to be right
CORRECTION_LASTS = YEAR  # after the message itself was deleted or archived


class Standing(StrEnum):
    """How a copy came to be where it is."""

    NEW = "new"  # in INBOX, not yet decided
    WAITING = "waiting"  # in INBOX until it has been read for a while
    LEFT = "left"  # in INBOX since before the first start, or by our decision
    COPIED = "copied"  # in INBOX, but it is or was elsewhere too
    RETURNED = "returned"  # back in INBOX, for good
    TAGGED = "tagged"  # in INBOX with our tag
    ARCHIVED = "archived"  # out of sight on a server where that means archived
    PLACED = "placed"  # found in a folder, or archived from INBOX
    MOVED = "moved"  # its owner was seen to move it to this folder
    CLEARED = "cleared"  # archived or thrown away from a folder, which says nothing about staying
    FILED = "filed"  # in a folder by us
    SORTED = "sorted"  # in a folder by us, but already read, so reading it confirms nothing
    ORGANIZED = "organized"  # in a folder by a proposal that its owner accepted
    SURPLUS = "surplus"  # someone else put it in the folder just as we filed its twin there
    INERT = "inert"  # our digest, a note, or forged mail: never learned, and never filed


BACKLOG = (Standing.NEW, Standing.WAITING, Standing.LEFT, Standing.TAGGED)  # in INBOX, and open to sorting
OUR_FILINGS = (Standing.FILED, Standing.SORTED, Standing.ORGANIZED)


class Presence(IntEnum):
    HERE = 0
    MISSING = 1  # has left its folder, and may yet turn up in another during this look
    GONE = 2  # turned up nowhere; remembered so that it is recognised if it comes back


class Place(Struct, frozen=True, gc=False):
    folder: str
    epoch: int
    key: Key


class Story(Struct, frozen=True, gc=False):
    """The fields of a copy that a move changes, and that taking the move back restores."""

    standing: Standing
    since: int
    cleared_from: str | None = None
    overruled: str | None = None


class Copy(Struct, frozen=True, array_like=True, gc=False):
    """One stored instance of a message. The fields are the ledger's columns, in order."""

    id: int
    fingerprint: bytes
    received: int  # as the mailbox gives it
    arrived: int  # when it really came: a migration changes `received`, but not this
    folder: str  # with epoch and key: where it is, or last was
    epoch: int
    key: Key
    flags: int
    standing: Standing
    since: int  # when it got that standing; for NEW, the earliest time to decide; for WAITING, when read
    presence: Presence = Presence.HERE
    has_content: bool = False  # whether the ledger holds its features
    cleared_from: str | None = None  # the folder that it taught until it was deleted or archived
    overruled: str | None = None  # the folder that we filed it in, if its owner has taken it out again
    slip_to: str | None = None  # where its owner last moved it from, in case she takes that back
    slip_standing: Standing | None = None  # and its standing there
    need: Need | None = None  # why it needed its owner when it came
    is_doubtful: bool = False  # it looks new, but its owner may have brought it from a folder
    lesson: str | None = None  # the folder that it teaches
    strength: Strength = Strength.PLAIN
    due: int | None = None  # when time alone will change its lesson

    @property
    def place(self) -> Place:
        return Place(self.folder, self.epoch, self.key)

    @property
    def is_here(self) -> bool:
        return self.presence is Presence.HERE

    @property
    def story(self) -> Story:
        return Story(self.standing, self.since, self.cleared_from, self.overruled)

    def with_story(self, story: Story) -> "Copy":
        return replace(self, **asdict(story), slip_to=None, slip_standing=None)

    def with_flags(self, flags: int, now: int) -> "Copy":
        is_just_read = self.standing is Standing.WAITING and flags & ~self.flags & SEEN
        return replace(self, flags=flags, since=now if is_just_read else self.since)


class _Teaching(Struct, frozen=True, gc=False):
    folder: str | None = None
    strength: Strength = Strength.PLAIN
    start: int = 0
    end: int | None = None


def assessed(copy: Copy, terms: Mapping[str, Terms], now: int) -> Copy:
    """`copy` with the lesson that it teaches now. Every lesson is decided here."""
    if copy.presence is Presence.MISSING:
        return copy
    teaching = _teaching(copy, terms)
    if now < teaching.start:
        return replace(copy, lesson=None, strength=Strength.PLAIN, due=teaching.start)
    if teaching.end is not None and now >= teaching.end:
        teaching = _Teaching()
    return replace(copy, lesson=teaching.folder, strength=teaching.strength, due=teaching.end)


def _teaching(copy: Copy, terms: Mapping[str, Terms]) -> _Teaching:
    if not copy.has_content:
        return _Teaching()
    if copy.cleared_from and (former := terms.get(copy.cleared_from)):
        strength = Strength.WISH if copy.overruled else Strength.PLAIN
        if former.keep_lessons or copy.overruled:
            end = None if former.keep_lessons else copy.since + CORRECTION_LASTS
            return _Teaching(_taught_by(copy.cleared_from, former), strength, end=end)
    if not (copy.is_here and copy.folder in terms):
        return _Teaching(INBOX if copy.standing is Standing.ARCHIVED else None)
    folder, is_read = _taught_by(copy.folder, terms[copy.folder]), copy.flags & SEEN
    if folder is None:
        return _Teaching()
    match copy.standing:
        case Standing.RETURNED if not copy.overruled and _is_ignored(copy.slip_to, terms):
            return _Teaching(folder)  # rescued from Junk, which says little of where it belongs
        case Standing.MOVED | Standing.RETURNED:
            return _Teaching(folder, Strength.WISH)
        case Standing.PLACED | Standing.ORGANIZED:
            return _Teaching(folder)
        case Standing.FILED if is_read:
            return _Teaching(folder)
        case Standing.FILED | Standing.SORTED:
            return _Teaching(folder, start=copy.since + CONFIRMED_AFTER)
        case Standing.LEFT | Standing.COPIED:
            strength = Strength.PLAIN if is_read else Strength.UNSORTED
            return _Teaching(folder, strength, start=copy.arrived + STAY_DELAY)
    return _Teaching()


def _taught_by(folder: str, terms: Terms) -> str | None:
    return folder if terms.role is Role.FILE else None if terms.role is Role.IGNORE else INBOX


def _is_ignored(folder: str | None, terms: Mapping[str, Terms]) -> bool:
    return folder is not None and folder in terms and terms[folder].role is Role.IGNORE
