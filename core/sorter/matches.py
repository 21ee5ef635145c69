"""The lessons that share tokens with each of a batch of messages."""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mailcubby.core.sorter.arrays import Floats, Ints, ranks, spans
from mailcubby.core.sorter.index import LESSON_BITS, LESSON_MASK, Index
from mailcubby.core.sorter.tokens import HASH_BITS, HASH_MASK, Field, Tokens
from mailcubby.core.sorter.unsorted import Background

WORDS = 48  # of the words of a message's text that lessons have too, so many of the rarest speak
# A token speaks through at most so many of its lessons, those nearest in time.
HEARD = np.array([{Field.BODY: 20}.get(field, 48) for field in Field])

Value = TypeVar("Value", bound=np.generic)


class Questions(NamedTuple):
    """A batch of messages, and where among the lessons each one stands."""

    tokens: Tokens
    times: Ints
    places: Ints  # how many lessons came before it
    limits: Ints  # only the lessons numbered below this count; 1 or more
    is_backlog: bool = False


class Said(NamedTuple):
    """One entry for each token of each message."""

    message: Ints
    tokens: Ints
    fields: Ints
    seen: Floats  # how many lessons have the token
    unsorted: Floats  # and how many unsorted messages
    rarity: Floats  # 0 for a word that does not speak because rarer ones do


class Matches(NamedTuple):
    # For each message the time of the lesson before it; in a backlog that is older than all, of the first.
    # So years in which nothing was filed do not make every folder look disused.
    now: Ints
    said: Said
    known: Said  # only the tokens that speak
    heard: Ints  # for each of those, through how many lessons
    # One entry for each match of a token with a lesson:
    token: Ints  # a position in `known`
    message: Ints
    lesson: Ints
    message_folder: Ints  # a position in the flattened (message, folder)
    turns: Ints  # how many of the token's lessons lie between this one and the message

    def spread(self, of_tokens: NDArray[Value]) -> NDArray[Value]:
        """For each match, the value of its token."""
        return of_tokens.repeat(self.heard)

    def of_senders(self) -> Ints:
        """The positions of the matches by sender."""
        is_sender = self.known.fields == Field.SENDER.value
        return spans((self.heard.cumsum() - self.heard)[is_sender], self.heard[is_sender])


def match(index: Index, background: Background, questions: Questions) -> Matches:
    (values, counts, _), times, places, limits, is_backlog = questions
    tokens = values.astype(np.int64)
    message: Ints = np.arange(len(counts)).repeat(counts)
    fields, limit = tokens >> HASH_BITS, limits.repeat(counts)
    distinct, inverse = np.unique(tokens << LESSON_BITS | limit, return_inverse=True)
    bare = distinct >> LESSON_BITS
    first, end = index.find(bare, 0)[inverse], index.find(bare, distinct & LESSON_MASK)[inverse]
    seen, unsorted = (end - first).astype(np.float32), background.having(bare)[inverse]
    everywhere = seen + unsorted
    lacking = np.maximum((limit + background.size).astype(np.float32) - everywhere, 0)
    # Never near 0: in a small mailbox, a token that every lesson has may still be rare in new mail.
    rarity = np.log1p((lacking + 30) / (everywhere + 1)) * (tokens & HASH_MASK > 0)

    words = np.flatnonzero((fields == Field.BODY.value) & (seen > 0))
    by_rarity = np.sort(message[words] << 44 | everywhere[words].astype(np.int64) << 24 | words)
    rarity[by_rarity[ranks(by_rarity >> 44) >= WORDS] & (1 << 24) - 1] = 0
    said = Said(message, tokens, fields, seen, unsorted, rarity)
    speaking = np.flatnonzero(seen * rarity > 0)
    known, first, end = Said._make(column[speaking] for column in said), first[speaking], end[speaking]

    place = end if np.array_equal(places, limits) else index.find(known.tokens, places[known.message])
    heard = np.minimum(end - first, HEARD[known.fields])
    postings = spans(np.maximum(np.minimum(place - heard // 2, end - heard), first), heard)
    lessons, message = index.lessons_at(postings), known.message.repeat(heard)
    # In place: of all that is worked out, these arrays are by far the largest.
    message_folder = index.folders.take(lessons)
    message_folder += (known.message * len(index.names)).repeat(heard)
    postings -= (place - 1).repeat(heard)
    now = np.minimum(times, index.taught[np.maximum(places, 1) - 1])
    return Matches(
        now=np.maximum(now, index.taught[0]) if is_backlog else now,
        said=said,
        known=known,
        heard=heard,
        token=np.arange(len(heard)).repeat(heard),
        message=message,
        lesson=lessons,
        message_folder=message_folder,
        turns=np.abs(postings, out=postings),
    )
