"""Drills: features drawn at random, in streams that each belong together for one reason alone.

Whole messages, real or invented, show many reasons at once, and the ranker would lean on the commonest.
"""

from itertools import accumulate
from random import Random
from typing import NamedTuple

from mailcubby.core.inbox import INBOX
from mailcubby.core.message.features import Features
from mailcubby.core.sorter.records import Lesson
from mailcubby.core.times import DAY

_VOCABULARY = [f"w{rank}" for rank in range(5000)]
_ZIPF = list(accumulate(1 / (rank + 20) for rank in range(len(_VOCABULARY))))
_KINDS = ("robot", "robot", "robot", "people", "company", "list", "alias", "blind copy", "topic", "threads")
_LABELLED = ("list", "alias", "blind copy", "threads")


class Stream:
    """Mail that belongs together, for a reason that depends on its kind."""

    def __init__(self, random: Random, owner: "Owner", twin: "Stream | None" = None) -> None:
        """A `twin` is a robot that sends this stream too, as a shop does its receipts and its adverts."""
        self._random, self._owner = random, owner
        self.name = self._new()
        self._kind = "robot" if twin else random.choice(_LABELLED if owner.is_bare else _KINDS)
        self._domain = random.choice([f"{self._new()}.example"] * 3 + [owner.domain])
        self._senders = [f"{self._new()}@{self._domain}" for _ in range(1 if self._kind == "robot" else 4)]
        is_templated = self._kind in ("robot", "topic") or (random.random() < 0.5 and not owner.is_bare)
        self._subjects = [self._words(random.randint(1, 4)) for _ in range(random.choice([1, 1, 4]))]
        self._template = self._words(random.choice([4, 8, 15, 40]))
        if owner.phrases:  # unrelated mail has words in common too
            self._template += random.sample(owner.phrases, min(len(owner.phrases), random.randint(0, 4)))
        owner.phrases += self._template
        self._sameness = random.choice([0.5, 0.9, 1]) if is_templated else 0
        self._has_colleagues = random.random() < 0.6 and not owner.is_bare
        self._repeats_subjects = random.random() < 0.8
        self._regularity = random.choice([0.5, 0.8, 0.95])
        self._threads: list[Features] = []
        if twin:
            self._senders, self._sameness, self._regularity = twin._senders, max(self._sameness, 0.9), 1
            self._template += twin._template[: random.choice([0, 2, len(twin._template) // 2])]

    @property
    def is_template(self) -> bool:
        return self._kind == "robot" and self._sameness >= 0.9 and len(self._template) >= 8

    def message(self) -> Features:
        random, owner, kind = self._random, self._owner, self._kind
        newcomer = f"{self._new()}@{self._new()}.example"
        colleague = random.choice(owner.colleagues) if self._has_colleagues else newcomer
        sender = {
            "company": f"{self._new()}@{self.name}.example",
            "list": colleague if random.random() < 0.3 else newcomer,
            "alias": newcomer,
            "blind copy": newcomer,
            "topic": colleague,
            "threads": colleague,
        }.get(kind, random.choice(self._senders))
        alias = owner.address.replace("@", f"+{self.name}@")
        to = {"alias": alias, "list": owner.list_address(self.name)}
        # Now and then a regular correspondent writes about something else, and is filed all the same.
        sameness = self._sameness if kind == "topic" or random.random() < self._regularity else 0
        subject = (
            random.choice(self._subjects)
            if self._repeats_subjects and random.random() < sameness
            else self._words(3)
        )
        subject = [*subject, *[self._new()] * (random.random() < owner.serial_numbers)]
        words = [word for word in self._template if random.random() < sameness]
        words += self._words(random.randint(0, owner.chatter) + 5 * (not words))
        references: tuple[str, ...] = ()
        if kind == "threads" and self._threads and (owner.is_bare or random.random() < 0.8):
            parent = random.choice(self._threads[-3:])
            references = (*parent.references[: random.randint(0, 1)], parent.message_id)
            subject = (
                parent.subject.split()
                if random.random() < self._regularity and not owner.is_bare
                else self._words(3)
            )
        features = Features(
            sender=sender,
            list_id=f"{self.name}.lists.example" if kind == "list" else "",
            to=(to.get(kind, owner.address),),
            delivered_to=alias if kind == "blind copy" else "",
            message_id=self._new(),
            references=references,
            subject=" ".join(subject),
            words=" ".join(dict.fromkeys(words)),
        )
        self._threads.append(features)
        return features

    def _words(self, count: int) -> list[str]:
        words = self._random.choices(_VOCABULARY, cum_weights=_ZIPF, k=count)
        return [self._new() if self._random.random() < self._owner.novelty else word for word in words]

    def _new(self) -> str:
        return f"x{self._random.getrandbits(40):x}"


class Owner:
    """What the streams of one mailbox have in common."""

    def __init__(self, random: Random) -> None:
        self.domain = "home.example"
        self.address = f"me@{self.domain}"
        self.colleagues = [f"colleague{number}@{self.domain}" for number in range(random.choice([3, 5, 10]))]
        self.phrases: list[str] = []
        self.is_bare = random.random() < 0.15  # a header is all that holds each stream together
        # The share of words that occur nowhere else.
        self.novelty = 1 if self.is_bare else random.choice([0, 0.2, 1])
        self.chatter = random.choice([0, 3, 10, 30])
        self.serial_numbers = random.choice([0, 0.5, 1, 1])
        self._lists_hide_me = random.random() < 0.6

    def list_address(self, name: str) -> str:
        return f"{name}@lists.example" if self._lists_hide_me else self.address


class Drill(NamedTuple):
    mail: list[Lesson]  # in order of arrival
    after_corrections: list[Lesson]  # the mail that next came from a stream whose last went somewhere new
    next_mail: list[Lesson]  # one more message from each stream
    strangers: list[Lesson]  # mail to the same person that belongs in none of the folders


def drill(random: Random) -> Drill:
    owner = Owner(random)
    streams = [Stream(random, owner) for _ in range(random.choice([1, 1, 2, 2, 3, 4, 5, 8]))]
    twins = [Stream(random, owner, stream) for stream in streams if stream.is_template]
    streams += [twin for twin in twins if random.random() < 0.4]
    folders = [random.choice([stream.name, f"folder{number}"]) for number, stream in enumerate(streams)]
    if len(streams) > 2 and random.random() < 0.3:
        folders[0] = random.choice([INBOX, folders[1]])
    count = len(streams) * random.choice([8, 15, 30, 60])
    starts = [0] + [random.choice([0, 0, random.randrange(count)]) for _ in streams[1:]]
    # Some streams fall silent for a long time, as a quarterly bill does.
    ends = [count] + [
        start + 5 + random.randrange(count // 2) if random.random() < 0.3 else count for start in starts[1:]
    ]
    pause, time = random.choice([60, 3600, DAY, 7 * DAY]), 1_700_000_000
    corrected_at, corrected = random.randrange(count // 2, count), None

    made = Drill([], [], [], [])
    for number in range(count):
        time += random.randint(1, 2 * pause)
        which = random.choice([which for which, start in enumerate(starts) if start <= number < ends[which]])
        lesson = Lesson(streams[which].message(), folders[which], time)
        if which == corrected:
            made.after_corrections.append(lesson)
            corrected = None
        if number == corrected_at:
            others = [
                folder for folder in dict.fromkeys([INBOX, "new", *folders]) if folder != folders[which]
            ]
            lesson, corrected = Lesson(lesson.features, random.choice(others), time), which
            if random.random() < 0.6:  # a change of mind, not an exception
                folders[which] = lesson.folder
        made.mail.append(lesson)
    used = {lesson.folder for lesson in made.mail}
    made.next_mail.extend(
        Lesson(stream.message(), folder, time + 2)
        for stream, folder in zip(streams, folders, strict=True)
        if folder in used
    )
    made.strangers.extend(
        Lesson(Stream(random, owner).message(), "", random.choice(made.mail).received) for _ in range(6)
    )
    return made
