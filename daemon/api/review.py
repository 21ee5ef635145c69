"""The mail that lies in INBOX, with its likeliest folders: one by one, by sender or list, or waiting."""

import threading
import time
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from mailcubby.core.filing.copy import Copy
from mailcubby.core.filing.listing import FLAGGED
from mailcubby.core.filing.timing import backlog_wait, distrust
from mailcubby.core.filing.verdict import Verdict
from mailcubby.core.message.records import Envelope, Message
from mailcubby.core.needs.reasons import Need
from mailcubby.core.text import has_words
from mailcubby.daemon.api import backlog
from mailcubby.daemon.api.catalogue import Catalogue, text_of
from mailcubby.daemon.api.choices import CHOICES, WORTH_SHOWING, Choice, choices
from mailcubby.daemon.api.insights import filed_in
from mailcubby.daemon.api.learned import Learner, Version, version_of
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.cycle.decide import Decider
from mailcubby.daemon.state import figures
from mailcubby.daemon.state.ledger import Ledger

LIKELY = 0.5  # a guess that is right more often than not
SAMPLE = 5  # messages that stand for all of a sender's
_MOST_KNOWN = 5000


class Suggestion(Struct, frozen=True):
    copy: Copy
    envelope: Envelope
    verdict: Verdict
    choices: tuple[Choice, ...]
    caution: str | None = None  # why it is not to be filed in bulk, however sure the sorter is
    until: float | None = None  # when its wait ends, if that is known

    @property
    def is_flagged(self) -> bool:
        return bool(self.copy.flags & FLAGGED)

    @property
    def is_likely(self) -> bool:
        """Whether to propose its first choice when filing many at once."""
        verdict = self.verdict
        if not self.choices or self.is_flagged or self.caution:
            return False
        if verdict.folder or verdict.rule:
            return verdict.folder is not None
        return self.choices[0].folder == verdict.best and verdict.confidence >= LIKELY


class Batch(Struct, frozen=True, array_like=True):
    """The unflagged mail of one sender or list, as far as it was shown."""

    source: str  # the list's id, or else the sender's address
    words: str  # that were searched for
    last_copy: int  # mail that came later has a higher id
    count: int


class Group(Struct, frozen=True):
    batch: Batch
    sender: Envelope | None  # None for a list that several write to
    newest: Suggestion
    choices: tuple[Choice, ...]
    is_likely: bool  # every message in its sample is likely to belong in the first choice


