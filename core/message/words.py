"""Text cut into words, in any script."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from operator import add
from string import ascii_lowercase, digits

# Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han are written without spaces; Hangul glues particles on.
_UNSPACED = "\u0e00-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff"
# \w leaves out the combining vowel signs that Hebrew, Arabic and Indic words are spelled with.
_SIGNS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
_NOT_WORD = re.compile(f"[^\\w{_SIGNS}{_UNSPACED}]")
_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Za-z])")
_GAP = re.compile(r"\s")
_NO_WIDTH = "\u00ad\u034f\u200b\u200c\u200d\u200e\u200f\u2060\u2800\u3164\ufeff"
_CHARS_PER_WORD = 11  # of prose, for each new telling word
_ASCII = bytes(range(128))
_ASCII_WORDS = re.sub(rb"[^a-z0-9]", b" ", _ASCII.lower()) + bytes(range(128, 256))  # a table for UTF-8

# Common words of any language count for little, because they are common. These are left out altogether:
# that saves room, and among a few hundred subjects even "this" can seem to mark a folder.
_FILLER = frozenset(
    """a about after all also am an and any are as at be been before but by can cc com could did do does for
    from get had has have he hello her here hi him his how http https i if in into is it its just know let
    like ll me more my no not now of on one only or org other our out please re s see sent she should so some
    subject t than thanks that the their them then there these they this to up us ve was we were what when
    which who will with would www you your""".split()  # noqa: SIM905
).union(digits, ascii_lowercase)


def split_words(text: str) -> list[str]:
    """The words of `text` in lower case. Scripts without spaces give overlapping pairs of characters.

    >>> split_words("Größe_10 m², 請求書")
    ['größe', '10', 'm2', '請求', '求書']
    """
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).lower()
        # Patterns are slow, and most mail has only a few such characters: search those alone.
        others = text.encode(errors="replace").translate(None, _ASCII).decode()
        for character in set(_NOT_WORD.findall(others)):
            text = text.replace(character, " ")
        if _UNSPACED_RUN.search(others):
            text = _UNSPACED_RUN.sub(_pairs, text)
    return text.encode("utf-8", "replace").translate(_ASCII_WORDS).decode().split()


def telling_words(text: str, limit: int) -> list[str]:
    """The first distinct words that could say what `text` is about.

    >>> telling_words("The invoice for May is the invoice you asked for", 2)
    ['invoice', 'may']
    """
    found: dict[str, None] = {}
    start, size = 0, len(text)
    while start < size and len(found) < limit:
        end = start + max((limit - len(found)) * _CHARS_PER_WORD + 100, min(start // 3, 2000))
        if end < size and (gap := _GAP.search(text, end, end + 100)):
            end = gap.start()
        for word in split_words(text[start:end]):
            if word not in _FILLER:
                found[word] = None
        start = end
    return [*found][:limit]


def without_padding(text: str) -> str:
    """Without the characters of no width that senders fill previews with, or break words up with."""
    if not text.isascii():
        for character in _NO_WIDTH:
            if character in text:
                text = text.replace(character, "")
    return text


def without_filler(words: Iterable[str]) -> Iterator[str]:
    return filterfalse(_FILLER.__contains__, words)


def name_words(name: str) -> dict[str, float]:
    """The words that a mention of `name` may use, and how much of the name each stands for.

    >>> sorted(name_words("Work/BigDeal").items())
    [('big', 0.25), ('bigdeal', 0.5), ('deal', 0.25), ('work', 0.5)]
    """
    words, pieces = set(split_words(name)), set(split_words(_JOINT.sub(" ", name)))
    shares = {piece: len(words - pieces) / len(words) / len(pieces - words) for piece in pieces - words}
    return shares | {word: 1 / len(words) for word in words}


def _pairs(match: re.Match[str]) -> str:
    run = match[0]
    return f" {' '.join(map(add, run, run[1:])) or run} "
