"""Guards the figures in docs/quality.md. Each floor lies a little under what is measured there."""

from datetime import UTC, datetime
from functools import cache
from statistics import mean

import pytest
from msgspec.structs import replace

from benchmarks import quality
from benchmarks.quality import moves, taught
from mailcubby.core.evaluation.replay import evaluate
from mailcubby.core.message.parse import read_features
from mailcubby.core.sorter.records import Lesson
from mailcubby.core.times import DAY
from mailcubby.demo.invented import mailbox


@pytest.fixture(scope="module")
def read(shared_mail):
    return cache(quality.read_lessons)


def test_filing_in_the_hardest_mailbox_is_no_worse_than_documented(read):
    row = quality.score(read("beck-s"), read("lists"))
    assert row.accuracy >= 72.3, row
    assert row.filed >= 33.5, row
    assert row.at95 >= 46, row
    assert min(row.precision, row.mixed) >= 95, row
    assert row.gap <= 4, row
    assert row.strangers <= 1, row


@pytest.mark.parametrize(
    ("name", "accuracy", "filed"), [("farmer-d", 74.5, 35), ("williams-w3", 99, 98), ("lists", 97, 94)]
)
def test_the_last_400_messages_of_the_others_are_filed_well(read, name, accuracy, filed):
    scores = evaluate(read(name), latest=400).sorter
    assert 100 * scores.accuracy >= accuracy
    assert 100 * scores.current.filed >= filed
    assert scores.current.precision >= 0.95


def test_mail_is_filed_after_a_migration_that_reset_every_arrival_time(read):
    mail = read("lists")
    split, now = len(mail) * 9 // 10, mail[-1].received + 9000 * DAY
    loaded = sorted(mail[:split], key=lambda lesson: lesson.folder)
    sorter = taught([replace(each, received=now + number // 50) for number, each in enumerate(loaded)])
    coming = [replace(each, received=now + 100) for each in mail[split:]]
    outcomes = [to == each.folder for each, to in zip(coming, moves(sorter, coming), strict=True) if to]
    assert len(outcomes) >= 0.85 * len(coming)
    assert mean(outcomes) >= 0.98


@pytest.mark.parametrize("when", ["after a silence", "a backlog"])
def test_confidence_stays_honest_away_from_the_newest_lesson(read, when):
    mail = read("farmer-d")
    if when == "after a silence":
        lessons = mail[:1800]
        asked = [lesson for lesson in mail if lesson.received > lessons[-1].received + 60 * DAY][:500]
    else:
        lessons, asked = [lesson for number, lesson in enumerate(mail) if number % 7], mail[::7]
    predictions = taught(lessons).judge_many((each.features, each.received) for each in asked)
    results = list(zip(predictions, (each.folder for each in asked), strict=True))
    assert mean(prediction.confidence - (prediction.best == folder) for prediction, folder in results) < 0.05
    outcomes = [prediction.folder == folder for prediction, folder in results if prediction.folder]
    assert len(outcomes) >= 0.2 * len(results)
    assert mean(outcomes) >= 0.93


@pytest.mark.parametrize(("name", "cleared", "behind"), [("farmer-d", 10, 30), ("lists", 98, 93)])
def test_a_backlog_stops_no_filing_and_is_sorted_only_where_that_is_right(read, name, cleared, behind):
    row = quality.score_backlog(read(name))
    assert row.precision >= 95, row
    assert row.cleared >= cleared, row
    assert min(row.behind_100, row.behind_400) >= behind, row


def test_a_backlog_is_sorted_though_it_lies_years_from_any_lesson():
    end = datetime(2026, 6, 1, tzinfo=UTC)
    invented = [each for each in mailbox(0, days=3000, per_day=0.8, end=end) if each.folder != "Sent"]
    mail = [Lesson(read_features(each.raw), each.folder, int(each.received.timestamp())) for each in invented]
    stopped, with_one_drag_today, began_lately = mail, [mail[-1], *mail[:-1]], mail[::-1]
    for order in (stopped, with_one_drag_today, began_lately):
        row = quality.score_third(order)
        assert row.cleared > 80
        assert row.precision > 99
