"""A move is broken at every command, on servers with MOVE, with UIDPLUS alone, and with neither."""

import itertools
import time

import pytest

from mailcubby.core.errors import OfflineError
from mailcubby.core.filing.rules import Rule
from mailcubby.core.times import DAY
from tests.support.owner import DELETED, DRAFT, FLAGGED, READ, Stored
from tests.support.proxy import ALWAYS
from tests.support.samples import sample
from tests.support.stepper import carried_out

HIDDEN = {"move": (), "uidplus": ("MOVE",), "neither": ("MOVE", "UIDPLUS")}
TO_BILLS = (Rule(sender="billing@*", file="Bills"),)


@pytest.fixture(params=HIDDEN)
def hidden(request):
    return HIDDEN[request.param]


@pytest.fixture
def set_up(new_owner, proxy_for, stepper):
    def make(hide, kind="dovecot"):
        owner = new_owner(kind)
        owner.create_folder("Bills")
        proxy = proxy_for(owner, hide=hide)
        return owner, proxy, stepper(owner, rules=TO_BILLS).step()

    return make


def copies(owner, raw):
    """Where the owner sees it. Without UIDPLUS an original stays behind, marked deleted."""
    return [
        (folder, each)
        for folder, held in owner.contents().items()
        for each in held
        if each.raw == raw and DELETED not in each.flags
    ]


@pytest.mark.parametrize("kind", ["dovecot", "cyrus"])
@pytest.mark.parametrize("fault", ["cut before", "cut after", "refuse"])
def test_a_filing_broken_at_any_command_leaves_one_message(set_up, hidden, kind, fault):
    owner, proxy, daemon = set_up(hidden, kind)
    bystander = owner.deliver(sample("news"), flags=[DELETED])
    for nth in itertools.count(1):
        received = int(time.time()) - 100
        mail = owner.deliver(sample("bills"), flags=[DRAFT], received=received)
        strike = (
            proxy.refuse(nth=nth) if fault == "refuse" else proxy.cut(nth=nth, after=fault == "cut after")
        )
        try:
            daemon.step()
        except OfflineError:
            daemon.crash()
        proxy.heal()
        daemon.settle().step()
        [(folder, stored)] = copies(owner, mail)
        assert stored == Stored(mail, frozenset([DRAFT]), received)
        [decision] = daemon.decisions(limit=1)
        assert folder == (decision.verdict.folder or "INBOX")
        assert folder == "Bills"
        assert len(daemon.decisions()) == nth
        assert daemon.lessons() == {}
        if "UIDPLUS" not in hidden and fault != "refuse":
            assert owner.where(mail) == ["Bills"]
        if not strike.fired:
            break
        for folder in ("INBOX", "Bills"):  # keeps each round the same length
            for raw in {mail} & {each.raw for each in owner.messages(folder)}:
                owner.delete(raw, folder)
        daemon.step()
    assert nth > 15
    assert owner.where(bystander) == ["INBOX"]
    assert not any(b"UID" not in each.line for each in proxy.sent("EXPUNGE") + proxy.sent("CLOSE"))


@pytest.mark.parametrize("command", ["COPY", "STORE", "EXPUNGE"])
def test_an_undo_broken_half_way_is_finished_and_the_mail_stays(set_up, command):
    owner, proxy, daemon = set_up(["MOVE"])
    mail = owner.deliver(sample("bills"))
    daemon.step().crash()
    requests, _ = daemon.operations.to_undo(daemon.decisions())
    proxy.cut(command, after=True)
    assert carried_out(daemon.operations, requests).trouble
    assert daemon.settle().lessons() == {"INBOX": 1}
    assert owner.where(mail) == ["INBOX"]


def interrupt_after_copy(owner, proxy, daemon):
    mail = owner.deliver(sample("bills"))
    proxy.cut("COPY", after=True)
    with pytest.raises(OfflineError):
        daemon.step()
    assert owner.where(mail) == ["Bills", "INBOX"]
    return mail


