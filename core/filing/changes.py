"""What has changed in a folder since the last look, and which of INBOX's arrivals are really new."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from mailcubby.core.filing.copy import Copy, Standing
from mailcubby.core.filing.listing import DELETED, Key, Listing

_MOST_PASSAGES = 20  # a wider gap in a folder's UIDs is the server's way of numbering
_MOST_DOUBTED = 10  # among more arrivals than this, each is very likely new


class OldMail(Struct, frozen=True):
    """What is not new, among the messages in INBOX that the ledger has not recorded."""

    keys: frozenset[Key] = frozenset()
    before: int = 0  # also whatever was received before this time
    below: int = 0  # and any UID below this: a server that shows a window lets old mail come into view

    def holds(self, key: Key, received: int) -> bool:
        return key in self.keys or received < self.before or (isinstance(key, int) and key < self.below)


class Difference(Struct, frozen=True):
    missing: list[Key]
    reflagged: list[Key]
    arrived: list[Key]


def compare(known: Mapping[Key, int], listing: Listing) -> Difference:
    """Set the flags by key that the ledger holds against a listing of the same epoch.

    Mail marked deleted counts as gone: many clients move by copying and marking, and expunge days later.
    If the listing has only changes, `known` need hold only the keys that it names.
    """
    present = {key: flags for key, flags in listing.flags.items() if not flags & DELETED}
    missing = [key for key in known if key not in present]
    if listing.vanished is not None:
        spans = sorted(listing.vanished, key=lambda span: span.start)
        named = {*listing.flags, *listing.gone}
        missing = [key for key in missing if key in named or _is_within(int(key), spans)]
    elif listing.windowed and listing.flags:
        oldest_shown = min(map(int, listing.flags))
        missing = [key for key in missing if int(key) >= oldest_shown]
    reflagged = [key for key, flags in known.items() if present.get(key, flags) != flags]
    return Difference(missing, reflagged, [key for key in present if key not in known])


def _is_within(key: int, spans: Sequence[range]) -> bool:
    after = bisect_right(spans, key, key=lambda span: span.start)
    return after > 0 and key in spans[after - 1]


def beyond(listing: Listing) -> int:
    """One above its highest UID, or 0. UIDNEXT will not do: it may count mail that is not shown yet."""
    newest = max(listing.flags, default=None)
    return newest + 1 if isinstance(newest, int) else 0


def next_key(listing: Listing) -> int | None:
    """Mail can arrive between the opening of a folder and its listing."""
    return max(listing.next_key or 0, beyond(listing)) or None


def passages(earlier_next_key: int | None, listing: Listing) -> int:
    """How many messages have come to the folder and left it again since the last look."""
    if earlier_next_key is None or listing.next_key is None:
        return 0
    given_out = range(earlier_next_key, listing.next_key)
    present = sum(key in given_out and not flags & DELETED for key, flags in listing.flags.items())
    return count if (count := len(given_out) - present) <= _MOST_PASSAGES else 0


def brought_in(arrivals: Iterable[Copy], unseen: int, astray: int = 0) -> list[Copy]:
    """Those of INBOX's new-looking arrivals that are not simply new, if `unseen` messages passed by.

    A server's rule may put mail in a folder, and its owner drag it to INBOX, between two looks. All that
    shows is a gap in that folder's UIDs, and perhaps an arrival that is older than the one before it.
    `astray` known messages have left their folders meanwhile, and may be what passed by.
    """
    arrivals = list(arrivals)
    if unseen <= 0:
        return []
    latest, late = 0, []
    for copy in arrivals:
        if copy.received < latest:
            late.append(copy)
        latest = max(latest, copy.received)
    if late or len(arrivals) <= unseen - astray:
        return [replace(copy, standing=Standing.LEFT) for copy in late or arrivals]
    return [replace(copy, is_doubtful=True) for copy in arrivals if len(arrivals) <= _MOST_DOUBTED]
