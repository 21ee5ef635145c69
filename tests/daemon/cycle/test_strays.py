"""Mail is neither doubled nor swept away when someone else is at work on the account too."""

import time

import pytest

from mailcubby.core.filing.rules import Rule
from mailcubby.daemon.backends.imap.mailbox import ImapMailbox
from tests.support.owner import DELETED
from tests.support.samples import sample, samples
from tests.support.stepper import request_to_move

TO_BILLS = (Rule(sender="billing@*", file="Bills"),)


@pytest.fixture
def owner(request, new_owner):
    owner = new_owner(getattr(request, "param", "dovecot"))
    for name in ("Bills", "Junk"):
        owner.create_folder(name)
    return owner


def shown(owner, raw):
    return [
        name
        for name, held in owner.contents().items()
        for each in held
        if each.raw == raw and DELETED not in each.flags
    ]


@pytest.mark.parametrize("hide", [["MOVE"], ["MOVE", "UIDPLUS"]])
@pytest.mark.parametrize("overtaken_before", ["move", "_remove"])
def test_two_daemons_leave_one_copy(owner, proxy_for, stepper, tmp_path, monkeypatch, hide, overtaken_before):
    proxy_for(owner, hide=hide)
    laptop = stepper(owner, rules=TO_BILLS).step()
    owner.state_dir = tmp_path
    desktop = stepper(owner, rules=TO_BILLS).step()
    mail = [owner.deliver(raw) for raw in samples("bills", 3)]
    usual = getattr(ImapMailbox, overtaken_before)

    def overtaken(*arguments):
        monkeypatch.setattr(ImapMailbox, overtaken_before, usual)
        assert len(desktop.step().decisions()) == 3
        usual(*arguments)

    monkeypatch.setattr(ImapMailbox, overtaken_before, overtaken)
    for each in (laptop, desktop, laptop):
        each.settle()
    assert [shown(owner, raw) for raw in mail] == [["Bills"]] * 3


@pytest.mark.parametrize("hide", [["MOVE"], ["MOVE", "UIDPLUS"]])
def test_a_copy_that_another_daemon_makes_at_the_same_moment_is_removed(owner, proxy_for, stepper, hide):
    proxy = proxy_for(owner, hide=hide)
    daemon = stepper(owner, rules=TO_BILLS).step()
    mail = owner.deliver(sample("bills"))
    proxy.call("COPY", lambda: owner.copy(mail, "INBOX", "Bills"))
    assert daemon.settle().lessons() == {}
    assert shown(owner, mail) == ["Bills"]


@pytest.mark.parametrize("owner", ["dovecot", "maildir"], indirect=True)
@pytest.mark.parametrize("order", [("Bills", "INBOX"), ("INBOX", "Bills")])
@pytest.mark.parametrize("looks_between", [True, False])
def test_a_rule_that_delivers_twice_a_second_apart_doubles_nothing(owner, stepper, order, looks_between):
    daemon, mail = stepper(owner, rules=TO_BILLS).step(), sample("bills")
    owner.deliver(mail, order[0], received=time.time() - 1)
    if looks_between:
        daemon.step()
    owner.deliver(mail, order[1])
    daemon.step().skip(60)
    assert daemon.settle().lessons() == {"Bills": 1}
    assert owner.where(mail) == ["Bills", "INBOX"]
    assert [each.summary for each in daemon.decisions()] == ["stayed (a copy is already in Bills)"]


@pytest.mark.parametrize("owner", ["dovecot", "cyrus", "maildir"], indirect=True)
@pytest.mark.parametrize("folder", ["Bills", "Junk"])
def test_mail_dragged_to_inbox_before_it_was_ever_seen_stays(owner, stepper, folder):
    daemon = stepper(owner, rules=TO_BILLS).step()
    mail = owner.deliver(sample("bills"), folder)
    owner.move(mail, folder, "INBOX")
    daemon.step()
    new = owner.deliver(sample("bills"))
    daemon.step()
    assert (owner.where(mail), owner.where(new)) == (["INBOX"], ["Bills"])


def test_old_mail_that_comes_into_a_servers_window_is_not_new(owner, proxy_for, stepper):
    backlog = owner.fill("INBOX", samples("bills", 9), flags=[])
    proxy = proxy_for(owner)
    proxy.show_window(4)
    daemon = stepper(owner, rules=TO_BILLS).step()
    for raw in backlog[-3:]:
        owner.delete(raw, "INBOX")
    new = owner.deliver(sample("bills"))
    daemon.step()
    assert [each.raw for each in owner.messages("Bills")] == [new]


def test_no_request_puts_a_message_beside_its_copy(owner, stepper):
    daemon = stepper(owner, rules=TO_BILLS).step()
    filed, left = owner.deliver(sample("bills")), owner.deliver(sample("family"))
    daemon.step()
    late = request_to_move(daemon.operations, daemon.copy_of(left).id, "Bills")
    undo, _ = daemon.operations.to_undo(daemon.decisions())
    owner.copy(filed, "Bills", "INBOX")
    owner.copy(left, "INBOX", "Bills")
    report = daemon.carry_out([late, *undo])
    assert [each.problem for each in report.failed] == [
        "a copy is already in Bills",
        "a copy is already in INBOX",
    ]
    assert owner.where(filed) == owner.where(left) == ["Bills", "INBOX"]
    copy = daemon.copy_of(left).id
    assert daemon.operations.to_move([(copy, "Bills")]) == ([], {copy: "a copy is already in Bills"})


@pytest.mark.parametrize("step", ["reading.read_closely", "decide.need_of"])
def test_a_fault_that_one_message_brings_out_holds_up_no_other(owner, stepper, monkeypatch, step):
    from mailcubby.daemon import cycle

    daemon = stepper(owner, rules=TO_BILLS).step()
    module, name = step.split(".")
    usual = getattr(getattr(cycle, module), name)

    def faulty(message, *more):
        return 1 / 0 if "Poison" in repr(message) else usual(message, *more)

    monkeypatch.setattr(f"mailcubby.daemon.cycle.{step}", faulty)
    mail = [owner.deliver(sample("bills", subject=subject)) for subject in ("One", "Poison", "Two")]
    daemon.step()
    assert [owner.where(raw) for raw in mail] == [["Bills"], ["INBOX"], ["Bills"]]
