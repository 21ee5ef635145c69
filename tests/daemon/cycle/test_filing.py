"""Which new mail is filed and which stays, on every kind of mailbox."""

import email
import time

import pytest

from mailcubby.config.schema import FolderSetting
from mailcubby.core.filing.rules import Rule
from mailcubby.core.filing.tracking import LOOKALIKE_SECONDS
from mailcubby.core.times import DAY, WEEK
from mailcubby.daemon.cycle.cycle import Mode
from tests.support.owner import ANSWERED, DELETED, DRAFT, FLAGGED, READ, Stored
from tests.support.samples import sample, samples
from tests.support.stepper import carried_out, teach


@pytest.fixture
def daemon(owner, stepper):
    owner.taught = teach(owner)
    for name in ("Trash", "Junk"):
        owner.create_folder(name)
    return stepper(owner).step()


def test_a_filing_keeps_its_bytes_flags_and_date_and_a_stranger_stays(owner, daemon):
    received = int(time.time()) - 500
    bill = owner.deliver(sample("bills"), flags=[DRAFT], received=received)
    stranger = owner.deliver(sample("knitting"))
    daemon.step()
    assert Stored(bill, frozenset([DRAFT]), received) in owner.messages("Bills")
    assert [(each.raw, each.flags) for each in owner.messages("INBOX")] == [(stranger, frozenset())]
    assert {(each.outcome, each.verdict.folder) for each in daemon.decisions()} == {
        ("filed", "Bills"),
        ("stayed", None),
    }


def test_mail_that_came_while_it_was_stopped_is_filed(owner, daemon):
    daemon.crash()
    mail = owner.deliver(sample("travel"), received=time.time() - 3 * DAY)
    daemon.step()
    assert owner.where(mail) == ["Travel"]


def test_mail_that_the_owner_has_touched_stays(owner, daemon):
    for flag in (READ, FLAGGED, ANSWERED, DELETED):
        owner.deliver(sample("bills"), flags=[flag])
    before = owner.contents()
    daemon.step().step()
    assert owner.contents() == before
    assert sorted(each.summary for each in daemon.decisions()) == [
        "stayed (already flagged)",
        *["waiting for Bills (already read)"] * 2,
    ]


@pytest.mark.parametrize("route", [[], ["Work"], ["Trash"]])
@pytest.mark.parametrize("is_watched", [True, False])
def test_mail_that_comes_back_stays_for_good_and_teaches_stay(owner, daemon, route, is_watched):
    mail = owner.deliver(sample("bills"))
    daemon.step()
    for source, target in zip(["Bills", *route], [*route, "INBOX"], strict=True):
        owner.move(mail, source, target)
        daemon.step() if is_watched else daemon.crash()
    daemon.step().skip(2 * WEEK)
    assert daemon.step().lessons() == {"Bills": 12, "Travel": 12, "Work": 12, "INBOX": 1}
    assert owner.where(mail) == ["INBOX"]
    assert len(daemon.decisions()) == 1


def test_mail_rescued_from_junk_stays(owner, daemon):
    mail = owner.deliver(sample("bills"), "Junk")
    daemon.step()
    owner.move(mail, "Junk", "INBOX")
    assert daemon.step().lessons()["INBOX"] == 1
    assert owner.where(mail) == ["INBOX"]


@pytest.mark.parametrize("keeps_date", [True, False])
def test_a_move_back_that_is_seen_as_a_copy_first_is_still_a_move_back(owner, daemon, keeps_date):
    mail = owner.deliver(sample("bills"), received=time.time() - 60)
    daemon.step()
    owner.copy(mail, "Bills", "INBOX") if keeps_date else owner.deliver(mail)
    daemon.step()
    owner.delete(mail, "Bills")
    daemon.step().skip(LOOKALIKE_SECONDS + 1)
    assert daemon.step().lessons()["INBOX"] == 1
    assert owner.where(mail) == ["INBOX"]
    assert [each.moved_to for each in daemon.decisions(corrected=True)] == ["INBOX"]


@pytest.mark.parametrize("owner", ["maildir"], indirect=True)
def test_a_move_back_stays_though_a_sync_brings_inbox_long_before_the_folder(owner, daemon):
    mail = owner.deliver(sample("bills"), received=time.time() - 60)
    daemon.step()
    (owner.path("INBOX") / "new" / f"{int(time.time())}.1.host,U=9:2,").write_bytes(mail)
    daemon.step().skip(DAY)
    daemon.step()
    owner.delete(mail, "Bills")
    assert daemon.step().lessons()["INBOX"] == 1
    assert owner.where(mail) == ["INBOX"]


def test_deliveries_that_look_alike_are_separate_messages(owner, daemon):
    mail, earlier = sample("bills"), time.time() - 60
    owner.deliver(mail, received=earlier)
    owner.deliver(mail, received=earlier)
    daemon.step()
    owner.deliver(mail)
    daemon.step().skip(LOOKALIKE_SECONDS + 1)
    daemon.step().skip(WEEK + 1)
    assert owner.where(mail) == ["Bills"] * 3
    assert daemon.step().lessons()["Bills"] == 15


@pytest.mark.parametrize("folder", ["Bills", "Work"])
def test_new_mail_that_is_already_in_a_folder_too_is_not_filed_again(owner, daemon, folder):
    daemon.configure(rules=(Rule(sender="billing@*", file="Bills"),))
    mail = owner.deliver(sample("bills"))
    owner.copy(mail, "INBOX", folder)
    daemon.step()
    assert owner.where(mail) == sorted([folder, "INBOX"])
    assert daemon.decisions()[0].verdict.reason == f"a copy is already in {folder}"


