"""Every answer is a function of the current lessons, however they came and whatever was reused."""

from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.quality import left, taught
from mailcubby.core.sorter import bounds
from mailcubby.core.sorter.records import Strength
from mailcubby.core.sorter.sorter import Sorter
from scripts.practice import invented_mail


@pytest.fixture(scope="module")
def mail():
    random = Random(0)
    renamed = {"Work": "INBOX", "Receipts": "Receipts/2026"}
    lessons = [replace(each, folder=renamed.get(each.folder, each.folder)) for each in invented_mail(1)[:700]]
    return [
        replace(each, strength=random.choice([*Strength][each.folder != "INBOX" :])) if n % 5 == 0 else each
        for n, each in enumerate(lessons)
    ]


@pytest.fixture(params=[False, True], ids=["within bounds", "past them"])
def either_bounds(request, monkeypatch):
    if request.param:
        tighten(monkeypatch)


def tighten(monkeypatch):
    for name, value in {"INDEXED": 120, "WHOLE": 60, "STRIDE": 8}.items():
        monkeypatch.setattr(bounds, name, value)


def change(sorter, how, lesson):
    how(sorter, lesson.features, lesson.folder, lesson.received, lesson.strength)


def answers(sorter, mail):
    asked = [(each.features, each.received) for each in mail]
    return [
        (sorter.judge_many(asked, backlog=backlog), sorter.explain_many(asked, backlog=backlog))
        for backlog in (False, True)
    ]


@pytest.mark.parametrize(
    ("count", "is_dated"), [(0, True), (5, True), (40, False), (300, True), (300, False)]
)
def test_200_wrong_lessons_leave_no_trace_and_order_never_matters(mail, either_bounds, count, is_dated):
    random = Random(count)
    if not is_dated:
        mail = [replace(each, features=replace(each.features, date=0), received=5000) for each in mail]
    kept, asked = random.sample(mail, count), random.sample(mail, 8)
    folders = ["INBOX", "A wrong one", "Receipts/2025", *(each.folder for each in kept)]
    wrong = [replace(each, folder=random.choice(folders)) for each in random.sample(mail, 200)]
    sorter = Sorter()
    for how, lessons in ((Sorter.add, kept + wrong), (Sorter.remove, wrong)):
        for lesson in random.sample(lessons, len(lessons)):
            change(sorter, how, lesson)
            if random.random() < 0.006:
                sorter = Sorter.from_parts(sorter.to_parts())
                sorter.prepare()
    assert answers(sorter, asked) == answers(taught(kept), asked)


def test_work_that_is_kept_from_change_to_change_is_what_a_fresh_sorter_would_do(mail, either_bounds):
    random, held = Random(0), mail[:150]
    sorter = taught(held)
    for number, lesson in enumerate(mail[150:190]):
        change(sorter, Sorter.add, lesson)
        held.append(lesson)
        if random.random() < 0.4:
            change(sorter, Sorter.remove, held.pop(-random.choice([1, 2, 10, 100])))
        kept = answers(sorter, [lesson])
        if number % 4 == 0:
            assert kept == answers(taught(held), [lesson])


def test_a_message_gets_exactly_the_same_answer_alone_as_in_a_batch(mail):
    sorter, asked = taught(mail[:400]), [(each.features, each.received) for each in mail[350:450]]
    assert sorter.judge_many(asked) == [sorter.judge(*each) for each in asked]
    assert sorter.explain_many(asked) == [sorter.explain(*each) for each in asked]
    assert sorter.judge_explained(asked, wanted=lambda position, _: position == 70) == [
        (sorter.judge(*each), sorter.explain(*each) if position == 70 else ())
        for position, each in enumerate(asked)
    ]
    assert sorter.judge_many([]) == []


def test_a_lean_sorter_holds_less_and_answers_the_same_until_it_says_that_it_cannot(mail, monkeypatch):
    tighten(monkeypatch)
    full, lean = taught(mail), Sorter(lean=True)
    for lesson in Random(0).sample(mail, len(mail)):
        change(lean, Sorter.add, lesson)
    lean = Sorter.from_parts(lean.to_parts())
    assert sum(map(len, lean.to_parts())) < sum(map(len, full.to_parts())) / 2

    compared = 0
    for number, lesson in enumerate([*mail[:50], *mail[:49:-1]]):  # the oldest, then from the newest back
        if not lean.is_complete:
            break
        if number % 10 == 0:
            assert (lean.lessons(), answers(lean, mail[-4:])) == (full.lessons(), answers(full, mail[-4:]))
            compared += 1
        for sorter in (lean, full):
            change(sorter, Sorter.remove, lesson)
    assert compared > 5
    assert full.is_complete
    assert not lean.is_complete


def test_mail_that_piles_up_unsorted_undoes_no_work(mail, monkeypatch):
    monkeypatch.setattr(bounds, "WHOLE", 60)
    monkeypatch.setattr(bounds, "STRIDE", 32)
    filed = [replace(each, strength=Strength.PLAIN) for each in mail if each.folder != "INBOX"]
    sorter = taught([*filed[:224], *left(filed[224:354], {each.folder for each in filed})])
    sorter.prepare()
    for lesson in filed[354:374]:
        change(sorter, Sorter.add, replace(lesson, folder="INBOX"))
    index = sorter._known(backlog=False).index
    assert index.inherited == len(index)
