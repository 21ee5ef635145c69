"""Following a run to its end, and saying what came of it and how to take it back."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from mailcubby.cli.accounts import command_line
from mailcubby.cli.terminal import progress_bar
from mailcubby.core.errors import MailcubbyError, OfflineError
from mailcubby.core.text import counted, printable
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.api.requests import Report

_SHOWN = 20  # failures
_LONG_RUN = 100  # moves


class _Signalled(BaseException):
    def __init__(self, number: int) -> None:
        self.number = number


def undo_command(runs: Sequence[str]) -> str:
    return command_line("undo", *(word for run in runs for word in ("--run", run)))


def follow(
    runs: Sequence[tuple[Operations, str]], did: str, *, as_json: bool = False, is_undo: bool = False
) -> list[Report]:
    """See attended runs through. Exits with an error unless all that was agreed to was done.

    `did` is a sentence with {} for the number of messages. With `as_json`, standard output is left alone.
    """
    take_back = "" if is_undo else f"To take it back: {undo_command([run for _, run in runs])}"
    reports, code = [], 0
    try:
        with _stoppable():
            if take_back and sum(account.size(run) for account, run in runs) >= _LONG_RUN:
                click.echo(f"Ctrl-C stops it. {take_back}", err=as_json)  # kill -9 leaves no last word
            for account, run in runs:
                with progress_bar("Moving") as show:
                    reports.append(account.finish(run, show))
    except _Signalled as stop:
        code = 128 + stop.number
        reports += [account.report(run) for account, run in runs[len(reports) :]]
        click.echo(_stopped(reports, is_undo=is_undo), err=True)
    else:
        code = _complain(reports)
    if code and not any(report.done or report.pending or report.run.folders for report in reports):
        take_back = ""
    done = did.format(counted(sum(len(report.done) for report in reports), "message"))
    click.echo(f"{done} {take_back}".rstrip(), err=as_json)
    if code:
        sys.exit(code)
    return reports


@contextmanager
def _stoppable() -> Iterator[None]:
    def stop(number: int, frame: object) -> None:
        raise _Signalled(number)

    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    heeded = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]  # as under nohup
    before = [signal.signal(number, stop) for number in heeded]
    try:
        yield
    finally:
        for number, handler in zip(heeded, before, strict=True):
            signal.signal(number, handler)


def _stopped(reports: Sequence[Report], *, is_undo: bool) -> str:
    under_way = sum(len(report.pending) for report in reports)
    unsure = f" Up to {counted(under_way, 'move')} may still land." if under_way else ""
    return f"Stopped.{unsure} The rest stays where it is{'; the same command goes on' * is_undo}."


def _complain(reports: Sequence[Report]) -> int:
    """Returns the exit code."""
    troubles = [report.trouble for report in reports if report.trouble]
    left = [result for report in reports for result in (*report.failed, *report.pending)]
    for result in [result for result in left if result.problem not in troubles][:_SHOWN]:
        problem = result.problem or "it is still under way"
        click.echo(printable(f"  left alone: {result.request.subject!r}: {problem}"), err=True)
    for problem in [*troubles, *[f"{counted(len(left), 'message')} could not be moved."] * bool(left)]:
        click.echo(printable(f"mailcubby: {problem}"), err=True)
    return OfflineError.exit_code if troubles else MailcubbyError.exit_code if left else 0
