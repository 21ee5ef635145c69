"""The count table: how often each word occurs under each label, kept as running totals."""

from collections.abc import Sequence
from typing import TypeVar

_Key = TypeVar("_Key")


class Counts:
    """Read the attributes freely; change them only through `add` and `remove`. No zero is ever stored.

    >>> counts = Counts()
    >>> counts.add(["win", "win", "cash"], "spam")
    >>> counts.count("win", "spam"), counts.sizes["spam"], counts.examples["spam"], len(counts.words)
    (2, 3, 1, 2)
    """

    def __init__(self) -> None:
        self.examples: dict[str, int] = {}  # label -> examples
        self.sizes: dict[str, int] = {}  # label -> words in its examples, with repeats
        self.words: dict[str, dict[str, int]] = {}  # each word of the vocabulary -> label -> occurrences
        self._added: dict[tuple[str, ...], int] = {}

    def add(self, words: Sequence[str], label: str) -> None:
        example = (label, *words)
        self._added[example] = self._added.get(example, 0) + 1
        self.examples[label] = self.examples.get(label, 0) + 1
        self.sizes[label] = self.sizes.get(label, 0) + len(words)
        for word in words:
            if row := self.words.get(word):
                row[label] = row.get(label, 0) + 1
            else:
                self.words[word] = {label: 1}

    def remove(self, words: Sequence[str], label: str) -> None:
        """Undo one earlier `add`. Raises ValueError, and changes nothing, if there was none."""
        example = (label, *words)
        if example not in self._added:
            raise ValueError(f"this example was never learned as {label!r}, so it cannot be forgotten")
        _decrement(self._added, example)
        _decrement(self.examples, label)
        self.sizes[label] -= len(words)
        if label not in self.examples:
            del self.sizes[label]
        for word in words:
            _decrement(self.words[word], label)
            if not self.words[word]:
                del self.words[word]

    def count(self, word: str, label: str) -> int:
        return self.words.get(word, {}).get(label, 0)


def _decrement(table: dict[_Key, int], key: _Key) -> None:
    if table[key] == 1:
        del table[key]
    else:
        table[key] -= 1
