"""The sorter: learns and forgets lessons, and says where a message belongs and how sure that is."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, Self

from mailcubby.core.message.features import Features
from mailcubby.core.sorter import snapshot
from mailcubby.core.sorter.evidence import Teller
from mailcubby.core.sorter.judgement import Judgement, judge, predictions
from mailcubby.core.sorter.knowledge import Knowledge, know
from mailcubby.core.sorter.lessons import Lessons
from mailcubby.core.sorter.records import Prediction, Strength
from mailcubby.core.sorter.signals import batch_size

_NO_GUESS = Prediction(None, 0.0, None)


class Stores(NamedTuple):
    lessons: Lessons
    unsorted: Lessons

    def of(self, strength: Strength) -> Lessons:
        return self.lessons if strength else self.unsorted


class Sorter:
    """Every answer is a function of the current lessons alone, whatever was learned or asked before.

    A lesson for "INBOX" means "leave such mail alone", unless the other lessons show that it was only never
    sorted.
    """

    def __init__(self, *, lean: bool = False) -> None:
        """A `lean` sorter lets go of lessons that are far too old to count; see `is_complete`."""
        self._held = Stores(Lessons(lean), Lessons(lean))
        # Each by whether it is for the backlog. What is out of date still saves work.
        self._knowledge: dict[bool, Knowledge | None] = {}
        self._up_to_date: set[bool] = set()

    def add(
        self, features: Features, folder: str, received: int, strength: Strength = Strength.PLAIN
    ) -> None:
        self._held.of(strength).add(features, folder, received, strength)
        self._up_to_date.clear()

    def remove(
        self, features: Features, folder: str, received: int, strength: Strength = Strength.PLAIN
    ) -> None:
        self._stores().of(strength).remove(features, folder, received, strength)
        self._up_to_date.clear()

    def judge(self, features: Features, received: int) -> Prediction:
        return self.judge_many([(features, received)])[0]

    def judge_many(self, mail: Iterable[tuple[Features, int]], *, backlog: bool = False) -> list[Prediction]:
        """With `backlog` the messages lie in INBOX, so of its lessons only the wishes mean "stay"."""
        if not (known := self._known(backlog)):
            return [_NO_GUESS for _ in mail]
        return [each for batch in _judged(known, mail, backlog) for each in predictions(known.index, batch)]

    def explain(self, features: Features, received: int) -> tuple[str, ...]:
        """The evidence for the best guess, strongest first."""
        return self.explain_many([(features, received)])[0]

    def explain_many(
        self, mail: Iterable[tuple[Features, int]], *, backlog: bool = False
    ) -> list[tuple[str, ...]]:
        return [evidence for _, evidence in self.judge_explained(mail, backlog=backlog)]

    def judge_explained(
        self,
        mail: Iterable[tuple[Features, int]],
        *,
        backlog: bool = False,
        wanted: Callable[[int, Prediction], bool] = lambda position, prediction: True,
    ) -> list[tuple[Prediction, tuple[str, ...]]]:
        """Both from one weighing. The evidence is empty where it is not `wanted`."""
        if not (known := self._known(backlog)):
            return [(_NO_GUESS, ()) for _ in mail]
        teller, answers = Teller(known), list[tuple[Prediction, tuple[str, ...]]]()
        for batch in _judged(known, mail, backlog):
            made = predictions(known.index, batch)
            is_wanted = [wanted(position, each) for position, each in enumerate(made, len(answers))]
            answers += zip(made, teller.tell(batch, is_wanted), strict=True)
        return answers

    def prepare(self, *, backlog: bool = False) -> None:
        """Do now the work that a change of lessons leaves for the next `judge`."""
        self._known(backlog)

    def lessons(self) -> dict[str, int]:
        """How many each folder has, without those that were given as UNSORTED."""
        tallies = sorted(self._stores().lessons.folders.items())
        return {folder: tally.size for folder, tally in tallies if tally.size}

    @property
    def is_complete(self) -> bool:
        """False if a lean sorter has forgotten so much that what it let go would count. Teach a new one."""
        return all(store.is_complete for store in self._stores())

    def to_parts(self) -> Iterator[bytes]:
        """A snapshot. Change no lesson until its last part has been taken."""
        return snapshot.encode(self._stores())

    @classmethod
    def from_parts(cls, parts: Iterable[bytes]) -> Self:
        """Raises ValueError if `parts` are not all those of a snapshot by this version."""
        sorter = cls()
        sorter._held = Stores(*snapshot.decode(parts))
        return sorter

    def _stores(self) -> Stores:
        """With every lesson in them: a subclass may put off adding some until now."""
        return self._held

    def _known(self, backlog: bool) -> Knowledge | None:
        if backlog not in self._up_to_date:
            self._knowledge[backlog] = know(*self._stores(), backlog, self._knowledge.get(backlog))
            self._up_to_date.add(backlog)
        return self._knowledge[backlog]


def _judged(known: Knowledge, mail: Iterable[tuple[Features, int]], backlog: bool) -> Iterator[Judgement]:
    mail = iter(mail)
    while batch := list(islice(mail, batch_size(known.index))):
        yield judge(known, batch, backlog)
