"""Work that is shared with a copy of the process gives what one process would, and leaves nothing behind."""

import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

import pytest

from mailcubby.daemon import cores
from mailcubby.daemon.cores import FEWEST, in_parts
from tests.support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere nothing is shared")


@pytest.fixture
def alone(monkeypatch):
    """The test runner has threads of its own, and may have one core."""
    monkeypatch.setattr(cores, "_may_fork", lambda: True)


def squares(items):
    return [each * each for each in items]


@pytest.mark.parametrize("count", [0, 1, FEWEST - 1, FEWEST, 100_001])
@pytest.mark.parametrize("size", [1, 64])
def test_results_come_in_the_order_of_the_items(alone, count, size):
    assert [*chain(*in_parts(squares, range(count), size))] == squares(range(count))


def test_much_work_is_shared_with_a_process_that_is_gone_afterwards(alone, tmp_path):
    def process(items):
        (tmp_path / str(os.getpid())).touch()
        eventually(lambda: len([*tmp_path.iterdir()]) == 2)
        return os.getpid()

    own, other = in_parts(process, range(FEWEST), FEWEST // 2)
    assert own == os.getpid()
    assert not Path(f"/proc/{other}").exists()


def test_little_work_is_not_shared_nor_any_beside_another_thread(monkeypatch):
    monkeypatch.delattr(os, "fork")
    with ThreadPoolExecutor() as pool:
        assert pool.submit(in_parts, len, range(FEWEST), FEWEST // 2).result() == [FEWEST // 2] * 2
    monkeypatch.setattr(cores, "_may_fork", lambda: True)
    assert in_parts(len, range(2), 1) == [1, 1]


@pytest.mark.parametrize("mishap", ["is killed", "cannot be made", "meets an error"])
def test_the_parts_of_a_copy_that_fails_are_done_here(alone, monkeypatch, tmp_path, mishap):
    parent, begun = os.getpid(), tmp_path / "begun"

    def work(items):
        if os.getpid() != parent:
            begun.touch()
            return os.kill(os.getpid(), signal.SIGKILL) if mishap == "is killed" else 1 / 0
        eventually(begun.exists)
        return squares(items)

    def no_process():
        begun.touch()
        raise BlockingIOError

    if mishap == "cannot be made":
        monkeypatch.setattr(os, "fork", no_process)
    assert [*chain(*in_parts(work, range(FEWEST), 10))] == squares(range(FEWEST))


@pytest.mark.parametrize("position", [0, FEWEST - 1])
def test_an_error_at_either_end_reaches_the_caller(alone, position):
    def work(items):
        if position in items:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        in_parts(work, range(FEWEST), 10)
    assert not signal.pthread_sigmask(signal.SIG_BLOCK, [])


@pytest.mark.parametrize("reaping", ["SIG_DFL", "SIG_IGN"])
def test_the_copy_repeats_none_of_the_programs_output_or_exit_hooks(reaping):
    program = f"""if True:
        import atexit, signal
        from mailcubby.daemon.cores import in_parts
        signal.signal(signal.SIGCHLD, signal.{reaping})
        atexit.register(print, "end")
        print("buffered")
        print(sum(in_parts(len, range(1000), 10)))
    """
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (result.stdout.split(), result.stderr) == (["buffered", "1000", "end"], "")
