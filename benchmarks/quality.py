"""Filing quality on the test mailboxes, in percent. docs/quality.md explains the columns.

`python -m benchmarks.quality` takes about three minutes.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import groupby
from random import Random
from statistics import mean
from typing import NamedTuple

from msgspec.structs import replace

from benchmarks.corpus import MAILBOXES, read_mailbox
from mailcubby.core.evaluation.replay import evaluate
from mailcubby.core.inbox import INBOX, STAY_DELAY
from mailcubby.core.message.parse import read_features
from mailcubby.core.sorter.records import Lesson
from mailcubby.core.sorter.sorter import Sorter
from mailcubby.core.times import DAY

MODERN = "lists-2025"

_NOTICED = 0.7  # the share of wrong moves that an owner corrects


class Row(NamedTuple):
    accuracy: float
    filed: float
    precision: float
    at95: float
    gap: float
    mixed: float
    strangers: float


class Lived(NamedTuple):
    filed: float
    precision: float
    turn: float


class Backlog(NamedTuple):
    kept_up: float
    behind_100: float
    behind_400: float
    cleared: float
    precision: float


class Sorted(NamedTuple):
    cleared: float
    precision: float


def read_lessons(name: str) -> list[Lesson]:
    return [Lesson(read_features(raw), folder, received) for folder, raw, received in read_mailbox(name)]


def strangers_for(name: str) -> str:
    """The mailbox least related to this one."""
    return "beck-s" if name == "lists" else "lists"


def by_size(mail: Sequence[Lesson]) -> list[str]:
    return [folder for folder, _ in Counter(lesson.folder for lesson in mail).most_common()]


def left(mail: Sequence[Lesson], folders: Sequence[str]) -> list[Lesson]:
    """With the mail of these folders left in INBOX."""
    return [replace(lesson, folder=INBOX) if lesson.folder in folders else lesson for lesson in mail]


def thinned(mail: Sequence[Lesson]) -> list[Lesson]:
    """A smaller, harder mailbox: 600 messages from outside the largest folder."""
    largest = by_size(mail)[0]
    rest = [lesson for lesson in mail if lesson.folder != largest]
    return [rest[position] for position in sorted(Random(0).sample(range(len(rest)), 600))]


def taught(mail: Sequence[Lesson]) -> Sorter:
    sorter = Sorter()
    for lesson in mail:
        sorter.add(lesson.features, lesson.folder, lesson.received, lesson.strength)
    return sorter


def moves(sorter: Sorter, mail: Sequence[Lesson], *, backlog: bool = False) -> list[str | None]:
    asked = [(lesson.features, lesson.received) for lesson in mail]
    return [prediction.folder for prediction in sorter.judge_many(asked, backlog=backlog)]


def score(mail: Sequence[Lesson], foreign: Sequence[Lesson]) -> Row:
    """With an owner who files everything by the next day."""
    plain, mixed = evaluate(mail).sorter, evaluate(left(mail, by_size(mail)[::2])).sorter
    strangers = [replace(each, received=mail[-1].received) for each in foreign[:: len(foreign) // 300][:300]]
    moved = mean(folder is not None for folder in moves(taught(mail), strangers))
    now = plain.current
    shares = (plain.accuracy, now.filed, now.precision, plain.at95, plain.gap, mixed.current.precision, moved)
    return Row(*(100 * (share or 0) for share in shares))


def score_lived(mail: Sequence[Lesson]) -> Lived:
    """With an owner who leaves half her mail in INBOX and overlooks some mistakes, which are then learned."""
    outcomes = []
    for half in (by_size(mail)[::2], by_size(mail)[1::2]):
        mixed = left(mail, half)
        outcomes += [to == each.folder for each, to in zip(mixed, live(mixed, _NOTICED), strict=True) if to]
    return Lived(100 * sum(outcomes) / len(mail), 100 * mean(outcomes or [1]), turn(mail))


def live(mail: Sequence[Lesson], noticed: float) -> list[str | None]:
    """Where each message is moved."""
    sorter, random, moved = Sorter(), Random(0), []
    pending = defaultdict[int, list[Lesson]](list)  # by the day on which they teach
    for day, arrivals in groupby(mail, key=lambda lesson: lesson.received // DAY):
        for ripe in [each for each in pending if each <= day]:
            for lesson in pending.pop(ripe):
                sorter.add(lesson.features, lesson.folder, lesson.received)
        today = list(arrivals)
        for lesson, to in zip(today, moves(sorter, today), strict=True):
            stands = random.random() >= noticed and to
            delay = STAY_DELAY // DAY * (lesson.folder == INBOX and not to)
            pending[day + 1 + delay].append(replace(lesson, folder=to) if stands else lesson)
            moved.append(to)
    return moved


def turn(mail: Sequence[Lesson]) -> int:
    """She starts taking a busy folder's mail back: its filings on the days after the second came back."""
    cut = 2 * len(mail) // 3
    before, after = (Counter(each.folder for each in part) for part in (mail[cut // 2 : cut], mail[cut:]))
    busy = max(before, key=lambda folder: min(before[folder], after[folder]))
    turned = [*mail[:cut], *left(mail[cut:], [busy])]
    outcomes = zip(turned, live(turned, 1), strict=True)
    days = [each.received // DAY for each, to in outcomes if to == busy and each.folder == INBOX]
    return sum(day > days[1] for day in days[2:])


def score_backlog(mail: Sequence[Lesson]) -> Backlog:
    """New mail of an owner who fell behind, and `sort` for one who has only begun to file."""
    filed, folders = min(1800, len(mail) - 600), by_size(mail)
    shares = []
    for behind in (0, 100, 400):
        sorter = taught([*mail[:filed], *left(mail[filed : filed + behind], folders)])
        coming = mail[filed + behind :][:200]
        shares.append(mean(to == each.folder for each, to in zip(coming, moves(sorter, coming), strict=True)))
    outcomes, wanted = [], 0
    for pick in (lambda own: own[:15], lambda own: own[-15:], lambda own: Random(0).sample(own, 15)):
        done, due = sort_thin(mail, pick)
        outcomes, wanted = outcomes + done, wanted + due
    return Backlog(*(100 * share for share in (*shares, sum(outcomes) / wanted, mean(outcomes or [1]))))


def sort_thin(mail: Sequence[Lesson], pick: Callable[[list[int]], list[int]]) -> tuple[list[bool], int]:
    """With a few lessons in the three largest folders: whether each move is right, and how many are due."""
    folders = by_size(mail)
    own = [[number for number, each in enumerate(mail) if each.folder == folder] for folder in folders[:3]]
    picked = {number for numbers in own for number in pick(numbers)}
    rest = [each for number, each in enumerate(mail) if number not in picked]
    sorter = taught([*(mail[number] for number in picked), *left(rest, folders)])
    outcomes = [
        to == each.folder for each, to in zip(rest, moves(sorter, rest, backlog=True), strict=True) if to
    ]
    return outcomes, sum(map(len, own)) - len(picked)


def score_third(mail: Sequence[Lesson]) -> Sorted:
    """`sort` for an owner who has filed the first third of these messages, and left the rest."""
    filed, rest = mail[: len(mail) // 3], mail[len(mail) // 3 :]
    moved = moves(taught([*filed, *left(rest, by_size(mail))]), rest, backlog=True)
    outcomes = [to == each.folder for each, to in zip(rest, moved, strict=True) if to]
    return Sorted(100 * sum(outcomes) / len(rest), 100 * mean(outcomes or [1]))


def table(rows: Mapping[str, NamedTuple]) -> str:
    columns = next(iter(rows.values()))._fields
    lines = [" " * 12 + "".join(f"{column:>11}" for column in columns)]
    for name, row in {**rows, "mean": map(mean, zip(*rows.values(), strict=True))}.items():
        lines.append(f"{name:12}" + "".join(f"{figure:11.1f}" for figure in row))
    return "\n".join(lines)


def measures(name: str, boxes: Mapping[str, Sequence[Lesson]]) -> dict[str, NamedTuple]:
    mail, foreign = boxes[name], boxes[strangers_for(name)]
    rows: dict[str, NamedTuple] = {"Lived with": score_lived(mail), "Backlog": score_backlog(mail)}
    orders = {"oldest": mail, "newest": mail[::-1], "random": Random(0).sample(mail, len(mail))}
    rows |= {f"A third filed, {which}": score_third(order) for which, order in orders.items()}
    if name != MODERN:
        rows |= {"Whole": score(mail, foreign), "Thinned": score(thinned(mail), foreign)}
    return rows


def report(measured: Mapping[str, Mapping[str, NamedTuple]]) -> str:
    titles = sorted({title for rows in measured.values() for title in rows}, reverse=True)
    return "\n\n".join(
        f"{title}\n" + table({name: rows[title] for name, rows in measured.items() if title in rows})
        for title in titles
    )


def read_all() -> dict[str, list[Lesson]]:
    return {name: read_lessons(name) for name in (*MAILBOXES, MODERN)}


if __name__ == "__main__":
    mailboxes = read_all()
    print(report({name: measures(name, mailboxes) for name in mailboxes}))
