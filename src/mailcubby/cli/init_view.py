"""What `init` shows: the folders' roles, and what came of the first learning."""

from collections.abc import Sequence

from rich.padding import Padding

from mailcubby.cli.terminal import console, progress_bar
from mailcubby.config.folders import role_of
from mailcubby.config.schema import Account
from mailcubby.core.filing.folders import Folder, Role
from mailcubby.core.inbox import INBOX
from mailcubby.core.text import counted, printable
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.evaluation.run import evaluate_ledger

_PLANS = {
    "Learn from these, and file mail in them": (Role.FILE,),
    "Leave mail like theirs in INBOX": (Role.LEAVE,),
    "Ignore": (Role.IGNORE, Role.HIDDEN),
}


def say(text: str = "", style: str | None = None) -> None:
    console().print(printable(text), style=style)


def show_folders(account: Account, folders: Sequence[Folder]) -> None:
    for plan, roles in _PLANS.items():
        names = sorted(
            (folder.name for folder in folders if role_of(account, folder) in roles), key=str.casefold
        )
        if names:
            say()
            say(f"{plan}:", "bold")
            console().print(Padding(printable(", ".join(names)), (0, 0, 0, 2), expand=False))
    say()


def learn(operations: Operations) -> None:
    with progress_bar("Learning") as show:
        operations.refresh(lambda done, total: show(done, total) if total else None)
    with operations.ledger() as ledger:
        lessons = ledger.content.lesson_counts()
        folders = len(lessons.keys() - {INBOX})
        if not folders:
            say("No folder holds mail yet. mailcubby will learn from each message that you file.")
            return
        learned = counted(sum(lessons.values()), "lesson")
        say(f"Learned {learned} for {counted(folders, 'folder')}. No mail was moved.")
        if stays := lessons.get(INBOX):
            say(
                f"{stays:,} of them are mail that you archived or left in INBOX. What you left while filing "
                'other mail teaches "stay"; a backlog from a time when you filed little is only unsorted.'
            )
        with progress_bar("Testing") as show:
            result = evaluate_ledger(operations.account, ledger, show)
    if result is None:
        say("That is too little to test on. It learns more with each message that you file.")
        return
    filing = result.sorter.current
    latest = f"Of the latest {result.messages:,} messages that you sorted, it would have filed"
    if not filing.moves:
        say(f"{latest} none: it was never sure enough. It learns more with each message that you file.")
        return
    right = filing.moves - filing.wrong
    say(
        f"{latest} {filing.moves:,} ({filing.filed:.0%}), {right:,} of them ({right * 100 // filing.moves}%) "
        "where you put them. The rest would have stayed in INBOX.",
        "bold",
    )
