"""Takes each run through its stages: its folders are made, its moves lapse or end, and it is closed."""

from collections.abc import Callable
from contextlib import suppress

from mailcubby.core.errors import RefusedError
from mailcubby.daemon.backends.mailbox import Mailbox
from mailcubby.daemon.state.attendance import is_attended
from mailcubby.daemon.state.ledger import Ledger
from mailcubby.daemon.state.paths import Paths
from mailcubby.daemon.state.runs import LAPSED, Stage


def lapse(ledger: Ledger, paths: Paths) -> None:
    """Call off what dead commands had asked for."""
    for run in ledger.runs.open():
        if run.is_attended and not is_attended(paths, run.id):
            with ledger.transaction():
                ledger.journal.cancel(run.id, LAPSED)
                if run.stage is Stage.NEW:
                    ledger.runs.abandon(run.id)


def make_folders(mailbox: Mailbox, ledger: Ledger, problem: Callable[[str], None]) -> bool:
    """Returns whether any was wanted, so that another look is needed."""
    new = [run for run in ledger.runs.open() if run.stage is Stage.NEW]
    for run in new:
        for name in run.folders:
            try:
                mailbox.create_folder(name)
            except RefusedError as error:
                problem(f"Could not make the folder {name}: {error}")
                ledger.journal.cancel(run.id, str(error), target=name)
        ledger.runs.advance(run, Stage.OPEN)
    return bool(new)


def close(mailbox: Mailbox, ledger: Ledger) -> bool:
    """Returns whether a folder may have been removed, so that another look is needed."""
    has_removed = False
    for run in ledger.runs.open():
        if run.stage is Stage.OPEN and not ledger.journal.count_open(run.id):
            known = ledger.folders() if run.undoes else {}
            for name in sorted(known.keys() & run.folders, reverse=True):  # a child before its parent
                with suppress(RefusedError):  # it holds mail
                    mailbox.remove_folder(name)
                    has_removed = True
            ledger.runs.advance(run, Stage.CLOSED)
    return has_removed
