"""Two things going wrong at once: a rename, a refusal or a kill in the middle of other work."""

import subprocess
import time

import pytest

from mailcubby.core.errors import MailcubbyError, OfflineError
from mailcubby.core.filing.rules import Rule
from mailcubby.core.times import DAY, HOUR, YEAR
from mailcubby.daemon.cycle.cycle import Cycle
from tests.support.mbsync import Mbsync
from tests.support.owner import DELETED, READ
from tests.support.proxy import ALWAYS
from tests.support.samples import sample, samples
from tests.support.stepper import request_to_move

RULES = (Rule(sender="billing@*", file="Bills"), Rule(sender="ann@*", file="Work"))


@pytest.fixture
def owner(new_owner):
    owner = new_owner("dovecot")
    for name in ("Bills", "Work", "Trash", "Sent"):
        owner.create_folder(name)
    owner.backlog = owner.fill("INBOX", samples("bills", 2), received=time.time() - 20 * DAY)
    return owner


@pytest.fixture
def proxy(owner, proxy_for):
    return proxy_for(owner)


@pytest.fixture
def daemon(owner, proxy, stepper):
    return stepper(owner, rules=RULES).step()


@pytest.fixture
def mbsync(owner, tmp_path):
    mbsync = Mbsync(owner, tmp_path)
    mbsync.run()
    return mbsync


@pytest.fixture
def synced(mbsync, stepper):
    return stepper(mbsync, rules=RULES, sync_command=mbsync.command).step()


def answer_to_her(owner):
    owner.deliver(
        sample("x", sender="me@example.org", headers={"Message-ID": "<q@example.org>"}), "Sent", [READ]
    )
    return owner.deliver(sample("y", sender="ann@corp.example", headers={"In-Reply-To": "<q@example.org>"}))


@pytest.mark.parametrize(("by_way_of", "outcome"), [("Trash", "filed"), ("Work", "waiting")])
def test_known_mail_that_passes_through_a_folder_does_not_strand_new_mail(owner, daemon, by_way_of, outcome):
    owner.move(owner.backlog[0], "INBOX", by_way_of)
    owner.delete(owner.backlog[0], by_way_of)
    owner.deliver(sample("bills"))
    assert [each.outcome for each in daemon.settle().decisions()] == [outcome]


def test_a_gap_in_a_folder_that_cannot_be_read_to_the_end_counts_once(owner, proxy, daemon):
    owner.fill("Work", samples("work", 9))
    strike = proxy.refuse("FETCH", matching=b"9 (UID INTERNALDATE", times=ALWAYS)
    daemon.step()
    owner.delete(owner.deliver(sample("work"), "Work"), "Work")
    daemon.step().skip(HOUR)
    new = owner.deliver(sample("bills"))
    daemon.step()
    assert strike.fired and owner.where(new) == ["Bills"]


@pytest.mark.parametrize("mishap", ["sort is cut", "look is cut", "look is refused"])
def test_a_sort_is_taken_back_after_a_rename_that_was_seen_late(owner, proxy, daemon, mishap):
    run = daemon.operations.submit(daemon.operations.to_sort()[0])
    if mishap == "sort is cut":
        proxy.cut("MOVE", after=True)
        with pytest.raises(OfflineError):
            daemon.step()
    else:
        daemon.settle()
        (proxy.cut if mishap == "look is cut" else proxy.refuse)(("EXAMINE", "SELECT"), matching=b"Money")
    owner.rename_folder("Bills", "Money")
    assert len(daemon.settle().decisions(folder="Money")) == 2
    daemon.take_back(daemon.operations.report(run))
    assert [owner.where(raw) for raw in owner.backlog] == [["INBOX"]] * 2


def test_a_tag_is_taken_off_after_its_folder_was_renamed(owner, daemon):
    daemon.configure(rules=RULES, action="tag")
    report = daemon.carry_out(daemon.operations.to_sort()[0])
    owner.rename_folder("Bills", "Money")
    assert len(daemon.settle().take_back(report).done) == 2
    assert {each.flags for each in owner.messages("INBOX")} == {frozenset([READ])}


