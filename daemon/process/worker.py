"""The thread that keeps one account going: cycle, wait, and come back from any failure."""

import os
import threading
import time
import traceback
from collections.abc import Callable, Collection
from contextlib import closing, suppress

from msgspec.structs import replace

from mailcubby.config.schema import Account
from mailcubby.core.errors import ConfigError, LoginError, MailcubbyError, OfflineError, StateError
from mailcubby.core.times import HOUR
from mailcubby.daemon.cycle.cycle import Cycle, Mode
from mailcubby.daemon.process.logs import log
from mailcubby.daemon.state.doorbell import CATCH_UP, NEW_SECRET, Doorbell
from mailcubby.daemon.state.health import CatchUp, Health, Problem, State
from mailcubby.daemon.state.locks import Lock, try_lock
from mailcubby.daemon.state.paths import Paths

LONGEST_RETRY = 120.0
LOGIN_RETRIES = (20, 300, 1800, 3 * HOUR, 12 * HOUR)  # few enough not to lock an account
LONGEST_STEP = 600.0  # no sign of life for longer than this, outside a wait, is a hang
STOP_SECONDS = 8.0  # a worker stuck on the network is left behind; the journal makes that safe


class _Stopped(BaseException):
    pass


class Worker(threading.Thread):
    def __init__(self, account: Account, paths: Paths, mode: Mode, on_change: Callable[[], None]) -> None:
        super().__init__(name=paths.account, daemon=True)
        self.account, self.paths, self._mode, self._on_change = account, paths, mode, on_change
        self.health = Health(state=State.LEARNING, dry_run=mode is Mode.DRY_RUN, can_catch_up=True)
        self.blocker: MailcubbyError | None = None  # a failure that may need the user
        self.is_hopeless = False  # whether it is one that waiting cannot mend, and nothing has worked yet
        self._stopping = threading.Event()
        self._holding = threading.RLock()  # keeps `_held` open while another thread looks at it
        self._held: tuple[Lock, Doorbell] | None = None
        self._has_connected = self._was_displaced = False
        self._mendable: Problem | None = None  # a last error that is over once the account is watched
        self._catching_up: CatchUp | None = None
        self._failures = self._rejections = self._reported = 0
        self._published = 0.0
        self._beat()

    def stop(self) -> None:
        self._stopping.set()
        with self._holding:
            if self._held:
                self._held[1].ring()

    @property
    def is_hung(self) -> bool:
        return not (self.is_alive() or self._was_displaced) or time.monotonic() > self._deadline

    @property
    def is_displaced(self) -> bool:
        """Whether its directory was removed or replaced. It then ends, and writes nothing more there."""
        with self._holding:
            self._was_displaced |= not all(each.is_in_place for each in self._held or ())
        return self._was_displaced

    def _beat(self, resting: float = 0) -> None:
        self._deadline = time.monotonic() + resting + LONGEST_STEP
        if self._stopping.is_set() or self.is_displaced:
            raise _Stopped

    def run(self) -> None:
        with suppress(_Stopped):
            while True:
                try:
                    with try_lock(self.paths.lock) as lock:
                        if lock:
                            self._hold(lock)
                    self._stand_by()
                    pause = 0.1
                except OSError as error:
                    pause = self._failed(error)
                    self._answer(StateError.exit_code)
                self._stopping.wait(pause)
                self._beat()

    def _stand_by(self) -> None:
        """Someone else has the lock: a command, which will soon be done."""

    def _hold(self, lock: Lock) -> None:
        earlier = self.paths.health()
        self._mendable = earlier.last_error
        self.health = replace(self.health, last_error=earlier.last_error, catch_up=earlier.catch_up)
        # Health first: once the doorbell is answered, `status` believes what it says.
        self.health = replace(self.health, state=State.LEARNING, since=int(time.time()))
        self.paths.publish(self.health)
        with closing(Doorbell(self.paths.doorbell)) as self._doorbell:
            self._held = lock, self._doorbell
            try:
                self._serve()
            finally:
                with self._holding:
                    self._held = None

    def _serve(self) -> None:
        cycle = Cycle(self.account, self.paths, self._mode, progress=self._progress, problem=self._problem)
        while True:
            self._beat()
            try:
                with cycle:
                    self._watch(cycle)
            except Exception as error:
                self._beat()
                self._sit_out(self._failed(error), self._explained(error))

    def _sit_out(self, seconds: float, error: MailcubbyError) -> None:
        """A ring ends the wait, unless the server would take another attempt amiss."""
        is_barred = self._rejections or (isinstance(error, OfflineError) and error.retry_after)
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if self._catching_up:
                self._answer(error.exit_code)
            self._beat(left)
            self._doorbell.wait(left)
            if NEW_SECRET in self._hear(self._doorbell.clear()) or not is_barred:
                break

    def _hear(self, signals: bytes) -> bytes:
        if CATCH_UP in signals:
            self._catching_up = CatchUp(0, time.monotonic_ns(), 0)
        return signals

    def _answer(self, exit_code: int) -> None:
        done, self._catching_up = self._catching_up, None
        if done:
            self._tell(catch_up=replace(done, at=int(time.time()), exit_code=exit_code))

    def _watch(self, cycle: Cycle) -> None:
        self._has_connected, self.blocker, self.is_hopeless, self._rejections = True, None, False, 0
        try:
            while True:
                self._hear(self._doorbell.clear())
                self._beat()
                cycle.mode = Mode.ONCE if self._catching_up and self._mode is Mode.FILE else self._mode
                rest = cycle.run()
                if self.health.state is not State.WATCHING:
                    self._caught_up(cycle)
                if self._catching_up and cycle.is_settled:
                    self._answer(self._catching_up.exit_code)
                self._beat(rest)
                cycle.mailbox.wait(min(rest, 1) if self._catching_up else rest, self._doorbell.descriptor)
                self._failures = 0
        except _Stopped:
            if cycle.model.unsaved and self.health.state is State.WATCHING and not self.is_displaced:
                with suppress(OSError, MailcubbyError):  # the ledger has it all
                    cycle.model.save(cycle.ledger)
            raise

    def _caught_up(self, cycle: Cycle) -> None:
        lessons, error = cycle.ledger.content.lesson_counts(), self.health.last_error
        log.info(
            "%s: %s, with %s lessons in %d folders (from %s)",
            self.name, "up to date" if self._catching_up else "watching",
            f"{sum(lessons.values()):,}", len(lessons), cycle.model.origin,
        )  # fmt: skip
        self._tell(state=State.WATCHING, progress=None, last_error=None if error is self._mendable else error)

    def _progress(self, done: int, total: int) -> None:
        self._beat()
        if total >= 100:
            if self.health.progress is None:
                log.info("%s: reading %s messages", self.name, f"{total:,}")
            self._tell(state=State.LEARNING, progress=(done, total))

    def _problem(self, message: str) -> None:
        if self._catching_up:
            self._catching_up = replace(self._catching_up, exit_code=MailcubbyError.exit_code)
        self._report(message)

    def _failed(self, cause: Exception) -> float:
        """Report it, and say how long to wait."""
        error = self._explained(cause)
        asked = error.retry_after if isinstance(error, OfflineError) else 0
        self._failures += 1
        self._rejections = self._rejections + 1 if isinstance(error, LoginError) else 0
        # Servers drop connections as a matter of course. It is a problem only if the next one fails too.
        is_first = self.health.state is State.WATCHING and self._failures == 1
        if is_dropped := isinstance(error, OfflineError) and is_first and not asked:
            log.info("%s: reconnecting. %s", self.name, error)
        else:
            self._report(str(error))
        needs_user = isinstance(error, LoginError | ConfigError)
        # Servers also refuse a right password now and then, so an account that has worked is tried again.
        self.is_hopeless = not self._has_connected and (
            isinstance(error, ConfigError) or not os.path.exists(self.paths.ledger)  # noqa: PTH110 (never raises)
        )
        if needs_user or self.is_hopeless:
            self.blocker, self._mendable = error, self.health.last_error
        self._tell(state=State.OFFLINE, progress=None)
        self._on_change()
        if self._rejections:
            return LOGIN_RETRIES[min(self._rejections, len(LOGIN_RETRIES)) - 1]
        return 0 if is_dropped else max(asked, min(LONGEST_RETRY, 0.5 * 1.5 ** min(self._failures, 20)))

    def _explained(self, error: Exception) -> MailcubbyError:
        if isinstance(error, MailcubbyError):
            return error
        if isinstance(error, OSError):
            return StateError(f"Cannot use {self.paths.path}: {error}. Check free space and permissions.")
        # Not its message, which could hold mail or a secret.
        frames = [f"{frame.name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)]
        return MailcubbyError(f"Please report this bug: {type(error).__name__} in {' > '.join(frames)}")

    def _report(self, message: str) -> None:
        """Log a problem, once while it lasts, and keep it for `status`."""
        last, now = self.health.last_error, int(time.time())
        if not (last and last.message == message and self._reported > now - HOUR):
            self._reported = now
            log.warning("%s: %s", self.name, message)
            self._tell(last_error=Problem(now, message))

    def _tell(self, **news: object) -> None:
        old, health = self.health, replace(self.health, **news)
        if health == old:
            return
        if health.state is not old.state:
            health = replace(health, since=int(time.time()))
        self.health = health
        is_only_progress = health.progress and replace(health, progress=old.progress) == old
        if not self.is_displaced and (not is_only_progress or time.monotonic() > self._published + 1):
            self._published = time.monotonic()
            self.paths.publish(health)
        self._on_change()


def stop_all(workers: Collection[Worker]) -> None:
    for worker in workers:
        worker.stop()
    deadline = time.monotonic() + STOP_SECONDS
    for worker in workers:
        worker.join(max(0, deadline - time.monotonic()))
