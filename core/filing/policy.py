"""Whether a move may be made. Every move passes through here, whoever asked for it."""

from collections.abc import Iterable, Mapping

from mailcubby.core.filing.copy import OUR_FILINGS, Copy
from mailcubby.core.filing.folders import STRANDED, Role
from mailcubby.core.filing.listing import ANSWERED, DELETED, FLAGGED, SEEN
from mailcubby.core.filing.tracking import is_one_delivery
from mailcubby.core.filing.verdict import Purpose
from mailcubby.core.filing.watched import Watched
from mailcubby.core.inbox import INBOX

TOUCHED = SEEN | ANSWERED  # new mail with either has been in its owner's hands


def objection(
    purpose: Purpose, copy: Copy, target: str, twins: Iterable[Copy], folders: Mapping[str, Watched]
) -> str | None:
    """Why `copy` must not go to `target`, if it must not. `twins` share its fingerprint."""
    if copy.flags & DELETED:
        return "already marked deleted"
    if purpose.is_filing and copy.flags & FLAGGED:
        return "already flagged"
    if purpose is Purpose.UNTAG:
        return None
    if reason := closed_to(purpose, target, folders):
        return reason
    is_leftover = _is_stranded(copy, folders)  # its twin elsewhere is the one that the server has
    for twin in twins:
        is_other = twin.id != copy.id and twin.is_here and not _is_stranded(twin, folders)
        if is_other and (is_leftover or _is_in_the_way(twin, purpose, copy, target)):
            return f"a copy is already in {twin.folder}"
    return None


def closed_to(purpose: Purpose, target: str, folders: Mapping[str, Watched]) -> str | None:
    """Why no mail may go there for that purpose. Only its owner sends mail to Trash, Junk or Archive."""
    folder = folders.get(target)
    if folder is None:
        return f"there is no folder {target}"
    if folder.use == STRANDED:
        return f"the sync no longer carries {target}"
    if purpose.is_filing and folder.terms.role is not Role.FILE:
        return f"mail is not filed in {target}"
    return None


def open_to(purpose: Purpose, folders: Mapping[str, Watched]) -> set[str]:
    return {name for name in folders if not closed_to(purpose, name, folders)}


def _is_stranded(copy: Copy, folders: Mapping[str, Watched]) -> bool:
    return copy.folder in folders and folders[copy.folder].use == STRANDED


def _is_in_the_way(twin: Copy, purpose: Purpose, copy: Copy, target: str) -> bool:
    if purpose.is_filing and twin.standing in OUR_FILINGS:
        return False  # it came through INBOX too, so the message was delivered twice
    if twin.folder == target:
        return True
    return purpose.is_filing and twin.folder != INBOX and is_one_delivery(twin.received, copy.received)
