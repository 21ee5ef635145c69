"""The sorter for raw mail answers as if it had read each message at once, on one core."""

import pickle
from datetime import UTC, datetime

import pytest

from mailcubby import Sorter
from mailcubby.core.message import read_features
from mailcubby.core.sorter import bounds
from mailcubby.core.sorter import sorter as core
from mailcubby.daemon import cores
from mailcubby.demo.invented import mailbox

NOW = datetime(2026, 6, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def mail():
    return list(mailbox(2, days=30, per_day=25, end=NOW))[:640]


def taught(mail, lean=False):
    sorter = Sorter(lean=lean)
    for each in mail:
        sorter.learn(each.raw, each.folder, each.received)
    return sorter


@pytest.mark.parametrize(("at_once", "lean"), [(10**9, False), (2_800_000, False), (50_000, True)])
def test_mail_read_together_on_two_cores_teaches_and_is_judged_the_same(mail, monkeypatch, at_once, lean):
    monkeypatch.setattr(cores, "_may_fork", lambda: True)
    monkeypatch.setattr("mailcubby.sorter.AT_ONCE", at_once)
    for name, value in {"INDEXED": 120, "WHOLE": 60, "STRIDE": 8}.items():
        monkeypatch.setattr(bounds, name, value)
    past, coming, plain = mail[:400], mail[400:], core.Sorter()
    for each in past:
        plain.add(read_features(each.raw), each.folder, int(each.received.timestamp()))
    expected = [plain.judge(read_features(each.raw), int(each.received.timestamp())) for each in coming]

    sorter = taught(reversed(past), lean)
    assert sorter.predict_many((each.raw, each.received) for each in coming) == expected
    assert (sorter.lessons(), sorter.predict_many([])) == (plain.lessons(), [])
    assert (sum(map(len, sorter.to_parts())) < 0.8 * sum(map(len, plain.to_parts()))) == lean


@pytest.mark.parametrize(
    "copy",
    [lambda it: it, lambda it: Sorter.from_parts(it.to_parts()), lambda it: pickle.loads(pickle.dumps(it))],
)
def test_a_lesson_counts_from_the_moment_it_is_learned(mail, copy):
    first = mail[0]
    assert copy(taught([first])).lessons() == {first.folder: 1}
    sorter = copy(taught([first]))
    sorter.forget(first.raw, first.folder, first.received)
    assert sorter.predict(first.raw, NOW).best is None
    sorter.learn(first.raw, "Later", NOW)
    assert sorter.predict(first.raw, NOW).best == "Later"


def test_a_buffer_may_be_used_again_as_soon_as_it_is_learned(mail):
    sorter, buffer = Sorter(), bytearray(mail[0].raw)
    sorter.learn(buffer, "Bills", NOW)
    buffer.clear()
    sorter.forget(mail[0].raw, "Bills", NOW)
    assert sorter.lessons() == {}


@pytest.mark.parametrize(
    "wrong", [("text", "Bills", NOW), (b"", None, NOW), (b"", "\ud800", NOW), (b"", "Bills", 5)]
)
def test_a_wrong_argument_is_refused_at_once_and_spoils_nothing(mail, wrong):
    sorter = taught(mail[:1])
    with pytest.raises((TypeError, AttributeError, ValueError)):
        sorter.learn(*wrong)
    assert sorter.lessons() == {mail[0].folder: 1}
