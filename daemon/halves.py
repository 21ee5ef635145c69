"""Pure work on many items, shared with a copy of this process."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import BinaryIO, NoReturn, TypeVar

FEWEST = 200  # items of about 0.1 ms each; for fewer, copying the process costs more than it saves

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_halves(work: Callable[[Sequence[Item]], Result], items: Sequence[Item]) -> tuple[Result, Result]:
    """The work of the items at even positions, and of those at odd ones. It must change nothing."""
    even, odd = items[::2], items[1::2]
    if len(items) >= FEWEST and _may_fork():
        with suppress(OSError):  # no process or pipe is to be had
            return _side_by_side(work, even, odd)
    return work(even), work(odd)


def one_for_each(work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
    """The same for work that gives a result for each item, in the order of the items."""
    even, odd = in_halves(work, items)
    results = even + odd
    results[::2], results[1::2] = even, odd
    return results


def _may_fork() -> bool:
    """A copy inherits the locks that other threads hold, and macOS's own libraries start threads."""
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


def _side_by_side(
    work: Callable[[Sequence[Item]], Result], own: Sequence[Item], other: Sequence[Item]
) -> tuple[Result, Result]:
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb") as answers:
        with os.fdopen(writing, "wb") as pipe:
            if not (child := os.fork()):
                answers.close()
                _answer(work, other, pipe)
        try:
            first = work(own)
            try:
                return first, pickle.load(answers)
            except (EOFError, pickle.UnpicklingError):  # it was killed, or met an error that is now raised
                return first, work(other)
        finally:
            with suppress(OSError):  # the program may reap its children itself
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)


def _answer(work: Callable[[Sequence[Item]], object], items: Sequence[Item], pipe: BinaryIO) -> NoReturn:
    """None of the program's finalizers, signal handlers or exit hooks may run a second time."""
    try:
        gc.disable()
        signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
        pickle.dump(work(items), pipe)
        pipe.flush()
    finally:
        os._exit(0)
