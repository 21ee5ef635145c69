"""The demo's story. Each line is told only after it has been seen to be true."""

import math
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

from msgspec import Struct

from mailcubby.core.filing.verdict import Outcome, Verdict, percent
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.parse import read_features
from mailcubby.core.needs.reasons import Need
from mailcubby.core.sorter.records import Prediction
from mailcubby.daemon.api import organize
from mailcubby.daemon.state.decisions import Query
from mailcubby.demo.invented import Invented, Kind, Town
from mailcubby.demo.invented.sources import SENT
from mailcubby.demo.invented.wording import Letter
from mailcubby.demo.stage import Stage, now

AFTER_READING = "1s"
TRASH = "Trash"
_WEEKS = 12
_CODE = Letter("Your sign-in code", "Enter {code} to open your account. It works for ten minutes.")


class Scene(Struct, frozen=True):
    title: str


class Chart(Struct, frozen=True):
    counts: dict[str, int]  # by folder


class Arrival(Struct, frozen=True):
    mail: Invented
    verdict: Verdict


Line = Scene | Chart | Arrival | str


class Story:
    def __init__(self, stage: Stage, unsorted: Stage) -> None:
        """`stage` gets a tidy owner's mail, and `unsorted` the mail of one who has no folders."""
        self._stage, self._unsorted = stage, unsorted
        self._town = Town(1, ["en"], size=0.4, projects=["Website"])
        self._delivered: list[Invented] = []

    def __iter__(self) -> Iterator[Line]:
        scenes = (
            self._learn,
            self._file,
            self._wait,
            self._correct,
            self._forget,
            self._restart,
            self._organize,
        )
        for scene in scenes:
            yield from scene()

    def _learn(self) -> Iterator[Line]:
        stage = self._stage
        yield Scene("It learns from your folders")
        self._delivered = past = [each for each in _past(self._town, 200) if each.folder != INBOX]
        lessons = Counter(each.folder for each in past if each.folder != SENT)
        stage.fill([(each, each.folder) for each in past], TRASH)
        yield f"A local IMAP server holds {len(past)} made-up messages from the last {_WEEKS} weeks."
        stage.start_daemon()
        stage.expect("a lesson for each filed message", self._lessons() == lessons)
        folders = [copy.folder for copy in stage.find_all(past)]
        stage.expect("the first start to move nothing", folders == [each.folder for each in past])
        yield "The daemon starts and moves nothing. Each filed message is a lesson:"
        yield Chart(self._lessons())

    def _file(self) -> Iterator[Line]:
        yield Scene("It files new mail when it is sure, and leaves it unread")
        for kind in (Kind.BANK, Kind.SOCIAL):
            yield self._arrival(self._town.mailer(kind).write(now()))
        yield self._arrival(Town(5).busiest(Kind.STRANGER).write(now()))

    def _wait(self) -> Iterator[Line]:
        stage = self._stage
        yield Scene("Mail that needs you waits until you have read it")
        code = self._town.mailer(Kind.BANK).send(_CODE, now(), Need.CODE)
        yield self._arrival(code)
        stage.read(INBOX, stage.find(code).uid)
        yield "You read it. Yours would now wait 12 hours; this one waits a second."
        _decided(stage, code, Outcome.FILED)
        stage.expect(f"the code to be in {code.folder}", stage.find(code).folder == code.folder)
        yield f"Now it is in {code.folder}."

    def _correct(self) -> Iterator[Line]:
        stage, bank = self._stage, self._town.mailer(Kind.BANK)
        yield Scene("It takes a correction")
        notices = [bank.write(now()) for _ in range(20)]
        notice, sequel, *_ = (each for each in notices if "payment" in each.subject)
        yield self._arrival(notice)
        lessons = self._lessons()
        stage.drag(notice, "Work")
        stage.wait_for("one more lesson in Work", lambda: self._lessons()["Work"] > lessons["Work"])
        yield "That was for the office, so you drag it to Work."
        stage.deliver(sequel)
        self._delivered.append(sequel)
        _outcome(stage, sequel, INBOX)
        yield "It now takes care with this sender: the next payment stays in INBOX for you."

    def _forget(self) -> Iterator[Line]:
        stage, firm = self._stage, Town(6, ["en"]).mailer(Kind.TRAVEL)
        yield Scene("It forgets exactly")
        ticket, sequel = firm.write(now()), firm.write(now())
        lessons, before = self._lessons(), self._predict(sequel)
        stage.deliver(ticket, ticket.folder)
        self._delivered.append(ticket)
        stage.wait_for("one more lesson", lambda: self._lessons() != lessons)
        taught = self._predict(sequel)
        yield f"A first ticket from {ticket.sender.name} is saved in {ticket.folder}."
        yield f"Its guess for their next message: {_guess(before)} → {_guess(taught)}."

        stage.drag(ticket, TRASH)
        stage.wait_for("that lesson to be forgotten", lambda: self._lessons() == lessons)
        again = self._predict(sequel)
        is_same = again.best == before.best and math.isclose(
            again.confidence, before.confidence, abs_tol=1e-6
        )
        stage.expect("the same guess as before the lesson", is_same)
        yield f"You delete it. The guess is {_guess(again)} again, as if it had never been."

    def _restart(self) -> Iterator[Line]:
        stage = self._stage
        yield Scene("It picks up where it left off")
        lessons = self._lessons()
        stage.stop_daemon()
        stage.deliver(letter := self._town.busiest(Kind.NEWSLETTER).write(now()))
        stage.start_daemon()
        stage.expect("a start from the snapshot", "(from the snapshot)" in stage.log)
        stage.expect("the same lessons", self._lessons() == lessons)
        yield f"Mail comes while it is stopped. It restarts with the same {sum(lessons.values())} lessons."
        yield _outcome(stage, letter, letter.folder)
        found = stage.find_all([*self._delivered, letter])
        yield f"All {len(found)} messages are on the server, each exactly once."
        stage.stop_daemon()

    def _organize(self) -> Iterator[Line]:
        stage, operations = self._unsorted, self._unsorted.operations
        yield Scene("With no folders at all, `mailcubby organize` proposes some")
        past = _past(Town(2, ["en"], size=0.5, projects=["Website"]), 200)
        stage.fill([(each, SENT if each.folder == SENT else INBOX) for each in past])
        stage.start_daemon()
        proposal = organize.propose(operations)
        yield f"Another INBOX holds {proposal.total} messages. It proposes:"
        yield Chart(counts := {group.folder: group.count for group in proposal.groups})

        operations.finish(organize.accept(operations, proposal, attended=True))
        places = [copy.folder for copy in stage.find_all(past)]
        found = Counter(folder for folder in places if folder not in (INBOX, SENT))
        stage.expect("the mail to be where it was proposed", found == counts)
        personal = {folder for each, folder in zip(past, places, strict=True) if not each.is_bulk}
        stage.expect("personal mail to stay", personal <= {INBOX, SENT})
        yield f"You accept. {places.count(INBOX)} messages stay in INBOX, all the personal ones among them."
        yield "New mail follows, also from a sender never seen before:"
        stage.deliver(letter := Town(3, ["en"]).busiest(Kind.NEWSLETTER).write(now()))
        yield _outcome(stage, letter, letter.folder)

    def _arrival(self, mail: Invented) -> Arrival:
        self._stage.deliver(mail)
        self._delivered.append(mail)
        return _outcome(self._stage, mail, INBOX if mail.need else mail.folder)

    def _lessons(self) -> dict[str, int]:
        return self._stage.operations.status().lessons

    def _predict(self, mail: Invented) -> Prediction:
        operations = self._stage.operations
        with operations.ledger() as ledger:
            return operations.sorter(ledger).judge(read_features(mail.raw), int(mail.received.timestamp()))


def _past(town: Town, count: int) -> list[Invented]:
    end = now() - timedelta(hours=1)
    return list(town.mail(end - timedelta(weeks=_WEEKS), end, count))


def _outcome(stage: Stage, mail: Invented, folder: str) -> Arrival:
    """Wait for the daemon's decision, and check it on the server."""
    verdict, copy = _decided(stage, mail), stage.find(mail)
    is_right = (verdict.goes_now or INBOX, copy.folder, copy.is_read) == (folder, folder, False)
    stage.expect(f"“{mail.subject}” to be in {folder}, unread", is_right)
    stage.expect(f"“{mail.subject}” to wait only if it needs you", bool(verdict.wait) == bool(mail.need))
    return Arrival(mail, verdict)


def _decided(stage: Stage, mail: Invented, *outcomes: Outcome) -> Verdict:
    def look() -> Verdict | None:
        queries = [
            Query(copy=copy.id, outcomes=outcomes) for copy in stage.operations.locate(mail.message_id)
        ]
        return next((each.verdict for query in queries for each in stage.operations.decisions(query)), None)

    return stage.wait_for(f"a decision on “{mail.subject}”", look)


def _guess(prediction: Prediction) -> str:
    return f"{prediction.best} {percent(prediction.confidence)}"
