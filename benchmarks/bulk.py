"""Large jobs, each through the real program, and beside another release if its command is given.

python -m benchmarks.bulk [JOB]... [SIZE] [--dovecot] [--against MAILCUBBY]
"""

import json
import os
import random
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.corpus import MAILBOXES, Mail, repeated_mail
from benchmarks.daemon import cpu_seconds, peak_megabytes, until
from mailcubby.daemon.state.paths import Paths
from tests.support.dovecot import Dovecot, dovecot
from tests.support.owner import ImapOwner, MaildirOwner
from tests.support.server import hand_over

LESSONS, FOLDERS = 10_000, 25


class Account:
    """A Maildir on disk, which the program reads directly or through Dovecot."""

    def __init__(self, program: list[str], directory: Path, server: Dovecot | None) -> None:
        self.owner = ImapOwner("dovecot", server, directory) if server else MaildirOwner(directory)
        self.root = server.maildir(self.owner.user) if server else self.owner.root
        self.command = [*program, "--config", str(self.owner.write_config(sweep_seconds=60))]
        self.paths, self._numbers = Paths(self.owner.state_dir, "me"), count()

    def put(self, mails: Iterable[Mail], flags: str = "S", folder: str | None = None) -> None:
        for mail in mails:
            name = folder or mail.folder
            directory = self.root / ("" if name == "INBOX" else f".{name}") / "cur"
            if not directory.exists():
                self.owner.create_folder(name)
            path = directory / f"{mail.received}.{next(self._numbers)}.bench:2,{flags}"
            path.write_bytes(mail.raw)
            os.utime(hand_over(path), (mail.received, mail.received))

    @contextmanager
    def daemon(self) -> Iterator[tuple[int, float]]:
        """Its process id and the seconds that it took to catch up."""
        start = time.perf_counter()
        with subprocess.Popen([*self.command, "run"], stderr=subprocess.DEVNULL) as process:
            try:
                until(lambda: self.paths.has_daemon and self._state() == "watching")
                yield process.pid, time.perf_counter() - start
            finally:
                process.terminate()

    def _state(self) -> str:
        return json.loads((self.paths.path / "health.json").read_bytes())["state"]

    def catch_up(self) -> tuple[float, float]:
        with self.daemon() as (pid, seconds):
            return seconds, cpu_seconds(pid)

    def in_inbox(self) -> int:
        return sum(1 for _ in (self.root / "cur").iterdir())


def taught(account: Account, more: int, mailboxes: Sequence[str] = MAILBOXES) -> list[Mail]:
    """Fill the folders, and return so much other mail from the same years."""
    mails = list(repeated_mail(LESSONS + more, FOLDERS, mailboxes))
    others = set(random.Random(0).sample(range(len(mails)), more))
    account.put(mail for number, mail in enumerate(mails) if number not in others)
    return [mails[number] for number in sorted(others)]


def burst(account: Account, size: int) -> tuple[float, str]:
    """So many arrive while the daemon is stopped."""
    later = taught(account, size)
    account.catch_up()
    account.put(later, "", "INBOX")
    seconds, cpu = account.catch_up()
    return seconds, f"{cpu:.1f} s of CPU, {size - account.in_inbox():,} filed"


def sort(account: Account, size: int, mailboxes: Sequence[str] = MAILBOXES) -> tuple[float, str]:
    account.put(taught(account, size, mailboxes), "S", "INBOX")
    account.catch_up()
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([*account.command, "sort", "--yes"], check=True, capture_output=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return seconds, f"{cpu:.1f} s of CPU, {size - account.in_inbox():,} filed"


def folders(account: Account, size: int) -> tuple[float, str]:
    """A first run on so many folders, of five messages each."""
    mails = repeated_mail(5 * size, 1)
    account.put(mail._replace(folder=f"F{number % size}") for number, mail in enumerate(mails))
    with account.daemon() as (pid, seconds):
        return seconds, f"{peak_megabytes(pid):.0f} MB"


def originals(account: Account, size: int) -> tuple[float, str]:
    """A client moves so many fresh filings by copying them, and deletes the originals later."""
    later = taught(account, size)
    account.owner.write_config(sweep_seconds=60, rules=[{"sender": "*", "file": "Filed"}], min_confidence=1)
    for name in ("Filed", "Copied"):
        account.owner.create_folder(name)
    account.catch_up()
    account.put(later, "", "INBOX")
    account.catch_up()
    filed = [path for part in ("cur", "new") for path in (account.root / ".Filed" / part).iterdir()]
    for path in filed:
        hand_over(Path(shutil.copy2(path, account.root / ".Copied" / "cur")))
    account.catch_up()
    for path in filed:
        path.unlink()
    return account.catch_up()[0], f"{len(filed):,} originals"


JOBS: dict[str, tuple[Callable[[Account, int], tuple[float, str]], tuple[int, ...]]] = {
    "burst": (burst, (20_000,)),
    "sort": (sort, (20_000,)),
    "lists": (partial(sort, mailboxes=["lists"]), (20_000,)),  # where nearly all of it is moved
    "folders": (folders, (300, 1000, 3000)),
    "originals": (originals, (2500, 5000, 20_000)),
}


def main(arguments: list[str]) -> None:
    programs = [[sys.executable, "-m", "mailcubby"]]
    if "--against" in arguments:
        programs.append([arguments[arguments.index("--against") + 1]])
    with ExitStack() as stack:
        server = stack.enter_context(dovecot()) if "--dovecot" in arguments else None
        for name in [each for each in arguments if each in JOBS] or JOBS:
            job, sizes = JOBS[name]
            for size in [int(each) for each in arguments if each.isdigit()] or sizes:
                results = []
                for program in programs:
                    with tempfile.TemporaryDirectory() as directory:
                        results.append(job(Account(program, Path(directory), server), size))
                told = [f"{seconds:6.2f} s ({note})" for seconds, note in results]
                ratio = f"; {results[1][0] / results[0][0]:.1f} times as fast" if results[1:] else ""
                print(f"{name:10}{size:8,}  {' against '.join(told)}{ratio}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
