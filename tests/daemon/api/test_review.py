"""What Review suggests for the mail that lies in INBOX."""

import time

import pytest

from mailcubby.config.load import load
from mailcubby.core.times import DAY
from mailcubby.daemon.api import picks
from mailcubby.daemon.api.catalogue import Catalogue
from mailcubby.daemon.api.learned import Learner
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.api.review import Review
from tests.support.samples import sample, samples
from tests.support.stepper import carried_out, request_to_move


@pytest.fixture
def owner(new_owner):
    owner = new_owner("maildir")
    for topic in ("bills", "work"):
        owner.fill(topic, samples(topic, 20), received=time.time() - 60 * DAY)
    return owner


def review_of(owner, **settings):
    operations = Operations(load(owner.write_config(**settings)), "me")
    operations.refresh()
    return operations, Review(operations, Learner(operations.paths), Catalogue())


def test_a_rule_comes_before_the_sorter(owner):
    owner.deliver(sample("bills", subject="Send on"), received=time.time() - 60)
    owner.deliver(sample("bills", subject="Hold"))
    rules = [{"subject": "Send on", "file": "work"}, {"subject": "Hold", "leave": True}]
    _, (held, sent_on) = review_of(owner, rules=rules)[1].messages(1, 10)
    assert ([each.folder for each in sent_on.choices], sent_on.is_likely) == (["work", "bills"], True)
    assert (held.choices[0].folder, held.is_likely) == ("bills", False)


@pytest.mark.parametrize(
    "letter",
    [
        sample("family"),
        sample("bills", subject="Your sign-in code is 482913", body="Enter the code 482913 to sign in."),
        sample("bills", headers={"Authentication-Results": "mx.example.org; dmarc=fail"}),
    ],
    ids=["likely to stay", "needs its owner", "forged"],
)
def test_some_mail_is_never_proposed_for_filing_in_bulk(owner, letter):
    owner.fill("Archive", samples("family", 20), received=time.time() - 10 * DAY)
    owner.deliver(letter)
    _, [suggestion] = review_of(owner)[1].messages(1, 10)
    assert not suggestion.is_likely


def test_old_read_mail_is_not_judged_by_its_own_lesson(owner):
    owner.fill("INBOX", samples("bills", 10), received=time.time() - 30 * DAY)
    _, suggestions = review_of(owner)[1].messages(1, 25)
    assert [each.choices[0].folder for each in suggestions if each.is_likely] == ["bills"] * 10


def test_a_list_is_one_group_whoever_writes_to_it(owner):
    for number in range(3):
        owner.deliver(sample("odd", sender=f"p{number}@odd.example", headers={"List-Id": "<odd.example>"}))
    owner.fill("INBOX", samples("bills", 2))
    _, groups = review_of(owner)[1].groups(1, 25)
    assert [(it.batch.source, it.batch.count, bool(it.sender)) for it in groups] == [
        ("odd.example", 3, False),
        ("billing@power.example.com", 2, True),
    ]


def test_a_group_that_has_grown_since_it_was_shown_is_not_moved(owner):
    owner.fill("INBOX", samples("bills", 4))
    operations, review = review_of(owner)
    run = operations.submit(
        [request_to_move(operations, min(it.copy.id for it in review.messages(1, 9)[1]), "work")]
    )
    _, [group] = review.groups(1, 25)
    pick = picks.Pick(group.newest.copy.id, group.newest.copy.fingerprint, "INBOX", "bills", group.batch)
    assert len(picks.plan(operations, Catalogue(), [pick]).requests) == 3
    operations.take_back(run)
    assert picks.plan(operations, Catalogue(), [pick]).requests == []


@pytest.mark.parametrize("aside_from", [0, 10_000])
def test_keywords_and_suggestions_follow_the_lessons(owner, aside_from, monkeypatch):
    monkeypatch.setattr("mailcubby.daemon.api.learned.ASIDE_FROM", aside_from)
    owner.deliver(sample("news"))
    operations, _ = review_of(owner)
    review = Review(operations, learner := Learner(operations.paths), Catalogue())
    assert not review.messages(1, 1)[1][0].is_likely
    owner.fill("work", samples("news", 30))
    operations.refresh()
    assert learner.catch_up().keywords["work"].senders == ("editor@daily.example", "dana@office.example.org")
    _, [suggestion] = review.messages(1, 1)
    assert (suggestion.choices[0].folder, suggestion.is_likely) == ("work", True)


def test_a_move_that_is_taken_back_does_not_colour_its_own_suggestion(owner):
    owner.deliver(sample("odd"))
    operations, _ = review_of(owner)
    review = Review(operations, learner := Learner(operations.paths), Catalogue())
    _, [before] = review.messages(1, 1)
    slip = carried_out(operations, [request_to_move(operations, before.copy.id, "work")])
    learner.catch_up()
    operations.finish(operations.take_back(slip.run.id))
    assert review.messages(1, 1)[1][0].choices == before.choices
