"""What the owner has plainly shown, which holds whatever the scores say."""

import numpy as np

from mailcubby.core.sorter.arrays import Flags, Floats, sums
from mailcubby.core.sorter.fit import Ranking
from mailcubby.core.sorter.index import Index
from mailcubby.core.sorter.matches import Matches
from mailcubby.core.sorter.records import Strength
from mailcubby.core.sorter.signals import Candidates
from mailcubby.core.sorter.tokens import Field
from mailcubby.core.sorter.unsorted import DRAGS
from mailcubby.core.times import DAY, WEEK

_OVERRULED = 0.6  # of that signal: a firm habit was broken
_AS_ALIKE = 0.8  # times as like the message as the best guess's lessons are
_WISH_LASTS = 2 * WEEK  # a wish outweighs lessons that merely arrived up to so long after it
_IDLE = 90 * DAY
_REPEATS = 8
_OWN_FOLDER = 2 / 3  # of a folder's lessons are from one sender
# Of a message's likeness to its sender's mail in a folder:
_FRESH_SUBJECT = 0.3  # below this it is about something else
_SAME = 0.6  # above this it is the same thing again
_BROKEN = 0.25  # so far below that mail's likeness to itself, it breaks the pattern


class Habits:
    """Of a batch of messages, drawn from their senders' lessons. Each answer has a row for each message."""

    def __init__(self, index: Index, found: Candidates, matches: Matches) -> None:
        self._index, self._found, self._rows = index, found, np.arange(len(found.folders))
        is_sender, own = matches.known.fields == Field.SENDER.value, matches.of_senders()
        self._message, self._lessons = matches.message[own], matches.lesson[own]
        self._folders = index.folders[self._lessons]
        self._is_wish = index.lessons.strength[self._lessons] == Strength.WISH.value

        count, senders = len(self._rows), matches.known.message[is_sender]
        self._has_backlog = sums(senders, matches.known.unsorted[is_sender], count) > 0
        self.heard = sums(self._message, None, count)  # how many of the sender's lessons
        # (message, candidate): all of those went to this folder, and the message keeps to their pattern.
        hits = np.square(found.signal("sender share")) * (self.heard[:, None] + 1)
        self._is_usual: Flags = (
            (hits > np.maximum(self.heard[:, None] - 0.5, 0))
            & (found.signal("template broken") < _BROKEN)
            & (found.folders != index.inbox)
        )

    def dragged(self) -> Flags:
        """(message, candidate): she has begun to put this sender's mail in a folder of its own."""
        heard = self.heard[:, None]
        is_own = (heard >= DRAGS) & (
            heard >= _OWN_FOLDER * np.expm1(self._found.signal("folder size")) - 0.01
        )
        is_deliberate = self._has_backlog | (sums(self._message, self._is_wish, len(heard)) >= DRAGS)
        is_dragged: Flags = self._is_usual & is_own & is_deliberate[:, None]
        return is_dragged

    def repeated(self, ranking: Ranking) -> Flags:
        """The sender has sent the same thing time after time, and all of it went to the best guess."""
        is_same = self._of_best("template likeness", ranking) >= _SAME
        is_repeated: Flags = self._is_usual[self._rows, ranking.best] & is_same & (self.heard >= _REPEATS)
        return is_repeated & ~self._has_backlog

    def corrected(self, ranking: Ranking) -> Flags:
        """Such mail last went elsewhere than to the best guess, or she lately moved some elsewhere."""
        overruled = [self._of_best(f"{field} overruled", ranking) for field in ("pair", "thread", "topic")]
        is_corrected: Flags = np.max(overruled, axis=0) >= _OVERRULED
        is_corrected &= self._rivals("neighbours nearest", ranking).any(axis=1)

        message, is_best = self._message, self._folders == ranking.folder[self._message]
        if (against := self._is_wish & ~is_best).any():
            received = self._index.lessons.received[self._lessons].astype(np.int64)
            confirmed = np.zeros(len(self._rows), np.int64)
            np.maximum.at(confirmed, message, (received - _WISH_LASTS * ~self._is_wish) * is_best)
            is_its_folder = self._found.folders[message] == self._folders[:, None]
            is_alike = (self._rivals("template likeness", ranking)[message] & is_its_folder).any(axis=1)
            is_corrected[message[against & is_alike & (received >= confirmed[message])]] = True
        return is_corrected

    def idle(self, ranking: Ranking) -> Flags:
        """Nothing has gone to the best guess for months, and an old correspondent writes of something new."""
        days = np.expm1(self._of_best("folder idle", ranking))
        days += 3 * np.expm1(self._of_best("mailbox silence", ranking))
        ties = np.max([self._of_best(f"{field} any", ranking) for field in ("channel", "thread", "topic")], 0)
        is_new = (ties == 0) & (self._of_best("template likeness", ranking) < _FRESH_SUBJECT)
        is_idle: Flags = (days * DAY >= _IDLE) & is_new & (self._of_best("sender any", ranking) > 0)
        is_idle &= ranking.folder != self._index.inbox
        return is_idle

    def _of_best(self, name: str, ranking: Ranking) -> Floats:
        return self._found.signal(name)[self._rows, ranking.best]

    def _rivals(self, name: str, ranking: Ranking) -> Flags:
        """(message, candidate): the other folders that have nearly as much of that signal as the best."""
        is_other = (self._found.folders != ranking.folder[:, None]) & (self._found.folders >= 0)
        rivals: Flags = is_other & (
            self._found.signal(name) > _AS_ALIKE * self._of_best(name, ranking)[:, None]
        )
        return rivals
