"""Gathers what the pure plan needs to say where a message goes, and when."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from msgspec.structs import replace

from mailcubby.config.folders import min_confidence, when_of
from mailcubby.config.schema import Account
from mailcubby.core.filing import timing
from mailcubby.core.filing.copy import Copy
from mailcubby.core.filing.policy import open_to
from mailcubby.core.filing.rules import When, first_match
from mailcubby.core.filing.verdict import Purpose, Verdict, decide
from mailcubby.core.message.features import Features
from mailcubby.core.message.records import Message
from mailcubby.core.needs.need import LATEST, Habit, Need, Ties, need_of
from mailcubby.core.organize.scheme import Ruling, Scheme
from mailcubby.core.sorter.records import Prediction
from mailcubby.daemon.cores import in_parts
from mailcubby.daemon.state.ledger import Ledger

if TYPE_CHECKING:
    from mailcubby.core.sorter.sorter import Sorter

Mail = Sequence[tuple[Copy, Message]]


class Needs:
    """Whether messages need their owner. It remembers each sender's habit, so make one for each batch."""

    def __init__(self, account: Account, ledger: Ledger) -> None:
        self._ledger = ledger
        login = [account.imap.username.lower()] if account.imap and "@" in account.imap.username else []
        self._own_addresses = ledger.sent.senders().union(login)
        self._habit, self._is_correspondent = cache(self._habit_of), cache(ledger.sent.has_recipient)
        self._has_filed_mail = ledger.content.has_filed_mail()
        self._of_domain = cache(self._habit_of_domain)

    def of(self, message: Message) -> Need | None:
        return need_of(message, self._habit(message.features.sender), self.ties(message.features))

    def ties(self, features: Features) -> Ties:
        return Ties(
            answers_owner=any(map(self._ledger.sent.has_message, features.references[-1:])),
            is_correspondent=self._is_correspondent(features.sender)
            or self._is_correspondent(features.relay),
            own_addresses=self._own_addresses,
        )

    def _habit_of(self, sender: str) -> Habit:
        if not self._has_filed_mail:
            return Habit.of(())
        filed = self._ledger.content.filed_from(sender, LATEST)
        return Habit.of(filed) if filed else self._of_domain(sender.partition("@")[2] or sender)

    def _habit_of_domain(self, domain: str) -> Habit:
        filed, parent = self._ledger.content.filed_from_domain(domain, LATEST), domain.partition(".")[2]
        return (
            self._of_domain(parent) if not filed and "." in parent and len(domain) < 254 else Habit.of(filed)
        )


class Decider:
    """Like `Needs`, it is for one batch."""

    def __init__(self, account: Account, ledger: Ledger, sorter: "Sorter") -> None:
        self._account, self._sorter = account, sorter
        self._folders = folders = ledger.folders()
        self._thresholds = {name: min_confidence(account, name) for name in open_to(Purpose.FILE, folders)}
        self._scheme = Scheme.joined(schemes) if (schemes := ledger.runs.schemes()) else None
        self._wishes = cache(ledger.content.wishes_for)
        self.needs = Needs(account, ledger)

    def incoming(self, message: Message, now: int) -> Verdict:
        """For a message that is not in the mailbox, as if it came now, unread."""
        verdict, when = self._where(message, self._sorter.judge(message.features, now))
        return _waiting(verdict, timing.new_mail_wait(0, verdict.need, when))

    def new(self, mail: Mail) -> list[Verdict]:
        """With their evidence."""
        verdicts, answers = [], self._sorter.judge_explained(_pairs(mail))
        for (copy, message), (prediction, evidence) in zip(mail, answers, strict=True):
            verdict, when = self._where(message, prediction)
            wait = timing.new_mail_wait(copy.flags, verdict.need, when, is_doubtful=copy.is_doubtful)
            verdicts.append(replace(_waiting(verdict, wait), evidence=evidence))
        return verdicts

    def backlog(self, mail: Mail, now: int) -> list[Verdict]:
        """For mail that has lain in INBOX."""
        predictions = self._sorter.judge_many(_pairs(mail), backlog=True)
        return [
            self._lying(*each, prediction, now) for each, prediction in zip(mail, predictions, strict=True)
        ]

    def going(self, mail: Mail, now: int) -> list[tuple[Copy, Message, Verdict]]:
        """That part of such mail which would be filed now, with its evidence."""
        self._sorter.prepare(backlog=True)
        answers = chain(*in_parts(self._explained_if_bound, mail, 192))
        return [
            (*each, replace(verdict, evidence=evidence))
            for each, (prediction, evidence) in zip(mail, answers, strict=True)
            if (evidence or not prediction.best) and (verdict := self._lying(*each, prediction, now)).goes_now
        ]

    def _explained_if_bound(self, mail: Mail) -> list[tuple[Prediction, tuple[str, ...]]]:
        """A guess that leads to no folder gets no evidence. It may run in another process: use no ledger."""

        def is_bound(position: int, prediction: Prediction) -> bool:
            rule = first_match(self._account.rules, mail[position][1])
            return bool(self._scheme or decide(prediction, rule, self._thresholds).folder)

        return self._sorter.judge_explained(_pairs(mail), backlog=True, wanted=is_bound)

    def _lying(self, copy: Copy, message: Message, prediction: Prediction, now: int) -> Verdict:
        verdict, when = self._where(message, prediction, copy.need)
        return _waiting(verdict, timing.backlog_wait(copy, verdict.need, when, now))

    def _where(
        self, message: Message, prediction: Prediction, need: Need | None = None
    ) -> tuple[Verdict, When]:
        rule, need = first_match(self._account.rules, message), need or self.needs.of(message)
        verdict = decide(prediction, rule, self._thresholds, self._agreed(message, need))
        distrust = timing.distrust(message.features.traits)
        # A rule about a header, or a Junk folder that is filed in, may be meant for just such mail.
        is_meant = verdict.folder and ((rule and rule.header) or self._folders[verdict.folder].use == "junk")
        if distrust and not is_meant:
            verdict = verdict.staying(distrust)
        when = (rule and rule.when) or when_of(self._account, verdict.folder or "")
        return replace(verdict, need=need), when

    def _agreed(self, message: Message, need: Need | None) -> Ruling | None:
        """What she has since done with the sender's mail outweighs what she agreed to."""
        ruling = self._scheme.ruling(message, need) if self._scheme else None
        return ruling if ruling and self._wishes(message.features.sender) <= {ruling.folder} else None


def _pairs(mail: Mail) -> list[tuple[Features, int]]:
    return [(message.features, copy.arrived) for copy, message in mail]


def _waiting(verdict: Verdict, wait: str | None) -> Verdict:
    return replace(verdict, wait=wait) if wait and verdict.folder else verdict
