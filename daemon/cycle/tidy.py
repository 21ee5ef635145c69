"""The daily tidying, on a clock that may be wrong."""

from mailcubby.core.times import DAY
from mailcubby.daemon.state.ledger import Ledger
from mailcubby.daemon.state.model import Model

UNSAVED_CHANGES = 300  # at most so many are left for a command to apply on top of the snapshot

_LONGEST_LEAP = 30 * DAY  # the log ages by at most this from one tidying to the next


def mind_the_clock(ledger: Ledger, now: int) -> None:
    """Undo what a clock that was fast has made ripe too early."""
    if now < (ledger.database.get("tidied") or 0) - DAY:
        with ledger.transaction():
            ledger.turn_back(now)
            ledger.database.put("tidied", now - DAY - 1)


def keep_house(ledger: Ledger, model: Model, now: int, *, expects_mail: bool) -> None:
    """Learn now, so that the next message does not wait for it, and tidy up once a day."""
    database, sorter = ledger.database, model.sorter(ledger)
    if expects_mail:
        sorter.prepare()
    tidied = database.get("tidied") or 0
    is_due = now - tidied > DAY
    if model.unsaved > (0 if is_due else UNSAVED_CHANGES):
        model.save(ledger)
    if is_due:
        with ledger.transaction():
            believed = min(now, (database.get("believed") or tidied or now) + _LONGEST_LEAP)
            ledger.erase_stale(believed)
            database.put("believed", believed)
        if database.empty_log():
            database.put("tidied", now)