def test_flags_set_while_there_were_two_copies_are_kept(set_up):
    owner, proxy, daemon = set_up(["MOVE"])
    mail = interrupt_after_copy(owner, proxy, daemon)
    owner.set_flags(mail, "INBOX", [READ, FLAGGED])
    daemon.settle()
    assert [(folder, each.flags) for folder, each in copies(owner, mail)] == [("Bills", {READ, FLAGGED})]


@pytest.mark.parametrize("deleted_from", ["INBOX", "Bills"])
def test_if_the_owner_deletes_one_of_the_two_copies_the_other_survives(set_up, deleted_from):
    owner, proxy, daemon = set_up(["MOVE"])
    mail = interrupt_after_copy(owner, proxy, daemon)
    owner.delete(mail, deleted_from)
    daemon.settle()
    assert len(owner.where(mail)) == 1


@pytest.mark.parametrize("moved_from", ["INBOX", "Bills"])
@pytest.mark.parametrize("target", ["Work", "Trash"])
def test_if_the_owner_moves_one_of_the_two_copies_both_are_left_alone(set_up, moved_from, target):
    owner, proxy, daemon = set_up(["MOVE"])
    owner.create_folder(target)
    mail = interrupt_after_copy(owner, proxy, daemon)
    owner.move(mail, moved_from, target)
    before = owner.contents()
    daemon.settle().step()
    assert owner.contents() == before


def test_the_copy_is_checked_once_more_just_before_the_original_goes(set_up):
    owner, proxy, daemon = set_up(["MOVE"])
    mail = interrupt_after_copy(owner, proxy, daemon)
    proxy.call("FETCH", lambda: owner.delete(mail, "Bills"), matching=b"(UID FLAGS)")
    daemon.settle()
    assert owner.where(mail) == ["INBOX"]


@pytest.mark.parametrize("difference", ["date", "words", "last byte"])
def test_a_lookalike_in_the_target_is_not_taken_for_our_copy(set_up, monkeypatch, difference):
    monkeypatch.setattr("mailcubby.daemon.backends.imap.mailbox.PIECE", 20_000)
    owner, proxy, daemon = set_up([])
    mail, received = sample("bills", body="the real one\n" * 5000 + "total 1"), time.time() - 60
    owner.deliver(mail, received=received)
    proxy.cut("MOVE")
    with pytest.raises(OfflineError):
        daemon.step()
    other = {"words": mail.replace(b"real", b"fake"), "last byte": mail.replace(b"total 1", b"total 2")}
    owner.deliver(other.get(difference, mail), "Bills", received=None if difference == "date" else received)
    before = owner.contents()
    daemon.settle().step()
    assert owner.contents() == before


@pytest.mark.parametrize("fault", ["cut", "refuse"])
def test_our_copy_is_not_taken_for_one_that_the_owner_once_deleted(set_up, fault):
    owner, proxy, daemon = set_up(["MOVE"])
    daemon.operations.pause(True)
    mail = owner.deliver(sample("bills"))
    owner.copy(mail, "INBOX", "Bills")
    daemon.step()
    owner.delete(mail, "Bills")
    daemon.step().operations.pause(False)
    proxy.cut("COPY", after=True) if fault == "cut" else proxy.refuse("STORE")
    daemon.settle()
    assert owner.where(mail) == ["Bills"]


def test_a_filing_is_still_ours_if_the_target_is_slow_to_show_it(set_up):
    owner, proxy, daemon = set_up([])
    owner.deliver(sample("bills"))

    def hide_it():
        proxy.rewrite(rb"\* 1 EXISTS", b"* 0 EXISTS")
        proxy.rewrite(rb"MESSAGES 1", b"MESSAGES 0")

    proxy.call("MOVE", hide_it, after=True)
    daemon.step()
    proxy.heal()
    assert daemon.step().lessons() == {}
    assert len(daemon.operations.to_undo(daemon.decisions())[0]) == 1


