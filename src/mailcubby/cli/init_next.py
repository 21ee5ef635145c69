"""How `init` ends: it offers what would help, and lists the commands to go on with."""

from pathlib import Path

import click

from mailcubby.cli.accounts import command_line
from mailcubby.cli.init_view import say
from mailcubby.cli.organize import offer
from mailcubby.cli.service import install_service
from mailcubby.config.load import load
from mailcubby.config.write import short
from mailcubby.core.inbox import INBOX
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.api.organize import would_help
from mailcubby.daemon.backends import is_synced
from mailcubby.daemon.process.service import service_manager
from mailcubby.thunderbird.install import is_found as has_thunderbird


def finish(path: Path, operations: Operations, service: bool | None, *, has_learned: bool, ask: bool) -> None:
    account = f" --account {operations.name}" if len(load(path).accounts) > 1 else ""
    steps: dict[str, str] = {}
    if not has_learned or _has_lessons(operations):
        steps[f"sort{account}"] = "file what is in INBOX now, after a preview"
    if not has_learned or (would_help(operations) and not _offer_organize(operations, ask=ask)):
        steps[f"organize{account}"] = "propose folders for what is in INBOX"
    if is_synced(operations.account) and not operations.account.sync_command:
        _say_what_a_sync_needs(path)
    if not _offer_service(path, service, ask=ask):
        steps |= {"service install": "file new mail in the background", "run": "or in this terminal"}
    if has_thunderbird():
        steps["thunderbird install"] = "file with one key in Thunderbird"
    steps["status"] = "see that it is working"
    click.echo("\nNext:")
    for command, purpose in steps.items():
        click.echo(f"  {command_line()} {command:<{max(map(len, steps))}}  {purpose}")


def _has_lessons(operations: Operations) -> bool:
    with operations.ledger() as ledger:
        return bool(ledger.content.lesson_counts().keys() - {INBOX})


def _offer_organize(operations: Operations, *, ask: bool) -> bool:
    say()
    say("Much of INBOX comes from lists and programs. mailcubby can propose a few folders for that mail.")
    question = "See the proposal? Nothing moves until you accept it."
    return ask and click.confirm(question, default=True) and offer(operations)


def _say_what_a_sync_needs(path: Path) -> None:
    say()
    say("A sync program carries this Maildir, so nothing is filed yet. Do one of these:", "bold")
    click.echo(f"  add `sync_command: mbsync -a`, or whatever you run, to the account in {short(path)}")
    click.echo(f"  or file between two syncs: mbsync -a; {command_line('run', '--once')}; mbsync -a")


def _offer_service(path: Path, service: bool | None, *, ask: bool) -> bool:
    manager = service_manager()
    is_installed = manager.runs(path)
    if service is None and ask and not is_installed and manager.is_available():
        service = click.confirm("\nInstall the service, and start filing new mail?", default=True)
    if service:
        install_service(path)
    return bool(service or is_installed)
