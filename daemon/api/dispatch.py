"""Gets a command's work done by whoever may touch the mailbox: the daemon, or with none the command."""

import time
from collections.abc import Callable

from mailcubby.config.schema import Account
from mailcubby.core.errors import OfflineError
from mailcubby.daemon.state.health import State
from mailcubby.daemon.state.ledger import Ledger
from mailcubby.daemon.state.locks import try_lock
from mailcubby.daemon.state.paths import Paths

OFFLINE_PATIENCE = 10.0  # seconds for a daemon that is offline to get through
STALL_PATIENCE = 120.0  # seconds without any progress

_ASK_EVERY = 0.2  # seconds: counting a large run's moves takes a while

Progress = Callable[[int, int], None]


def see_to(
    account: Account,
    paths: Paths,
    is_done: Callable[[Ledger], bool],
    progress: Progress,
    *,
    looks_only: bool = False,
) -> None:
    """Have cycles run until `is_done`, which is asked often, and so can show how far they have got."""
    paths.ring()
    last_news, since = None, time.monotonic()
    while True:
        with try_lock(paths.lock) as is_ours:
            if is_ours:
                _run_here(account, paths, is_done, progress, looks_only=looks_only)
                return
        health = paths.health()
        with Ledger(paths.ledger) as ledger:
            if is_done(ledger):
                return
            news = (health.state, health.progress, ledger.content.revisions(), ledger.journal.count_open())
        if health.progress:
            progress(*health.progress)
        if news != last_news:
            last_news, since = news, time.monotonic()
        is_offline = health.state is State.OFFLINE and paths.has_daemon
        if time.monotonic() - since > (OFFLINE_PATIENCE if is_offline else STALL_PATIENCE):
            why = health.last_error.message if is_offline and health.last_error else "See `mailcubby status`."
            raise OfflineError(f"The daemon is not getting through to {paths.account}. {why}")
        time.sleep(0.05)


def _run_here(
    account: Account, paths: Paths, is_done: Callable[[Ledger], bool], progress: Progress, *, looks_only: bool
) -> None:
    # It brings numpy, which is not needed beside a daemon.
    from mailcubby.daemon.cycle.cycle import Cycle, Mode

    asked_at = 0.0

    def tell(done: int, total: int) -> None:
        nonlocal asked_at
        progress(done, total)
        if not (total or looks_only) and time.monotonic() > asked_at + _ASK_EVERY:  # between groups of moves
            is_done(cycle.ledger)
            asked_at = time.monotonic()

    with Cycle(account, paths, Mode.LOOK if looks_only else Mode.ON_REQUEST, progress=tell) as cycle:
        rest = cycle.run()
        deadline = time.monotonic() + STALL_PATIENCE
        while not is_done(cycle.ledger):
            if time.monotonic() > deadline:
                raise OfflineError("The mailbox is not showing the result. See `mailcubby status`.")
            time.sleep(min(rest, 1))
            rest = cycle.run()
