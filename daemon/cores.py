"""Pure work on many items, shared with a copy of this process on a second core."""

import gc
import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from math import ceil
from select import PIPE_BUF
from typing import BinaryIO, TypeVar

FEWEST = 200  # items of about 0.1 ms each; for fewer, copying the process costs more than it saves

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_parts(work: Callable[[Sequence[Item]], Result], items: Sequence[Item], size: int) -> list[Result]:
    """What the work gives for each run of up to `size` items or so, in order. It must change nothing."""
    count = min(2 * ceil(len(items) / size / 2), len(items), PIPE_BUF)  # even, so that two end together
    parts = [items[len(items) * each // count : len(items) * (each + 1) // count] for each in range(count)]
    first, last = _from_both_ends(work, parts) if len(items) >= FEWEST and _may_fork() else ([], [])
    return [*first, *map(work, parts[len(first) : count - len(last)]), *last]


def _may_fork() -> bool:
    """A copy inherits the locks that other threads hold, and macOS's own libraries start threads."""
    return sys.platform == "linux" and threading.active_count() == 1 and len(os.sched_getaffinity(0)) > 1


def _from_both_ends(work: Callable[[Item], Result], parts: list[Item]) -> tuple[list[Result], list[Result]]:
    """The two meet wherever their speeds bring them, as each part takes a ticket from a pipe."""

    def done(parts: Iterable[Item]) -> Iterator[Result]:
        return (work(part) for part in parts if os.read(tickets.fileno(), 1))

    with ExitStack() as stack:
        try:
            tickets, office = _pipe(stack)
            with office:
                office.write(bytes(len(parts)))
            answers = _fork(done(reversed(parts)), stack)
        except OSError:  # no pipe or process is to be had
            return [], []
        first = list(done(parts))
        try:
            return first, pickle.load(answers)[::-1]
        except (EOFError, pickle.UnpicklingError):  # it was killed, or met an error that the caller now will
            return first, []


def _pipe(stack: ExitStack) -> tuple[BinaryIO, BinaryIO]:
    reading, writing = os.pipe()
    return stack.enter_context(os.fdopen(reading, "rb")), stack.enter_context(os.fdopen(writing, "wb"))


def _fork(results: Iterator[object], stack: ExitStack) -> BinaryIO:
    """The copy draws the results. It runs none of the program's signal handlers, finalizers or exit hooks."""
    answers, answer = _pipe(stack)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    try:
        if not (child := os.fork()):
            try:
                gc.disable()
                answers.close()
                pickle.dump(list(results), answer)
                answer.flush()
            finally:
                os._exit(0)
        stack.callback(_end, child)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    answer.close()
    return answers


def _end(child: int) -> None:
    with suppress(OSError):  # the program may reap its children itself
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
