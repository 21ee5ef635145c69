"""What the owner could do to have more of her mail filed, as `status` and the page tell her."""

import re
import time
from collections.abc import Iterator
from enum import StrEnum
from itertools import islice

from msgspec import Struct

from mailcubby.config.folders import terms_of
from mailcubby.config.schema import Account
from mailcubby.core.filing.folders import STRANDED, Folder, Role
from mailcubby.core.filing.verdict import Purpose, named
from mailcubby.core.inbox import INBOX
from mailcubby.core.text import counted
from mailcubby.core.times import DAY, WEEK
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.backends import is_synced
from mailcubby.daemon.state import figures, hints
from mailcubby.daemon.state.database import DamagedError
from mailcubby.daemon.state.decisions import Query
from mailcubby.daemon.state.ledger import Ledger

MOST_OF_A_KIND = 5
ENOUGH_DRAGS = 3
ENOUGH_CLEARED = 5
ENOUGH_UNSORTED = 25


class Topic(StrEnum):
    SYNC_COMMAND = "sync_command"
    STRANDED = "stranded"
    RULE_FOLDER = "rule_folder"
    YEAR_FOLDER = "year_folder"
    SENDER_BACKLOG = "sender_backlog"
    KEEP_LESSONS = "keep_lessons"
    ORGANIZE = "organize"


class Advice(Struct, frozen=True):
    kind: Topic
    text: str  # what is the matter
    remedy: str  # what to do about it by hand; a page may offer a button instead
    command: tuple[str, ...] = ()  # the arguments to `mailcubby` that end the remedy
    folder: str | None = None
    sender: str | None = None


def advice(operations: Operations) -> list[Advice]:
    """The most pressing first. It reads only what is on this machine."""
    account, now = operations.account, int(time.time())
    found = list(_sync(operations, now))
    try:
        with operations.ledger() as ledger, ledger.transaction(write=False):
            kinds = (
                _stranded(ledger),
                _rules(account, ledger),
                _years(ledger, now),
                _senders(ledger, now),
                _emptied(account, ledger, now),
                _unsorted(operations, ledger, now),
            )
            found += [each for kind in kinds for each in islice(kind, MOST_OF_A_KIND)]
    except DamagedError:
        pass  # `status` says so
    return found


def _sync(operations: Operations, now: int) -> Iterator[Advice]:
    account, once = operations.account, operations.paths.health().catch_up
    if not (account.sync_command or (once and once.at > now - WEEK)) and is_synced(account):
        yield Advice(
            Topic.SYNC_COMMAND,
            "A sync program carries this Maildir, so the daemon learns but files nothing: what you do on "
            "another device between a filing and the next sync would be lost.",
            "Add `sync_command: mbsync -a`, or your own, to the account. Or put `mailcubby run --once` "
            "between two syncs.",
        )


def _stranded(ledger: Ledger) -> Iterator[Advice]:
    for name, folder in ledger.folders().items():
        if folder.use == STRANDED:
            text = f"The sync no longer carries {name} to the server, so nothing is filed there."
            remedy = "Move out what you want to keep and delete the local folder, or mend the sync."
            yield Advice(Topic.STRANDED, text, remedy, folder=name)


def _rules(account: Account, ledger: Ledger) -> Iterator[Advice]:
    folders = ledger.folders()
    targets = {name for name, folder in folders.items() if folder.terms.role is Role.FILE}
    first_rules = {
        rule.file: rule for rule in reversed(account.rules) if rule.file and rule.file not in targets
    }
    for name, rule in reversed(first_rules.items() if folders else {}.items()):
        if named(name, list(targets)):
            continue
        if named(name, list(folders)):
            fault, remedy = "is not a folder that mail is filed in", "Give that folder the role `file`"
        else:
            fault, remedy = "is missing", "Create the folder in your mail program"
        text = f'The rule "{rule.title}" names {name}, which {fault}, so its mail stays in INBOX.'
        yield Advice(Topic.RULE_FOLDER, text, f"{remedy}, or change the rule.", folder=name)


def _years(ledger: Ledger, now: int) -> Iterator[Advice]:
    for name, count in hints.wanting_a_folder(ledger, now - 90 * DAY).items():
        if re.search(r"(19|20)\d\d", name):
            text = f"{counted(count, 'message')} stayed in INBOX because the folder {name} does not exist."
            remedy = "Create it in your mail program, and then run:"
            yield Advice(Topic.YEAR_FOLDER, text, remedy, ("sort", "--folder", name), folder=name)


def _senders(ledger: Ledger, now: int) -> Iterator[Advice]:
    for drags in hints.drags(ledger, now - 30 * DAY, ENOUGH_DRAGS):
        sender, folder = drags.sender, drags.folder
        if folder == INBOX or not sender or not (left := hints.count_left_from(ledger, sender)):
            continue
        # What a `sort` has left behind since, another would leave too.
        if not ledger.decisions.find(
            Query(sender=sender, purposes=(Purpose.SORT,), since=drags.last, limit=1)
        ):
            text = f"You moved {drags.count:,} messages from {sender} to {folder}; INBOX has {left:,} more."
            command = ("sort", "--sender", sender, "--folder", folder)
            yield Advice(Topic.SENDER_BACKLOG, text, "To file the rest:", command, folder, sender)


def _emptied(account: Account, ledger: Ledger, now: int) -> Iterator[Advice]:
    cleared = {name: n for name, n in hints.cleared(ledger, now - 90 * DAY).items() if n >= ENOUGH_CLEARED}
    folders, lessons = (ledger.folders(), ledger.content.lesson_counts()) if cleared else ({}, {})
    for name, count in sorted(cleared.items(), key=lambda item: -item[1]):
        is_target = name in folders and folders[name].terms.role is Role.FILE
        if (
            is_target
            and count >= lessons.get(name, 0)
            and not terms_of(account, Folder(name, "")).keep_lessons
        ):
            text = f"You keep emptying {name} ({count:,} messages lately), and its lessons go with the mail."
            remedy = "To keep them, set `keep_lessons: true` for it under `folders` in the config."
            yield Advice(Topic.KEEP_LESSONS, text, remedy, folder=name)


def _unsorted(operations: Operations, ledger: Ledger, now: int) -> Iterator[Advice]:
    week = figures.week(ledger, now)
    if week.filed + week.waiting > week.stayed or not ledger.backlog(1, ENOUGH_UNSORTED - 1):
        return
    if not week.stayed:  # no mail has come yet, so only her folders can tell
        lessons = ledger.content.lesson_counts()
        if sum(lessons.values()) > 2 * lessons.get(INBOX, 0) + ENOUGH_UNSORTED:
            return
    from mailcubby.daemon.api.organize import would_help  # only now is it worth its time

    if would_help(operations):
        text = "Little is being filed, and INBOX holds bulk mail that could have folders."
        yield Advice(Topic.ORGANIZE, text, "To see a proposal:", ("organize",))