class Page(Struct, frozen=True):
    """Part of a list. The last page stands in for any beyond it, as filing mail makes the list shorter."""

    start: int
    end: int
    count: int  # of the whole list

    @classmethod
    def of(cls, count: int, number: int, size: int) -> "Page":
        number = min(max(1, number), max(1, -(-count // size)))
        return cls((number - 1) * size, min(number * size, count), count)


class Review:
    """Only reads, and is safe to share between threads."""

    def __init__(self, operations: Operations, learner: Learner, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._operations, self._learner, self._lock = operations, learner, threading.Lock()
        self._targets: set[str] = set()
        self._known: dict[int, tuple[Version, Suggestion]] = {}

    def count_left(self, at_most: int = -1) -> int:
        with self._operations.ledger() as ledger:
            return figures.count_left(ledger, at_most)

    def count_waiting(self) -> int:
        with self._operations.ledger() as ledger:
            return figures.count_waiting(ledger)

    def messages(
        self, number: int, size: int, words: str = "", source: str | None = None
    ) -> tuple[Page, list[Suggestion]]:
        """A page of the mail that was never filed and did not come back, newest first."""
        with self._operations.ledger() as ledger, ledger.transaction(write=False):
            if words.strip() or source is not None:
                found = self._catalogue.find(ledger, words, source)
                page = Page.of(len(found), number, size)
                shown = found[page.start : page.end]
            else:
                page = Page.of(figures.count_left(ledger), number, size)
                shown = figures.newest_left(ledger, size, page.start)
            return page, list(self._suggested(ledger, shown).values())

    def groups(self, number: int, size: int, words: str = "") -> tuple[Page, list[Group]]:
        """A page of that mail's senders and lists, the largest first."""
        with self._operations.ledger() as ledger, ledger.transaction(write=False):
            sources = self._catalogue.by_source(ledger, words)
            page = Page.of(len(sources), number, size)
            shown = sorted(sources.items(), key=lambda item: -len(item[1]))[page.start : page.end]
            suggested = self._suggested(ledger, [copy for _, copies in shown for copy in _sample(copies)])
        return page, [
            _group(Batch(source, words, max(copies), len(copies)), [suggested[at] for at in _sample(copies)])
            for source, copies in shown
        ]

    def waiting(self, number: int, size: int, words: str = "") -> tuple[Page, list[Suggestion]]:
        """A page of the mail that is filed only once it has been read, newest first."""
        with self._operations.ledger() as ledger, ledger.transaction(write=False):
            page, targets = Page.of(figures.count_waiting(ledger), number, size), filed_in(ledger)
            limit = -1 if words else page.end + ledger.journal.count_open()
            mail = backlog.waiting(self._operations.account, ledger, limit)
            moving = figures.moving(ledger, (each.copy.id for each in mail))
        found = [_waiting(each, targets) for each in mail if each.copy.id not in moving]
        if words:
            found = [each for each in found if has_words(text_of(each.envelope), words)]
            page = Page.of(len(found), number, size)
        return page, found[page.start : page.end]

    def _suggested(self, ledger: Ledger, ids: Sequence[int]) -> dict[int, Suggestion]:
        """In that order.

        While the sorter lags behind the ledger, a copy keeps the suggestion that it last had. Or one whose
        move was just taken back would be judged by the lesson of that very move.
        """
        learned, targets, copies = self._learner.learned, filed_in(ledger), ledger.copies(ids)
        lags = learned.version != version_of(ledger)

        def is_known(copy: Copy) -> bool:
            version, known = self._known.get(copy.id, (None, None))
            is_same = known and (known.copy.fingerprint, known.copy.flags) == (copy.fingerprint, copy.flags)
            return bool(is_same) and (lags or version == learned.version)

        with self._lock:
            if targets != self._targets or len(self._known) > _MOST_KNOWN:
                self._targets, self._known = targets, {}
            if new := [copy for copy in copies.values() if not is_known(copy)]:
                mail, now = list(zip(new, ledger.content.of(new), strict=True)), int(time.time())
                verdicts = Decider(self._operations.account, ledger, learned.sorter).backlog(mail, now)
                for (copy, message), verdict in zip(mail, verdicts, strict=True):
                    why = verdict.wait or caution(copy, message, verdict.need, now)
                    suggestion = Suggestion(copy, message.envelope, verdict, choices(verdict, targets), why)
                    self._known[copy.id] = learned.version, suggestion
            return {id_: self._known[id_][1] for id_ in ids}


def caution(copy: Copy, message: Message, need: Need | None, now: int) -> str | None:
    """Why a message must not go with the others when many are filed at once, if it must not."""
    return distrust(message.features.traits) or backlog_wait(copy, need, "auto", now)


def _waiting(mail: backlog.Waiting, targets: set[str]) -> Suggestion:
    envelope, verdict = mail.decision.envelope, mail.decision.verdict
    return Suggestion(mail.copy, envelope, verdict, choices(verdict, targets), verdict.wait, mail.until)


def _sample(copies: list[int]) -> list[int]:
    """The newest, and others from all along."""
    return copies[:: -(-len(copies) // SAMPLE)]


def _group(batch: Batch, sample: Sequence[Suggestion]) -> Group:
    newest, shares = sample[0], defaultdict[str, float](float)
    for choice in (choice for each in sample for choice in each.choices):
        shares[choice.folder] += (1 if choice.confidence is None else choice.confidence) / len(sample)
    named = Counter(it.folder for each in sample for it in each.choices if it.confidence is None)
    offered = tuple(
        Choice(folder, None if named[folder] == len(sample) else share)
        for folder, share in sorted(shares.items(), key=lambda item: -item[1])[:CHOICES]
        if share >= WORTH_SHOWING
    )
    going = [each for each in sample if not each.caution]  # the others will be left out
    is_likely = bool(going and offered) and all(
        it.is_likely and it.choices[0].folder == offered[0].folder for it in going
    )
    has_one_sender = len({each.envelope.sender for each in sample}) == 1
    return Group(batch, newest.envelope if has_one_sender else None, newest, offered, is_likely)
