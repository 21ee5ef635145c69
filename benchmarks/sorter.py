"""Sorter's speed beside ifile's, and its time and memory as the mailbox grows.

`python -m benchmarks.sorter [COUNT...]`; the counts default to 10,000 and 100,000.
"""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections import defaultdict, deque
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from benchmarks.corpus import MAILBOXES, Mail, read_mailbox, repeated_mail
from mailcubby import Sorter
from mailcubby.core.message.parse import read_features

REPEATED = 12_000
TURNS = 5


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def sorter_rates(lessons: list[Mail], questions: list[Mail]) -> tuple[float, float]:
    sorter = Sorter()

    def learn() -> None:
        for folder, raw, received in lessons:
            sorter.learn(raw, folder, datetime.fromtimestamp(received, UTC))
        sorter.prepare()

    def predict() -> None:
        sorter.predict_many((raw, datetime.fromtimestamp(received, UTC)) for _, raw, received in questions)

    return len(lessons) / seconds(learn), len(questions) / seconds(predict)


def ifile_rates(lessons: list[Mail], questions: list[Mail]) -> tuple[float, float]:
    """One call for each folder to learn, and one for all the questions."""
    with tempfile.TemporaryDirectory() as directory:
        files = defaultdict[str | None, list[str]](list)
        for number, mail in enumerate(lessons + questions):
            Path(directory, str(number)).write_bytes(mail.raw)
            files[mail.folder if number < len(lessons) else None].append(str(number))

        def ifile(*arguments: str) -> None:
            command = ["ifile", f"--db-file={directory}/idata", *arguments]
            subprocess.run(command, cwd=directory, check=True, capture_output=True)

        asked = files.pop(None)
        learning = seconds(lambda: [ifile(f"--insert={folder}", *names) for folder, names in files.items()])
        return len(lessons) / learning, len(questions) / seconds(lambda: ifile("--query", *asked))


def beside_ifile(name: str, mail: list[Mail]) -> None:
    """Five sixths are learned, and the rest predicted."""
    cut, folders = len(mail) * 5 // 6, len({each.folder for each in mail})
    turns = [[rates(mail[:cut], mail[cut:]) for rates in (sorter_rates, ifile_rates)] for _ in range(TURNS)]
    ours, theirs = np.median(turns, axis=0)
    for what, own, other in zip(("learn", "predict"), ours, theirs, strict=True):
        print(
            f"{what:8}{name:12}{folders:4} folders: {own:6,.0f}/s, ifile {other:6,.0f}/s, {own / other:.2f}x"
        )


def at_scale(count: int) -> None:
    sorter, learning = Sorter(lean=True), 0.0
    latest = deque[Mail](maxlen=300)
    for mail in repeated_mail(count, 80):
        start = time.perf_counter()
        sorter.add(read_features(mail.raw), mail.folder, mail.received)
        learning += time.perf_counter() - start
        latest.append(mail)
    learning += seconds(sorter.prepare)
    snapshot = list(sorter.to_parts())
    print(f"\n{count:,} lessons in 80 folders")
    print(f"  learn: {count / learning:,.0f}/s; snapshot: {sum(map(len, snapshot)) / 1e6:.1f} MB")
    print(f"  move an old lesson, judge and explain: {seconds(lambda: _correct(sorter, [latest[0]])):.3f} s")
    asked = [(read_features(mail.raw), mail.received) for mail in latest]
    for what, work in {
        "judge_many": lambda: sorter.judge_many(asked),
        "explain_many": lambda: sorter.explain_many(asked),
        "judge, one by one": lambda: [sorter.judge(*each) for each in asked],
    }.items():
        print(f"  {what}: {seconds(work) / len(asked) * 1e6:,.0f} µs a message")
    restart = seconds(lambda: _correct(Sorter.from_parts(snapshot), latest))
    print(f"  load, move 300 lessons, judge and explain: {restart:.3f} s")

    tracemalloc.start()
    loaded = Sorter.from_parts(snapshot)
    _correct(loaded, latest)
    held = tracemalloc.get_traced_memory()[0]
    print(f"  memory: {held / 1e6:.0f} MB held, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB at most")
    tracemalloc.stop()


def _correct(sorter: Sorter, mails: Iterable[Mail]) -> None:
    for folder, raw, received in mails:
        features = read_features(raw)
        sorter.remove(features, folder, received)
        sorter.add(features, "Elsewhere", received)
    sorter.judge(features, received)
    sorter.explain(features, received)


if __name__ == "__main__":
    for folders in (25, 100):
        beside_ifile("repeated", list(repeated_mail(REPEATED, folders)))
    for name in (*MAILBOXES, "lists-2025"):
        beside_ifile(name, read_mailbox(name))
    for count in map(int, sys.argv[1:] or ["10000", "100000"]):
        at_scale(count)
