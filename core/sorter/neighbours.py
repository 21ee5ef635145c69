"""Where the lessons that are most like each message went."""

import numpy as np

from mailcubby.core.sorter.arrays import Floats, Ints, maxima, maxima_of_runs, sums
from mailcubby.core.sorter.index import Index
from mailcubby.core.sorter.matches import Matches, Said
from mailcubby.core.sorter.tokens import Field, likeness
from mailcubby.core.times import DAY

_WEIGHTS = {
    Field.SOURCE: 0.8,
    Field.TOPIC: 2,
    Field.THREAD: 2,
    Field.TO: 0.6,
    Field.PEOPLE: 0.7,
    Field.BODY: 1,
    Field.NAME: 0.3,
}
_FIELD_WEIGHTS = np.array([_WEIGHTS.get(field, 1.5) for field in Field], np.float32)


def neighbours(index: Index, matches: Matches, sketches: Ints) -> dict[str, Floats]:
    """Signals by (message, folder), from the lessons that share the most with each message."""
    count, folders = len(matches.now), len(index.names)
    totals = sums(matches.said.message, _weights(matches.said), count) + 1e-9
    weights = _weights(matches.known) / totals[matches.known.message]
    # Each (message, lesson) is stood for by the last of its matches, which spares sorting them.
    stand_ins = np.empty(count * len(index), np.int32)
    pairs = matches.lesson * count
    pairs += matches.message
    stand_ins[pairs] = np.arange(len(pairs), dtype=np.int32)
    # The share of the message that a lesson has too. Long lessons have more by chance, and are scaled down.
    similarity = np.zeros(len(pairs), np.float32)
    np.add.at(similarity, stand_ins.take(pairs), matches.spread(weights))
    similarity *= index.scales.take(matches.lesson)
    top = maxima_of_runs(matches.message, similarity, count)
    kept = np.flatnonzero(similarity > matches.spread(top[matches.known.message] / 4))
    near, cells = similarity[kept], matches.message_folder[kept]
    message, lessons = matches.message[kept], matches.lesson[kept]
    days = np.abs(index.taught[lessons] - matches.now[message]).astype(np.float32) * np.float32(1 / DAY)
    relative = near / top[message]
    steep = relative * relative * relative * np.sqrt(relative)

    def shares(votes: Floats) -> Floats:
        by_folder = sums(cells, votes, count, folders)
        of_all: Floats = by_folder / (sums(message, votes, count)[:, None] + 1e-9)
        return of_all

    alike = np.maximum(likeness(index.sketches.take(lessons, 0), sketches.take(message, 0)), 0)
    heard = matches.heard.astype(np.float32)
    votes = weights / (heard + 1)
    voted = sums(matches.known.message, votes * heard, count)[:, None] + 1e-9
    return {
        "neighbours broad": shares(steep / relative),
        "neighbours close": shares(steep * steep),
        "neighbours lately": shares(steep / (1 + days / 10)),
        "neighbours nearest": maxima(cells, near, count, folders),
        "neighbours nearest lately": maxima(cells, near * np.exp(days / -30), count, folders),
        "neighbours today": shares(relative * relative / (days + 0.3)),
        "neighbours nearest today": maxima(cells, near / (1 + days), count, folders),
        "neighbours likeness": maxima(cells, alike, count, folders),
        "neighbours alike": shares(np.square(np.square(10 * alike)) * alike / (1 + days / 30)),
        "neighbours vote": sums(matches.message_folder, matches.spread(votes), count, folders) / voted,
    }


def _weights(said: Said) -> Floats:
    weights: Floats = np.square(said.rarity * _FIELD_WEIGHTS[said.fields])
    return weights


def senders_mail(
    index: Index, matches: Matches, sketches: Ints, slots: Ints, width: int
) -> dict[str, Floats]:
    """By (message, candidate): how the message compares with what its sender has in the folder.

    `slots` gives each match's candidate.
    """
    shape, own = (len(sketches), width), matches.of_senders()
    cells = matches.message[own] * width + slots[own]
    order = np.argsort(cells, kind="stable")
    cells, own = cells[order], own[order]
    theirs = index.sketches.take(matches.lesson[own], 0)
    alike = maxima(cells, likeness(theirs, sketches.take(matches.message[own], 0)), *shape)
    pairs = np.flatnonzero(cells[1:] == cells[:-1])
    sameness = sums(cells[pairs], likeness(theirs[:-1], theirs[1:])[pairs], *shape)
    sameness = np.maximum(sameness, 0) / (sums(cells[pairs], None, *shape) + 0.1)
    return {
        "template likeness": alike,
        "template sameness": sameness,
        "template broken": np.maximum(sameness - alike, 0),
    }
