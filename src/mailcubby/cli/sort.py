"""`mailcubby sort`: file what was already in INBOX."""

import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import click
from msgspec.structs import replace

from mailcubby.cli.accounts import account_option, accounts, confirm, decline, moment, refresh, yes_option
from mailcubby.cli.runs import follow
from mailcubby.cli.terminal import progress_bar
from mailcubby.core.errors import MailcubbyError
from mailcubby.core.filing.copy import Copy
from mailcubby.core.filing.folders import Role
from mailcubby.core.message.records import Envelope, Message
from mailcubby.core.text import counted, fits, folded, has_words, printable
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.api.requests import Request

Plan = dict[tuple[Operations, str], list[Request]]  # by account and folder


def _age(context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    if text and re.fullmatch(r"\d+ ?m", text.strip().lower()):
        raise click.BadParameter(f"{text!r} could be minutes or months. Write min or mo")
    return moment(context, option, text)


@click.command()
@account_option
@click.option("--folder", "folders", multiple=True, help="Only mail that would go to this folder.")
@click.option("--sender", "senders", multiple=True, help="Only mail from this address, domain or name.")
@click.option("--older-than", metavar="WHEN", callback=_age, help="Such as 30d, 6mo or 2026-12-31.")
@click.option("--min-confidence", type=click.FloatRange(0, 1), help="In place of the account's, this once.")
@click.option("--all", "show_all", is_flag=True, help="List every message, not three a folder.")
@click.option("--dry-run", is_flag=True, help="Only show the preview.")
@yes_option
@click.pass_obj
def sort(
    config: Path | None,
    account: str | None,
    folders: tuple[str, ...],
    senders: tuple[str, ...],
    older_than: int | None,
    min_confidence: float | None,
    show_all: bool,
    dry_run: bool,
    yes: bool,
) -> None:
    """File INBOX's backlog, after showing what would go where.

    You can accept all of it, or folder by folder. Read mail is included. Flagged mail, unread mail that
    needs you, and mail that you put back in INBOX all stay.

    \b
    Examples:
      mailcubby sort
      mailcubby sort --older-than 30d --folder Newsletters --folder "Lists/*"
      mailcubby sort --sender shop.example --yes
    """

    def is_chosen(copy: Copy, message: Message) -> bool:
        is_old = older_than is None or copy.arrived < older_than
        return is_old and (not senders or any(is_from(message.envelope, sender) for sender in senders))

    if not all(text.strip() for text in (*senders, *folders)):
        raise click.UsageError("--sender and --folder cannot be empty.")
    chosen = accounts(config, account)
    for each in chosen:
        refresh(each)
    _check_folders(chosen, folders)
    plan: Plan = {}
    for each in chosen:
        if min_confidence is not None:
            each.account = replace(each.account, min_confidence=min_confidence)
        with progress_bar("Sorting", animated=False) as show:
            requests, considered = each.to_sort(show, is_chosen)
        part = _by_folder(each, requests, folders)
        among = counted(considered, "chosen message" if senders or older_than is not None else "message")
        click.echo(f"{each.name}: {_size(part):,} of {among} in INBOX would be filed.")
        _preview(part, None if show_all else 3)
        plan |= part
    if plan and not dry_run:
        _file(plan if yes else _accepted(plan))


def _file(plan: Plan) -> None:
    """An account that refuses must not keep another's run from being finished and reported."""
    agreed, runs = defaultdict[Operations, list[Request]](list), []
    for (account, _), requests in plan.items():
        agreed[account] += requests
    for account, requests in agreed.items():
        try:
            runs.append((account, account.submit(requests, attended=True)))
        except MailcubbyError as error:
            click.echo(printable(f"mailcubby: {account.name}: {error}"), err=True)
    if runs:
        follow(runs, "Filed {}.")
    if len(runs) < len(agreed):
        sys.exit(MailcubbyError.exit_code)


def is_from(envelope: Envelope, sender: str) -> bool:
    """A pattern or an address stands for itself. Anything else is part of the address or of the name."""
    if "*" in sender:
        return fits(sender, envelope.sender)
    if sender.find("@") > 0:
        return envelope.sender.startswith(sender.strip().lower())
    return sender.strip().lower() in envelope.sender or has_words(envelope.sender_name, sender)


def _check_folders(chosen: Sequence[Operations], wanted: Sequence[str]) -> None:
    names = []
    for each in chosen:
        with each.ledger() as ledger:
            names += [name for name, folder in ledger.folders().items() if folder.terms.role is Role.FILE]
    for pattern in wanted:
        if not any(fits(pattern, name) for name in names):
            alike = [name for name in names if folded(pattern) in folded(name)][:3]
            hint = f" Did you mean {' or '.join(alike)}?" if alike else " `mailcubby status` lists them."
            raise MailcubbyError(f"{pattern} is not a folder that mail is filed in.{hint}")


def _by_folder(account: Operations, requests: Sequence[Request], wanted: Sequence[str]) -> Plan:
    by_folder = defaultdict[str, list[Request]](list)
    for request in requests:
        by_folder[request.move.target].append(request)
    names = [name for name in by_folder if any(fits(pattern, name) for pattern in wanted or "*")]
    return {(account, name): by_folder[name] for name in sorted(names, key=lambda n: (-len(by_folder[n]), n))}


def _size(plan: Plan) -> int:
    return sum(map(len, plan.values()))


def _preview(plan: Plan, shown: int | None) -> None:
    for (_, folder), requests in plan.items():
        click.secho(printable(f"{len(requests):>7,}  {folder}"), bold=True)
        for request in _varied(requests, shown) if shown else requests:
            click.echo(printable(f"           {request.sender}  {request.subject}")[: 100 if shown else None])


def _varied(requests: Sequence[Request], count: int) -> list[Request]:
    """One from each of the main senders, before a second from any."""
    by_sender = defaultdict[str, list[Request]](list)
    for request in requests:
        by_sender[request.sender].append(request)
    main = sorted(by_sender.values(), key=len, reverse=True)[:count]
    return [its[turn] for turn in range(count) for its in main if turn < len(its)][:count]


def _accepted(plan: Plan) -> Plan:
    question = f"File {counted(_size(plan), 'message')}?"
    if len(plan) == 1:
        confirm(question, yes=False)
        return plan
    answers = click.Choice(["y", "yes", "n", "no", "f"], case_sensitive=False)
    answer = click.prompt(
        f"{question} [y/N, or f for folder by folder]",
        "n",
        type=answers,
        show_choices=False,
        show_default=False,
    )
    if answer == "f":
        is_one_account = len({account for account, _ in plan}) == 1
        plan = {
            (account, folder): requests
            for (account, folder), requests in plan.items()
            for where in [folder if is_one_account else f"{folder} of {account.name}"]
            if click.confirm(printable(f"  {counted(len(requests), 'message')} to {where}?"))
        }
    if not plan or answer in ("n", "no"):
        decline()
    return plan