@pytest.mark.parametrize("is_deleted_first", [True, False])
def test_a_second_delivery_is_no_correction_of_the_first(owner, daemon, is_deleted_first):
    mail = owner.deliver(sample("bills"), received=time.time() - DAY)
    daemon.step()
    steps = [lambda: owner.deliver(mail, flags=[READ]), lambda: owner.delete(mail, "Bills")]
    for step in reversed(steps) if is_deleted_first else steps:
        step()
        daemon.step().skip(LOOKALIKE_SECONDS + 1)
        daemon.step()
    assert ("INBOX" in daemon.lessons(), daemon.decisions(corrected=True)) == (False, [])


@pytest.mark.parametrize("owner", ["dovecot", "maildir"], indirect=True)
def test_backlog_that_is_undeleted_is_not_new_mail(owner, stepper):
    teach(owner)
    mail = owner.deliver(sample("bills"), flags=[DELETED])
    daemon = stepper(owner).step()
    owner.deliver(sample("work"))
    daemon.step()
    owner.set_flags(mail, "INBOX", [])
    daemon.step()
    assert owner.where(mail) == ["INBOX"]


def test_a_reused_message_id_does_not_make_mail_the_same(owner, daemon):
    bill, trip = (
        sample(topic, headers={"Message-ID": "<same@example.org>"}) for topic in ("bills", "travel")
    )
    owner.deliver(bill)
    daemon.step()
    owner.delete(bill, "Bills")
    owner.deliver(trip)
    daemon.step()
    assert owner.where(trip) == ["Travel"]


def test_a_dry_run_decides_once_and_leaves_the_filing_to_a_real_one(owner, daemon, stepper):
    daemon.crash()
    mail = owner.deliver(sample("bills"))
    before = owner.contents()
    stepper(owner, Mode.DRY_RUN, digest="00:00").step().step().crash()
    assert owner.contents() == before
    assert [each.outcome for each in daemon.decisions()] == ["would file"]
    daemon.step()
    assert owner.where(mail) == ["Bills"]


def test_a_pause_stops_filing_but_not_learning(owner, daemon):
    daemon.operations.pause(True)
    mail = owner.deliver(sample("bills"))
    owner.deliver(sample("work"), "Work")
    assert daemon.step().lessons()["Work"] == 13
    assert owner.where(mail) == ["INBOX"]
    daemon.operations.pause(False)
    daemon.step()
    assert owner.where(mail) == ["Bills"]


def test_a_folder_can_ask_for_more_confidence_than_its_account(owner, daemon):
    daemon.configure(min_confidence=0.5, folders={"Bil*": FolderSetting(min_confidence=1)})
    bill, trip = owner.deliver(sample("bills")), owner.deliver(sample("travel"))
    daemon.step()
    assert (owner.where(bill), owner.where(trip)) == (["INBOX"], ["Travel"])


def test_rules_come_before_the_sorter_and_never_create_a_folder(owner, daemon):
    rules = (
        Rule(name="urgent", subject="FINAL notice", leave=True),
        Rule(domain="school.example", file="work"),
        Rule(sender="trips@*", file="Nowhere"),
    )
    daemon.configure(rules=rules)
    urgent = owner.deliver(sample("bills", subject="Final Notice: invoice"))
    school = owner.deliver(sample("knitting", sender="head@mail.school.example"))
    lookalike = owner.deliver(sample("pottery", sender="head@notschool.example"))
    trip = owner.deliver(sample("travel"))
    daemon.step()
    places = [owner.where(each) for each in (urgent, school, lookalike, trip)]
    assert places == [["INBOX"], ["Work"], ["INBOX"], ["INBOX"]]
    assert "Nowhere" not in owner.folders()
    assert daemon.decisions(words="final notice")[0].verdict.rule == "urgent"


@pytest.mark.parametrize("owner", ["dovecot", "cyrus"], indirect=True)
def test_an_account_can_tag_instead_of_moving_and_undo_that(owner, daemon):
    owner.rename_folder("Bills", "Büro bills")
    daemon.configure(action="tag")
    mail = owner.deliver(sample("bills"))
    daemon.step()
    assert [(each.raw, each.flags) for each in owner.messages("INBOX")] == [(mail, {"B&APw-ro_bills"})]
    daemon.crash()
    requests, _ = daemon.operations.to_undo(daemon.decisions())
    assert len(carried_out(daemon.operations, requests).done) == 1
    assert [each.flags for each in owner.messages("INBOX")] == [frozenset()]


def test_the_digest_lists_unread_filings_once_a_day_and_is_never_learned_or_filed(owner, daemon):
    read, _ = (
        owner.deliver(sample("bills", subject=subject)) for subject in ("Gas invoice", "Wäter invoice")
    )
    daemon.step()
    owner.set_flags(read, "Bills", [READ])
    daemon.configure(digest="00:00", rules=(Rule(sender="*", file="Work"),))
    daemon.step().step()
    [digest] = owner.messages("INBOX")
    text = email.message_from_bytes(digest.raw).get_payload(decode=True).decode()
    assert "Wäter invoice" in text and "Gas" not in text
    owner.move(digest.raw, "INBOX", "Work")
    daemon.step().skip(DAY)
    assert daemon.step().lessons() == {"Bills": 13, "Travel": 12, "Work": 12}
    assert owner.messages("INBOX") == []  # nothing new was filed, so no second digest


def test_a_flood_is_filed_to_the_last_message(new_owner, stepper):
    owner = new_owner("dovecot")
    teach(owner)
    daemon = stepper(owner).step()
    owner.server.load("INBOX", samples("bills", 450), flags="", user=owner.user)
    daemon.step()
    assert (len(owner.messages("INBOX")), len(owner.messages("Bills"))) == (0, 462)
