"""All that is worked out from the lessons before a message can be judged."""

from collections.abc import Sequence

import numpy as np

from mailcubby.core.inbox import INBOX
from mailcubby.core.sorter.fit import Fit, fit
from mailcubby.core.sorter.index import Index
from mailcubby.core.sorter.lessons import Lessons, Table
from mailcubby.core.sorter.probation import JUDGED, probation
from mailcubby.core.sorter.records import Strength
from mailcubby.core.sorter.replay import Replay, replay
from mailcubby.core.sorter.unsorted import NO_BACKGROUND, Background, unsorted
from mailcubby.core.sorter.years import series_names

_FITTED = 640  # lessons
_LONGEST_STRIDE = 128


class Knowledge:
    """A function of the lessons alone. `previous` only saves work, where it rests on the same ones."""

    def __init__(
        self, lessons: Table, unsorted: Table, names: Sequence[str], spared: int, previous: "Knowledge | None"
    ) -> None:
        series = series_names(names, lessons.folder, lessons.sent)
        self.index: Index = Index(lessons, series, spared, previous.index if previous else None)
        self.background: Background = (
            Background.of(unsorted, previous.background if previous else None)
            if len(unsorted.sent)
            else NO_BACKGROUND
        )
        count = len(self.index)
        # Rounded down, so that new mail seldom calls for a new fit.
        self._fitted: int = count - count % min(1 << (count // 16).bit_length(), _LONGEST_STRIDE)
        first = max(self._fitted - _FITTED, 1)
        self._replay: Replay | None = None
        self.fit: Fit = Fit()
        if count > 1:
            self._replay = replay(self.index, first, previous._replay if previous else None)
            if previous and previous._fitted == self._fitted <= self.index.inherited:
                self.fit = previous.fit
            else:
                self.fit = fit(
                    self._replay.between(first, self._fitted), self.index.folders[first : self._fitted]
                )
        latest = self._replay.between(max(count - JUDGED, first), count) if self._replay else None
        self.probation = probation(self.index, self.fit, latest)


def know(
    lessons: Lessons, backlog: Lessons, is_for_backlog: bool, previous: Knowledge | None
) -> Knowledge | None:
    """None if no lesson says where anything belongs. In judging the backlog, none of it means "stay"."""
    table, rest, names = lessons.counting(), backlog.counting(), list(lessons.folders)
    spared = lessons.spared
    if INBOX in lessons.folders and len(table.sent):
        inbox = lessons.folders[INBOX].number
        if is_for_backlog:
            is_unsorted = (table.folder == inbox) & (table.strength != Strength.WISH)
        else:
            is_unsorted = unsorted(table, inbox)
        if np.any(is_unsorted):
            spared -= int(np.count_nonzero(is_unsorted[::-1][:spared]))  # or the bounds would move with each
            table, rest = table.only(~is_unsorted), rest.joined(table.only(is_unsorted))
    return Knowledge(table, rest, names, spared, previous) if len(table.sent) else None
