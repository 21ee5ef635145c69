"""Times, mail and decisions as the page words them."""

import re
import time

from markupsafe import Markup

from mailcubby.core.filing.folders import Role
from mailcubby.core.filing.verdict import SURE, Decision, Outcome, Purpose, Verdict, percent
from mailcubby.core.organize.proposal import Group, Proposal, Share
from mailcubby.core.text import printable
from mailcubby.core.times import DAY, HOUR
from mailcubby.daemon.api.insights import FolderFacts
from mailcubby.daemon.api.phrases import wait_end

_MINUTE = 60
_QUOTED = 60  # characters of a subject


def ago(unix_time: int) -> str:
    age = time.time() - unix_time
    if -_MINUTE < age < _MINUTE:
        return "just now"
    if 0 < age < HOUR:
        return f"{age // _MINUTE:.0f} min ago"
    if 0 < age < DAY:
        return f"{age // HOUR:.0f} h ago"
    then = _local(unix_time)
    year = "" if then.tm_year == time.localtime().tm_year else f" {then.tm_year}"
    return f"{then.tm_mday} {time.strftime('%b', then)}{year}"


def moment(unix_time: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", _local(unix_time))


def prose(message: str) -> Markup:
    """One of our own messages, with its `commands` set as code.

    >>> prose("Run `a <b>`.")
    Markup('Run <code>a &lt;b&gt;</code>.')
    """
    parts = re.split("`([^`]+)`", printable(message))
    return Markup().join(Markup("<code>%s</code>") % part if n % 2 else part for n, part in enumerate(parts))


def quoted(subject: str | None) -> str:
    if not subject:
        return "a message" if subject is None else "a message with no subject"
    return f"“{subject[:_QUOTED]}{'…' * (len(subject) > _QUOTED)}”"


def waits(verdict: Verdict, until: float | None, after_reading: float) -> str:
    return f"Waiting: {verdict.wait}. It goes to {verdict.folder} {wait_end(until, after_reading)}."


def grounds(decision: Decision) -> str:
    """Why, in a few words."""
    verdict = decision.verdict
    if decision.outcome is Outcome.WAITING and verdict.wait:
        return verdict.wait
    sure = f"{percent(verdict.confidence)} sure" if verdict.reason == SURE else verdict.reason
    return f"{sure}, by sort" if decision.purpose is Purpose.SORT else sure


def treatment(folder: FolderFacts) -> str:
    """What is unusual about how a folder is treated."""
    role = {Role.INBOX: "teaches “stay”", Role.LEAVE: "teaches “stay”", Role.IGNORE: "ignored"}.get(
        folder.role
    )
    when = {"arrival": "filed on arrival", "read": "filed once read"}.get(folder.when)
    return " · ".join(filter(None, (role or when, "keeps its lessons" * folder.keeps_lessons)))


def read_share(mail: Group | Share) -> str:
    return f"{max(1, 100 * mail.read // mail.count)}% read" if mail.read else "never read"


def staying(proposal: Proposal) -> str:
    left = proposal.staying
    counts = {
        "personal": left.personal,
        "flagged": left.flagged,
        "that may need you": left.needed,
        "that you chose to leave": left.declined + proposal.dropped.count,
        "with no fitting folder": left.other,
    }
    parts = [f"{count:,} {why}" for why, count in counts.items() if count]
    return f"Staying in INBOX: {', '.join(parts)}." if parts else "Nothing else is in INBOX."


def _local(unix_time: int) -> time.struct_time:
    return time.localtime(min(max(unix_time, 0), 1 << 37))  # a file can claim any time
