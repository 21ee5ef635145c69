"""Work that is shared with a copy of the process gives what one process would, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from mailcubby.daemon import halves
from mailcubby.daemon.halves import FEWEST, in_halves, one_for_each

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere nothing is shared")


@pytest.fixture
def alone(monkeypatch):
    """The test runner has threads of its own, and may have one core."""
    monkeypatch.setattr(halves, "_may_fork", lambda: True)


def process(items):
    return os.getpid()


@pytest.mark.parametrize("count", [0, 1, FEWEST - 1, FEWEST, 100_001])
def test_results_come_in_order_and_only_much_work_is_shared(alone, count):
    assert one_for_each(lambda some: [*map(str, some)], range(count)) == [*map(str, range(count))]
    own, other = in_halves(process, range(count))
    assert (own, other != own) == (os.getpid(), count >= FEWEST)
    assert Path(f"/proc/{other}").exists() == (other == own)


def test_nothing_is_shared_beside_another_thread():
    found = []
    thread = threading.Thread(target=lambda: found.extend(in_halves(process, range(FEWEST))))
    thread.start()
    thread.join()
    assert found == [os.getpid()] * 2


def test_the_half_of_a_copy_that_is_killed_or_cannot_be_made_is_done_here(alone, monkeypatch):
    parent = os.getpid()

    def work(items):
        if os.getpid() != parent:
            os.kill(os.getpid(), signal.SIGKILL)
        return list(items)

    def no_process():
        raise BlockingIOError

    assert one_for_each(work, range(FEWEST)) == list(range(FEWEST))
    monkeypatch.setattr(os, "fork", no_process)
    assert one_for_each(work, range(FEWEST)) == list(range(FEWEST))


@pytest.mark.parametrize("position", [0, 1])
def test_an_error_in_either_half_reaches_the_caller(alone, position):
    with pytest.raises(ZeroDivisionError):
        one_for_each(lambda some: [1 / (each - position) for each in some], range(FEWEST))


@pytest.mark.parametrize("reaping", ["SIG_DFL", "SIG_IGN"])
def test_the_copy_repeats_none_of_the_programs_output_or_exit_hooks(reaping):
    program = f"""if True:
        import atexit, os, signal
        from mailcubby.daemon.halves import in_halves
        signal.signal(signal.SIGCHLD, signal.{reaping})
        atexit.register(print, "end")
        print("buffered")
        print(len(set(in_halves(lambda _: os.getpid(), range(1000)))))
    """
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    processes = min(2, len(os.sched_getaffinity(0)))
    assert (result.stdout.split(), result.stderr) == (["buffered", str(processes), "end"], "")