def test_one_message_that_cannot_be_moved_does_not_hold_up_its_batch(owner, proxy, daemon):
    mail = [owner.deliver(raw) for raw in samples("bills", 4)]
    proxy.refuse("MOVE", "[SERVERBUG] Internal error", matching=b"MOVE 3", times=ALWAYS)
    for _ in range(4):
        daemon.step().skip(60)
    assert [owner.where(raw) for raw in mail] == [["INBOX"], *[["Bills"]] * 3]


def test_a_server_that_refuses_every_move_is_not_asked_for_each_message(owner, proxy, daemon):
    owner.server.load("INBOX", samples("bills", 100), flags="", user=owner.user)
    strike = proxy.refuse("MOVE", times=ALWAYS)
    for _ in range(4):
        daemon.step().skip(60)
    assert 4 < strike.fired < 40


def test_waiting_mail_that_is_undeleted_and_cannot_be_downloaded_does_no_damage(owner, proxy, daemon):
    mail = owner.deliver(sample("bills"), flags=[READ])
    daemon.step()
    owner.set_flags(mail, "INBOX", [READ, DELETED])
    daemon.step().skip(2 * DAY)
    daemon.step()
    owner.set_flags(mail, "INBOX", [READ])
    proxy.refuse("FETCH", matching=b"BODY.PEEK[]<0")
    assert len(daemon.step().decisions()) == 1


def test_waiting_mail_that_is_moved_read_and_taken_back_waits_from_then(owner, daemon):
    daemon.configure(rules=RULES, when="read")
    mail = owner.deliver(sample("bills"))
    daemon.step().skip(DAY)
    report = daemon.carry_out([request_to_move(daemon.operations, daemon.copy_of(mail).id, "Work")])
    owner.set_flags(mail, "Work", [READ])
    daemon.step().take_back(report)
    assert owner.where(mail) == ["INBOX"]


def test_a_new_leave_rule_holds_for_a_filing_that_was_put_off(owner, proxy, daemon):
    mail = owner.deliver(sample("bills"))
    proxy.refuse("MOVE")
    daemon.step().configure(rules=(Rule(sender="billing@*", leave=True),))
    daemon.settle()
    assert owner.where(mail) == ["INBOX"]


def test_an_answer_waits_though_sent_cannot_be_read_just_then(owner, proxy, daemon):
    answer = answer_to_her(owner)
    proxy.refuse("EXAMINE", matching=b"Sent")
    daemon.settle()
    assert owner.where(answer) == ["INBOX"]


def test_an_answer_is_judged_after_the_sync_that_brings_sent(owner, mbsync, synced):
    answer = answer_to_her(owner)
    subprocess.run(["mbsync", "mail:INBOX"], check=True)
    assert synced.settle().decisions()[0].verdict.need == "reply"
    assert mbsync.where(answer) == ["INBOX"]


def test_an_undo_out_of_a_folder_that_was_renamed_on_the_server_doubles_nothing(owner, mbsync, synced):
    report = synced.carry_out(synced.operations.to_sort()[0])
    owner.rename_folder("Bills", "Money")
    mbsync.run()
    synced.settle().take_back(report)
    mbsync.run()
    assert [len(mbsync.where(raw)) for raw in owner.backlog] == [1, 1]


def test_the_sync_after_a_filing_is_still_owed_after_a_kill(owner, mbsync, synced, monkeypatch):
    mail = owner.deliver(sample("bills"))
    mbsync.run()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Cycle, "_sync_after", lambda self: 1 / 0)
        synced.step()
    synced.crash()
    synced.settle()
    assert mbsync.where(mail) == ["Bills"]


def test_old_unread_mail_that_a_sync_brings_late_is_not_new(owner, mbsync, synced):
    old = owner.deliver(sample("bills"), received=time.time() - YEAR)
    mbsync.run()
    synced.settle()
    assert mbsync.where(old) == ["INBOX"]


def test_a_synced_maildir_without_a_sync_command_is_not_sorted(mbsync, stepper):
    operations = stepper(mbsync, rules=RULES).step().operations
    with pytest.raises(MailcubbyError, match="Add `sync_command`"):
        operations.submit(operations.to_sort()[0])


def test_mail_whose_uid_is_given_out_before_it_is_shown_is_new(owner, proxy, daemon):
    proxy.rewrite(rb"UIDNEXT 3", b"UIDNEXT 4")
    daemon.step()
    proxy.heal()
    mail = owner.deliver(sample("bills"))
    daemon.step()
    assert owner.where(mail) == ["Bills"]
