"""Evaluations as the command line and the page ask for them, so that all apply the same settings."""

import heapq
from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf
from pathlib import Path

from msgspec.structs import replace

from mailcubby.config.folders import min_confidence
from mailcubby.config.schema import Account
from mailcubby.core.evaluation.replay import Evaluation, Progress, evaluate
from mailcubby.core.sorter.records import DEFAULT_MIN_CONFIDENCE, Lesson, Strength
from mailcubby.core.times import DAY
from mailcubby.daemon.evaluation.collection import Collection
from mailcubby.daemon.evaluation.parallel import run_on_two_cores
from mailcubby.daemon.evaluation.sources import read_account, read_paths
from mailcubby.daemon.state.ledger import Ledger

Steps = Callable[[str, int, int], None]  # what is being done, how much is done, and of how much

COMPARE_UP_TO = 20_000  # MailFilter keeps every word of every message

_FEWEST = 50  # lessons; with fewer, a share would be mostly chance
_REPLAYED = 10_000
_SCORED = 1_000


def evaluate_account(
    account: Account,
    account_dir: Path,
    steps: Steps,
    *,
    latest: int | None = None,
    compare: bool | None = False,
) -> Evaluation:
    """Download the account's mail and replay it. `compare=None` adds MailFilter unless there is too much."""
    found = Collection(with_texts=compare is not False)
    read_account(found, account, account_dir, partial(steps, "Reading mail"))
    return _evaluate_found(found, account, steps, latest, compare)


def evaluate_paths(
    paths: Sequence[Path], steps: Steps, *, latest: int | None = None, compare: bool | None = False
) -> Evaluation:
    """The same for Maildirs and mbox files, with default settings."""
    found = Collection(with_texts=compare is not False)
    read_paths(found, paths, partial(steps, "Reading mail"))
    return _evaluate_found(found, Account(), steps, latest, compare)


def evaluate_ledger(account: Account, ledger: Ledger, progress: Progress) -> Evaluation | None:
    """A quick test on the latest lessons, with no download.

    It ends at the last filed message: what came later and was left may only be waiting to be filed.
    None if there is too little to go on: few lessons, one folder, or all from a day or two.
    """
    end = ledger.content.last_filed()
    lessons = heapq.nlargest(
        _REPLAYED,
        (each for each in ledger.content.lessons(with_unsorted=True) if each.received <= end),
        key=lambda each: (each.strength is not Strength.UNSORTED, each.received),
    )
    filed = [each for each in lessons if each.strength is not Strength.UNSORTED]
    folders, days = {each.folder for each in filed}, {each.received // DAY for each in filed}
    if len(filed) < _FEWEST or len(folders) < 2 or len(days) < 3:
        return None
    return _evaluate(lessons, account, progress, min(_SCORED, len(filed) // 2))


def _evaluate_found(
    found: Collection, account: Account, steps: Steps, latest: int | None, compare: bool | None
) -> Evaluation:
    notes, texts = found.notes(), found.texts
    if compare is None and len(found.lessons) > COMPARE_UP_TO:
        texts = None
        notes.append("MailFilter was left out to save time and memory; --compare adds it.")
    return _evaluate(found.lessons, account, partial(steps, "Replaying"), latest, texts, notes)


def _evaluate(
    lessons: Sequence[Lesson],
    account: Account,
    progress: Progress,
    latest: int | None,
    texts: Sequence[str] | None = None,
    notes: Sequence[str] = (),
) -> Evaluation:
    without_default = replace(account, min_confidence=inf)

    @cache
    def own_confidence(folder: str) -> float | None:
        threshold = min_confidence(without_default, folder)
        return None if threshold == inf else threshold

    return evaluate(
        lessons,
        latest=latest,
        texts=texts,
        min_confidence=DEFAULT_MIN_CONFIDENCE if account.min_confidence is None else account.min_confidence,
        own_confidence=own_confidence,
        notes=notes,
        progress=progress,
        run=run_on_two_cores,
    )
