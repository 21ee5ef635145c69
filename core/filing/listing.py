"""What a back end reports about the messages in a folder."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

Key = int | str  # an IMAP UID, or the part of a Maildir file name that survives flag changes

# Flags are bits of a plain int: a listing holds one for each of up to a million messages.
SEEN, FLAGGED, DELETED, ANSWERED = 1, 2, 4, 8


class Listing(Struct, frozen=True):
    """A whole folder, or every change since a cursor. A back end raises rather than return a part."""

    epoch: int  # keys mean something only within one epoch (UIDVALIDITY)
    flags: Mapping[Key, int]  # oldest first; SEEN, FLAGGED and DELETED are reliable, ANSWERED need not be
    windowed: bool = False  # the server may be showing only the newest messages
    cursor: str = ""  # the `since` with which to ask for later changes
    # None if `flags` is the whole folder. Else `flags` is what is new or changed, and these UIDs have gone,
    # or never existed: a range may be billions long.
    vanished: Sequence[range] | None = None
    next_key: int | None = None  # UIDNEXT: whatever arrives later has at least this UID
    stranded: Sequence[Key] = ()  # in a folder that the sync has dropped, and never sent to the server
    gone: Sequence[Key] = ()  # beside `vanished`, where keys are no UIDs


class Download(Struct, frozen=True, gc=False):
    key: Key
    received: int  # Unix time; a move keeps it
    raw: bytes  # the start of the message, or just its identifying headers
    is_synced: bool = False  # written by a sync program, whose moves need not keep `received`
    was_moved: bool = False  # the back end can tell that it came from another folder, not by delivery