def test_a_filing_is_still_ours_if_the_target_is_renamed_before_the_next_look(set_up):
    owner, proxy, daemon = set_up([])
    owner.deliver(sample("bills"))
    proxy.cut("MOVE", after=True)
    with pytest.raises(OfflineError):
        daemon.step()
    owner.rename_folder("Bills", "Money")
    assert daemon.settle().lessons() == {}
    assert [each.outcome for each in daemon.decisions()] == ["filed"]


def test_a_filing_that_is_trashed_at_once_is_still_recorded(set_up):
    owner, proxy, daemon = set_up([])
    owner.create_folder("Trash")
    mail = owner.deliver(sample("bills"), received=time.time() - 600)
    owner.deliver(mail, "Trash")
    proxy.call("MOVE", lambda: owner.delete(mail, "Bills"), after=True)
    assert [each.moved_to for each in daemon.settle().decisions()] == ["Trash"]


@pytest.mark.parametrize(("command", "matching"), [("FETCH", b"BODY"), ("FETCH", b"FLAGS"), ("MOVE", b"")])
def test_a_server_that_is_busy_for_a_moment_is_asked_again(set_up, command, matching):
    owner, proxy, daemon = set_up([])
    mail = owner.deliver(sample("bills"))
    proxy.refuse(command, "[UNAVAILABLE] Later", matching=matching)
    daemon.settle()
    assert owner.where(mail) == ["Bills"]


def test_one_copy_does_not_vouch_for_two_identical_originals(set_up, monkeypatch):
    monkeypatch.setattr("mailcubby.daemon.backends.imap.mailbox.BATCH", 1)
    owner, proxy, daemon = set_up(["MOVE"])
    mail, now = sample("bills"), time.time()
    owner.deliver(mail, received=now)
    owner.deliver(mail, received=now)
    proxy.cut("COPY", after=True)
    assert daemon.settle().lessons() == {}
    assert owner.where(mail) == ["Bills", "Bills"]


def test_mail_that_the_owner_reads_at_the_last_moment_stays(set_up):
    owner, proxy, daemon = set_up([])
    mail = owner.deliver(sample("bills"))
    proxy.call("FETCH", lambda: owner.set_flags(mail, "INBOX", [READ]), matching=b"BODY.PEEK[]", after=True)
    daemon.step()
    assert owner.where(mail) == ["INBOX"]


@pytest.mark.parametrize("fault", ["cut", "refuse"])
def test_a_move_that_always_fails_is_tried_ever_less_often_and_given_up_after_days(set_up, fault):
    owner, proxy, daemon = set_up([])
    mail = owner.deliver(sample("bills"))
    strike = getattr(proxy, fault)("MOVE", times=ALWAYS)
    daemon.settle()
    assert (strike.fired, owner.where(mail)) == (40, ["INBOX"])
    assert daemon.clock() - time.time() > 3 * DAY
    assert [each.outcome for each in daemon.decisions()] == ["stayed"]


def test_a_refusal_that_will_not_pass_is_not_tried_again(set_up):
    owner, proxy, daemon = set_up([])
    owner.deliver(sample("bills"))
    strike = proxy.refuse("MOVE", "[OVERQUOTA] Full", times=ALWAYS)
    assert "Full" in daemon.settle().decisions()[0].verdict.reason
    assert strike.fired == 1


def test_a_stalled_server_times_out_and_the_move_is_finished(set_up, hidden, monkeypatch):
    monkeypatch.setattr("mailcubby.daemon.backends.imap.connection.TIMEOUT", 1)
    owner, proxy, daemon = set_up(hidden)
    mail = owner.deliver(sample("bills"))
    stall = proxy.stall(("MOVE", "COPY"), after=True)
    daemon.settle()
    assert stall.fired
    assert [folder for folder, _ in copies(owner, mail)] == ["Bills"]
