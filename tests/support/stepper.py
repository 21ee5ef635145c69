"""The daemon's cycle, run step by step in the test's own process, on a clock that the test sets."""

import time

import msgspec
import pytest

from mailcubby.config.schema import Config
from mailcubby.core.errors import OfflineError
from mailcubby.core.filing.moves import SETTLE_SECONDS
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.cycle.cycle import Cycle, Mode
from mailcubby.daemon.state.decisions import Query
from tests.support.samples import samples


def teach(owner, count=12, **topics):
    """Fill folders with read mail: by default Bills, Travel and Work. Returns the mail by folder."""
    topics = topics or {"Bills": "bills", "Travel": "travel", "Work": "work"}
    return {folder: owner.fill(folder, samples(topic, count)) for folder, topic in topics.items()}


def request_to_move(operations, copy_id, folder):
    [request], refusals = operations.to_move([(copy_id, folder)])
    assert not refusals
    return request


def carried_out(operations, requests):
    """As a command does it. Returns the report."""
    return operations.finish(operations.submit(requests, attended=True))


class Stepper:
    def __init__(self, owner, mode=Mode.FILE, **settings):
        self._owner, self._mode, self._cycle = owner, mode, None
        self._ahead = 0.0
        self.problems = []
        self.configure(**settings)

    def configure(self, **settings):
        self.crash()
        account = msgspec.structs.replace(self._owner.account, **settings)
        self.operations = Operations(Config(state_dir=self._owner.state_dir, accounts={"me": account}), "me")
        self.paths = self.operations.paths

    def clock(self):
        return time.time() + self._ahead

    def skip(self, seconds):
        self._ahead += seconds

    def step(self):
        """One cycle. If it fails, the connection is dropped and the next step makes a new one."""
        if self._cycle is None:
            self._cycle = Cycle(
                self.operations.account,
                self.paths,
                self._mode,
                problem=self.problems.append,
                clock=self.clock,
            )
            self._is_open = False
        try:
            if not self._is_open:
                self._cycle.__enter__()
                self._is_open = True
            self.rest = self._cycle.run()
        except BaseException as error:
            self._close(error)
            raise
        return self

    def settle(self):
        """Step, through lost connections, until no move is under way."""
        for tries in range(200):
            try:
                self.step()
                if self._cycle.is_settled and not self._cycle.ledger.journal.count_open():
                    return self
            except OfflineError as error:
                self.problems.append(str(error))
            self.skip((SETTLE_SECONDS + 1) * 2 ** min(max(tries - 8, 0), 12))
        raise AssertionError(f"it never settled: {self.problems[-3:]}")

    def carry_out(self, requests, **options):
        """Submit them as a front end does, and see them done. Returns the report."""
        run = self.operations.submit(requests, **options)
        self.settle()
        return self.operations.report(run)

    def take_back(self, report):
        undo = self.operations.take_back(report.run.id)
        self.settle()
        return self.operations.report(undo)

    def copy_of(self, raw, folder="INBOX"):
        return next(each for each in self.operations.locate(raw) if each.is_here and each.folder == folder)

    def crash(self):
        """Lose all that is not on disk."""
        self._close(None)
        self._cycle = None

    def _close(self, error):
        if self._cycle and self._is_open:
            self._is_open = False
            self._cycle.__exit__(None, error, None)

    @property
    def model(self):
        return self._cycle.model

    def lessons(self):
        """As `status` shows them, after checking that the running sorter has the same."""
        lessons = self.operations.status().lessons
        assert self.model.sorter(self._cycle.ledger).lessons() == lessons
        return lessons

    def decisions(self, **conditions):
        return self.operations.decisions(Query(**conditions))


@pytest.fixture
def stepper():
    """`stepper(owner, **account_settings)` makes a Stepper that is closed after the test."""
    made = []

    def make(*arguments, **settings):
        made.append(Stepper(*arguments, **settings))
        return made[-1]

    yield make
    for each in made:
        each.crash()
