"""A run's moves lapse with its command, and are taken back whole."""

import time

import pytest

from mailcubby.core.errors import MailcubbyError
from mailcubby.core.filing.rules import Rule
from mailcubby.core.times import DAY
from tests.support.owner import FLAGGED, READ
from tests.support.samples import sample, samples
from tests.support.stepper import teach

TO_BILLS = (Rule(sender="billing@*", file="Bills"),)


@pytest.fixture
def owner(request, new_owner):
    owner = new_owner(getattr(request, "param", "maildir"))
    teach(owner)
    owner.create_folder("Trash")
    owner.backlog = owner.fill("INBOX", samples("bills", 4), received=time.time() - 30 * DAY)
    return owner


@pytest.fixture
def daemon(owner, stepper):
    daemon = stepper(owner, rules=TO_BILLS).step()
    owner.stayed, owner.filed = owner.deliver(sample("knitting")), owner.deliver(sample("bills"))
    return daemon.step()


def state(owner, daemon):
    places = {name: sorted(each.raw for each in held) for name, held in owner.contents().items()}
    with daemon.operations.ledger() as ledger:
        lessons = sorted(map(repr, ledger.content.lessons(with_unsorted=True)))
        return places, lessons, daemon.decisions(), {each.id for each in ledger.backlog()}


def move(daemon, raw, source, target, **options):
    wish = daemon.copy_of(raw, source).id, target
    [request], _ = daemon.operations.to_move([wish], new_folders=options.get("new_folders", ()))
    return daemon.operations.submit([request], **options)


@pytest.mark.parametrize(
    ("owner", "action"), [("maildir", "move"), ("dovecot", "move"), ("dovecot", "tag")], indirect=["owner"]
)
def test_taking_back_a_sort_restores_mail_lessons_and_log(owner, daemon, action):
    daemon.configure(rules=TO_BILLS, action=action)
    before, contents = state(owner, daemon), owner.contents()
    report = daemon.carry_out(daemon.operations.to_sort()[0])
    assert len(report.done) == 4
    assert owner.contents() != contents
    assert len(daemon.take_back(report).done) == 4
    assert state(owner, daemon) == before
    assert {each.flags for each in owner.messages("INBOX")} == {frozenset([READ]), frozenset()}
    assert daemon.take_back(report).results == ()


def test_taking_back_a_sort_touches_nothing_else(owner, daemon):
    report = daemon.carry_out(daemon.operations.to_sort()[0])
    later = owner.deliver(sample("bills"))
    owner.move(owner.backlog[0], "Bills", "Work")
    daemon.step().take_back(report)
    assert [owner.where(raw) for raw in (later, *owner.backlog[:2])] == [["Bills"], ["Work"], ["INBOX"]]


def test_a_sort_can_be_taken_back_after_its_folder_was_renamed(owner, daemon):
    report = daemon.carry_out(daemon.operations.to_sort()[0])
    owner.rename_folder("Bills", "Money")
    assert len(daemon.step().decisions(folder="Money")) == 5
    assert len(daemon.take_back(report).done) == 4


@pytest.mark.parametrize("waits", [True, False])
def test_moves_are_taken_back_to_any_depth(owner, daemon, waits):
    before, runs = state(owner, daemon), []
    for step in [("stayed", "INBOX", "Work"), ("filed", "Bills", "INBOX"), ("stayed", "Work", "Trash")]:
        runs.append(move(daemon, getattr(owner, step[0]), *step[1:]))
        daemon.settle()
    assert owner.where(owner.stayed) == ["Trash"]
    for run in reversed(runs):
        daemon.operations.take_back(run)
        if waits:
            daemon.settle()
    assert state(owner, daemon.settle()) == before


def test_a_run_that_is_taken_back_before_it_began_does_nothing(owner, daemon):
    before = state(owner, daemon)
    daemon.operations.take_back(move(daemon, owner.stayed, "INBOX", "Hobby", new_folders=["Hobby"]))
    assert state(owner, daemon.settle()) == before


@pytest.mark.parametrize("is_used", [True, False])
def test_a_folder_that_a_run_made_goes_with_it_if_it_is_empty(owner, daemon, is_used):
    run = move(daemon, owner.stayed, "INBOX", "Hobby", new_folders=["Hobby"])
    assert daemon.settle().lessons()["Hobby"] == 1
    if is_used:
        owner.deliver(sample("knitting"), "Hobby")
    daemon.take_back(daemon.operations.report(run))
    assert ("Hobby" in owner.folders(), owner.where(owner.stayed)) == (is_used, ["INBOX"])


def test_a_look_moves_nothing_that_is_asked_for(owner, daemon):
    daemon.crash()
    before = owner.contents()
    daemon.operations.submit(daemon.operations.to_sort()[0])
    daemon.operations.refresh()
    assert owner.contents() == before


def test_the_requests_of_a_dead_command_lapse(owner, daemon):
    before = owner.contents()
    run = daemon.operations.submit(daemon.operations.to_sort()[0], attended=True)
    daemon.configure()  # drops the only reference to what holds the run's lock
    assert {each.problem for each in daemon.settle().operations.report(run).results} == {
        "its command was stopped"
    }
    assert owner.contents() == before


def test_a_report_tells_each_moves_fate(owner, daemon):
    requests, _ = daemon.operations.to_sort()
    owner.set_flags(owner.backlog[0], "INBOX", [FLAGGED])
    owner.delete(owner.backlog[1], "INBOX")
    report = daemon.carry_out(requests)
    assert sorted(str(each.problem) for each in report.results) == [
        "None",
        "None",
        "already flagged",
        "it has been moved since",
    ]
    with pytest.raises(MailcubbyError, match="itself an undo"):
        daemon.take_back(daemon.take_back(report))


def test_a_clients_move_is_only_looked_for_and_its_own_undo_teaches_nothing(owner, daemon):
    before = state(owner, daemon)
    move(daemon, owner.stayed, "INBOX", "Work", by_client=True)
    daemon.step()
    assert owner.where(owner.stayed) == ["INBOX"]
    owner.move(owner.stayed, "INBOX", "Work")
    assert daemon.step().decisions()[0].outcome == "moved"
    owner.move(owner.stayed, "Work", "INBOX")
    assert state(owner, daemon.step()) == before
