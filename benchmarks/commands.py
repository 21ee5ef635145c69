"""Each command on a Maildir of invented mail, at the usual size and at ten times that.

    python -m benchmarks.commands [SCALE...]

At scale 1 the owner has filed 10,000 messages and then left 20,000 in INBOX. She has 100 rules.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from pathlib import Path

from mailcubby.core.inbox import INBOX
from mailcubby.demo.invented import Invented, Town
from tests.support.daemon import Daemon
from tests.support.owner import MaildirOwner

FILED, LEFT, RULES, ARRIVALS = 10_000, 20_000, 100, 100


class Life:
    def __init__(self, directory: Path, scale: int) -> None:
        self.owner, self.town, self._numbers = MaildirOwner(directory), Town(0, size=4), count()
        self.now, self.times = datetime.now(UTC), dict[str, tuple[float, float]]()
        rules = [{"domain": f"{number}.example.org", "leave": True} for number in range(RULES * scale)]
        self.config = self.owner.write_config(sweep_seconds=60, rules=rules)
        mail = self.town.mail(self.now - timedelta(days=3650), self.now, (FILED + LEFT) * scale)
        self._put(islice(mail, FILED * scale), is_filed=True)
        self._put(mail, is_filed=False)
        os.sync()

    def _put(self, mail: Iterable[Invented], *, is_filed: bool) -> None:
        for each in mail:
            folder = each.folder if is_filed or each.folder == "Sent" else INBOX
            if not self.owner.path(folder).exists():
                self.owner.create_folder(folder)
            received = each.received.timestamp()
            path = (
                self.owner.path(folder) / f"cur/{received:.0f}.{next(self._numbers)}:2,{'S' * each.is_read}"
            )
            path.write_bytes(each.raw)
            os.utime(path, (received, received))

    def fresh(self, number: int) -> list[Invented]:
        mail = self.town.mail(self.now, self.now + timedelta(seconds=1), 2 * number + 5)
        return [each for each in mail if each.folder != "Sent"][:number]

    def time(self, *arguments: str, name: str = "", given: bytes = b"") -> str:
        """Returns what it printed."""
        command = [sys.executable, "-m", "mailcubby", "--config", str(self.config), *arguments]
        start = time.perf_counter()
        with tempfile.TemporaryFile() as output:
            process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=output)
            assert process.stdin
            with process.stdin as pipe:
                pipe.write(given)
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - start, status
            output.seek(0)
            said = output.read().decode()
        assert not status, said
        self.times[name or " ".join(arguments)] = seconds, usage.ru_maxrss / 1024
        return said

    def move_and_undo(self, command: str) -> None:
        moved, run = re.findall(r"([\d,]+) messages?\. .* --run (\w+)", self.time(command, "--yes"))[-1]
        self.time("undo", "--run", run, "--yes", name=f"undo of that {command}")
        print(f"{command} moved {moved}", flush=True)

    def arrivals(self) -> None:
        """The median from a delivery until the log has it, beside a running daemon."""
        with Daemon(self.config).start() as daemon:
            times = []
            for each in self.fresh(9):
                time.sleep(2)
                seen, start = len(daemon.log), time.perf_counter()
                self.owner.deliver(each.raw)
                while each.sender.address not in daemon.log[seen:]:
                    time.sleep(0.005)
                times.append(time.perf_counter() - start)
        self.times["a delivery, with the daemon running"] = sorted(times)[len(times) // 2], 0


def measure(life: Life) -> dict[str, tuple[float, float]]:
    life.time("run", "--once", name="the first run --once")
    life.time("run", "--once", name="run --once, with nothing new")
    for each in life.fresh(ARRIVALS):
        life.owner.deliver(each.raw)
    life.time("run", "--once", name=f"run --once, with {ARRIVALS} new")
    life.arrivals()
    [unseen] = life.fresh(1)
    for command in ("status", "log", "log --waiting", "log no such words", "why", "pause", "resume"):
        life.time(*command.split())
    for command in ("why -", "predict", "predict --neomutt", "predict --pass-through"):
        life.time(*command.split(), given=unseen.raw)
    life.time("undo", "--yes")
    life.time("sort", "--dry-run", "--sender", unseen.sender.address, name="sort --dry-run --sender")
    for command in ("sort", "organize"):
        life.time(command, "--dry-run")
        life.move_and_undo(command)
    life.time("evaluate", "--latest", "2000")
    return life.times


def main(scales: list[int]) -> None:
    columns = []
    for scale in scales:
        with tempfile.TemporaryDirectory() as directory:
            columns.append(measure(Life(Path(directory), scale)))
    for name in columns[0]:
        times = [column[name] for column in columns]
        cells = "".join(f"{seconds:9.2f} s {megabytes:5.0f} MB" for seconds, megabytes in times)
        print(f"{name:38}{cells}{times[-1][0] / times[0][0]:7.1f}x")


if __name__ == "__main__":
    main([*map(int, sys.argv[1:])] or [1, 10])
