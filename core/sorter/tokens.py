"""Features cut into tokens: 32-bit numbers, with the field in the top four bits and then a hash."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from mailcubby.core.message.features import Features
from mailcubby.core.message.words import split_words, without_filler
from mailcubby.core.sorter.arrays import Floats, Ints, firsts

HASH_BITS = 28
HASH_MASK = (1 << HASH_BITS) - 1
LASTING = 5  # the first fields have one token each, and count for longer than the rest
SKETCH_BITS = 512

_SUBJECT_WORDS = 16
_NAME_WORDS = 6
_RECIPIENTS = 8
_BIT_SHARES = np.full(SKETCH_BITS // 64, 1 / SKETCH_BITS, np.float32)
_BASE = 0x9E3779B1  # of the polynomial hash; odd, so that it has an inverse


class Field(IntEnum):
    SENDER = 0
    SOURCE = 1  # the mailing list, or else the sender's domain
    PAIR = 2  # this sender writing to these recipients
    CHANNEL = 3  # the mailing list, or the plus-address: labels that were made for sorting by
    TOPIC = 4  # the whole subject
    THREAD = 5
    TO = 6
    PEOPLE = 7  # everyone on the message, in whatever role
    SUBJECT = 8
    BODY = 9  # with the words of SUBJECT and NAME, so that a word counts wherever it turns up next
    NAME = 10  # the words of the sender's name and address, the list's name and plus-address tags


FIELDS = len(Field)


class Tokens(NamedTuple):
    """Of a batch of messages. A missing LASTING token has the hash 0, which matches nothing."""

    values: Ints  # each message's in turn, sorted and distinct
    counts: Ints  # (message)
    sketches: Ints  # (message, word of 64 bits): a bit is set for each BODY token


def tokenise(messages: Sequence[Features]) -> Tokens:
    hashes, pieces = _hashes([*chain.from_iterable(map(_pieces, messages))])
    message, fields = (each.take(pieces) for each in np.divmod(np.arange(len(messages) * FIELDS), FIELDS))
    keys = (message << 32 | fields << HASH_BITS | hashes)[(hashes > 0) | (fields < LASTING)]
    keys.sort()
    keys = keys[firsts(keys)]
    bits = np.zeros(len(messages) * SKETCH_BITS, bool)
    bits[
        (message * SKETCH_BITS + (hashes & SKETCH_BITS - 1))[(fields == Field.BODY.value) & (hashes > 0)]
    ] = True
    sketches = np.packbits(bits).view(np.uint64).reshape(len(messages), -1)
    return Tokens(keys.astype(np.uint32), np.bincount(keys >> 32), sketches)


def texts(messages: Sequence[Features], tokens: Ints) -> list[list[str]]:
    """(message, field): the text behind the one token given for each, or "" if the message lacks it."""
    written = [*chain.from_iterable(map(_pieces, messages))]
    hashes, pieces = _hashes(written)
    found = np.flatnonzero(hashes == (tokens.ravel() & HASH_MASK)[pieces])
    words, told = " ".join(written).split(" "), [""] * len(written)
    for position, piece in zip(found.tolist(), pieces[found].tolist(), strict=True):
        told[piece] = words[position].replace("\t", " ")
    return [told[start : start + FIELDS] for start in range(0, len(told), FIELDS)]


def word_hashes(words: Sequence[str]) -> Ints:
    """The part of each word's token that is the same in every field."""
    return _hashes(words)[0]


def likeness(these: Ints, those: Ints) -> Floats:
    """How far pairs of sketches agree: 1 for the same words, and about 0 for unrelated ones."""
    # The counts are small whole numbers, so the product adds them exactly, and sooner than a sum would.
    first, second, both = (
        np.bitwise_count(each).astype(np.float32) @ _BIT_SHARES for each in (these, those, these & those)
    )
    spread = np.sqrt(first * (1 - first) * second * (1 - second))
    result: Floats = (both - first * second) / (spread + 1e-9)
    return result


def _pieces(features: Features) -> tuple[str, ...]:
    """For each field, its tokens with spaces between them."""
    local, at, domain = features.sender.rpartition("@")
    sender = local.partition("+")[0] + at + domain  # robots put a serial number after the plus
    to = " ".join((*features.to[:_RECIPIENTS], features.delivered_to))
    plus_addresses = [address for address in to.split() if "+" in address] if "+" in to else []
    tags = [address.partition("@")[0].partition("+")[2] for address in plus_addresses]
    name = split_words(" ".join([*tags, features.list_id, sender, features.sender_name]))[:_NAME_WORDS]
    subject = " ".join(
        islice(without_filler(f"{features.subject} {features.attachments}".split()), _SUBJECT_WORDS)
    )
    return (
        sender.replace(" ", "\t"),
        (features.list_id or features.relay.rpartition("@")[2] or domain).replace(" ", "\t"),
        sender and "\t".join([sender, *sorted(features.to)]).replace(" ", "\t"),
        features.list_id.replace(" ", "\t") or "".join(plus_addresses[:1]),
        features.subject.replace(" ", "\t"),
        " ".join((features.message_id, *features.references)),
        to,
        " ".join((features.relay, sender, *features.to, *features.cc)[: _RECIPIENTS + 1]),
        subject,
        " ".join([subject, *without_filler(name), features.words]),
        " ".join(name),
    )


def _hashes(pieces: Sequence[str]) -> tuple[Ints, Ints]:
    """The hash of everything between spaces (0 where that is nothing), and the piece that it is from."""
    encoded = [*map(str.encode, pieces), b""]
    text = np.frombuffer(b" ".join(encoded), np.uint8)
    ends = np.flatnonzero(text == ord(" ")) + 1
    starts = np.concatenate([[0], ends[:-1]])
    powers, inverses = _powers(len(text).bit_length())
    hashes = np.add.reduceat(text * powers[: len(text)], starts, dtype=np.uint32) * inverses.take(starts)
    piece_ends = (np.fromiter(map(len, encoded), np.int64, len(pieces)) + 1).cumsum()
    counts = np.diff(ends.searchsorted(piece_ends, "right"), prepend=0)
    return (hashes >> 32 - HASH_BITS) * (ends - starts > 1), np.arange(len(pieces)).repeat(counts)


@cache
def _powers(bits: int) -> tuple[Ints, Ints]:
    """What each byte of a text is multiplied by, and what takes a token's own position out again."""
    powers, inverses = (
        np.full(1 << bits, base, np.uint32).cumprod(dtype=np.uint32)
        for base in (_BASE, pow(_BASE, -1, 1 << 32))
    )
    return powers, inverses * np.uint32(_BASE)
