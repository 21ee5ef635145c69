"""The kinds of array that the sorter works in, and the few operations on them that numpy lacks."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def sums(cells: Ints, weights: ArrayLike | None, *shape: int) -> Floats:
    """An array of that shape in which each weight is added to its cell."""
    return np.bincount(cells, weights, prod(shape)).astype(np.float32).reshape(shape)


def maxima(cells: Ints, values: Floats, *shape: int) -> Floats:
    """An array of that shape with the greatest value given for each cell, and at least 0."""
    greatest = np.zeros(prod(shape), np.float32)
    np.maximum.at(greatest, cells, values)
    return greatest.reshape(shape)


def maxima_of_runs(runs: Ints, values: Floats, count: int) -> Floats:
    """The same, and much sooner, for values that are at least 0 and cells that are in order.

    >>> maxima_of_runs(np.array([0, 0, 2]), np.array([1.0, 3.0, 2.0]), 4).tolist()
    [3.0, 0.0, 2.0, 0.0]
    """
    edges, greatest = runs.searchsorted(np.arange(count + 1)), np.zeros(count, np.float32)
    has_any = edges[:-1] < edges[1:]
    greatest[has_any] = np.maximum.reduceat(values, edges[:-1][has_any])
    return greatest


def spans(starts: Ints, sizes: Ints) -> Ints:
    """The ranges that begin at `starts`, one after another.

    >>> spans(np.array([7, 0, 2]), np.array([2, 0, 3])).tolist()
    [7, 8, 2, 3, 4]
    """
    offsets: Ints = (starts + sizes - sizes.cumsum()).repeat(sizes)
    offsets += np.arange(len(offsets))
    return offsets


def firsts(values: Ints) -> Flags:
    """Where each run of equal values begins."""
    is_first = np.ones(len(values), bool)
    is_first[1:] = values[1:] != values[:-1]
    return is_first


def ranks(values: Ints) -> Ints:
    """Each position's distance from the beginning of its run of equal values.

    >>> ranks(np.array([5, 5, 5, 2, 5])).tolist()
    [0, 1, 2, 0, 0]
    """
    positions = np.arange(len(values))
    return positions - np.maximum.accumulate(positions * firsts(values))
