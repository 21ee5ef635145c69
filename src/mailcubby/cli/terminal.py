"""How commands show things: a console that never reads text as markup, progress bars, and the browser."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console


def console(*, stderr: bool = False) -> Console:
    """Honours NO_COLOR. Pass text from mail through `printable` first."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


@contextmanager
def progress_bar(title: str, *, animated: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Yield `show(done, total)`. The bar is drawn on a terminal's standard error, and nowhere else.

    Animation takes a thread, beside which no work is shared with a second core.
    """
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    screen = console(stderr=True)
    columns = (TextColumn(title, markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(
        *columns, console=screen, auto_refresh=animated, transient=True, disable=not screen.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=not animated)


def open_in_browser(url: str) -> None:
    """Only on a desktop: elsewhere the library would start a text browser on top of this terminal."""
    import webbrowser

    if sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
