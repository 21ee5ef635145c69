"""The slow part of what the page shows: a sorter to review INBOX with, and each folder's keywords."""

import os
import subprocess
import sys
import threading
from pathlib import Path

from msgspec import Struct, msgpack

from mailcubby.core.errors import StateError
from mailcubby.core.sorter.keywords import Keywords, keywords
from mailcubby.core.sorter.sorter import Sorter
from mailcubby.daemon.api.backlog import show_backlog
from mailcubby.daemon.state.ledger import Ledger
from mailcubby.daemon.state.model import Model
from mailcubby.daemon.state.paths import Paths

KEYWORD_SAMPLE = 60  # lessons from each folder
ASIDE_FROM = 2000  # copies; for fewer, starting a process costs more than the work


Version = tuple[str, int]  # of the lessons


class Learned(Struct, frozen=True):
    version: Version
    sorter: Sorter
    keywords: dict[str, Keywords]


class Learner:
    """Keeps up with the ledger's lessons. New ones can cost seconds, so no reader waits for them."""

    def __init__(self, paths: Paths) -> None:
        self._paths, self._lock = paths, threading.Lock()
        self._learned: Learned | None = None

    @property
    def learned(self) -> Learned:
        """As of the latest `catch_up`."""
        return self._learned or self.catch_up()

    def catch_up(self) -> Learned:
        """For much mail in another process, as in a thread it would hold the GIL and slow all others."""
        with self._lock:
            with Ledger(self._paths.ledger) as ledger:
                version, is_large = version_of(ledger), ledger.newest_id() > ASIDE_FROM
            if not self._learned or version != self._learned.version:
                learn = _learn_aside if self._learned and is_large else _learn
                learned = Learned(version, *learn(self._paths))
                learned.sorter.prepare(backlog=True)
                self._learned = learned
            return self._learned


def version_of(ledger: Ledger) -> Version:
    revision = ledger.content.revisions()[-1]
    return ledger.database.get("id") if revision else "", revision  # one that is not there has ever new ids


def _learn(paths: Paths) -> tuple[Sorter, dict[str, Keywords]]:
    with Ledger(paths.ledger) as ledger:
        sorter = Model(paths.snapshot).sorter(ledger)
        samples = {name: ledger.content.latest_features(name, KEYWORD_SAMPLE) for name in sorter.lessons()}
        show_backlog(sorter, ledger, ledger.backlog())
    return sorter, keywords(samples)


def _learn_aside(paths: Paths) -> tuple[Sorter, dict[str, Keywords]]:
    command = [sys.executable, "-P", "-m", __name__, str(paths.path.parent), paths.account]
    child = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if child.returncode:
        raise StateError(f"Cannot read the lessons in {paths.ledger}. See `mailcubby status`.")
    parts, found = msgpack.decode(child.stdout, type=tuple[list[bytes], dict[str, Keywords]])
    return Sorter.from_parts(parts), found


if __name__ == "__main__":
    os.nice(10)
    sorter, found = _learn(Paths(Path(sys.argv[1]), sys.argv[2]))
    sys.stdout.buffer.write(msgpack.encode((list(sorter.to_parts()), found)))
