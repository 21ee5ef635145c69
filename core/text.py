"""Text from mail and users: showing it safely, comparing it, and counting it."""

import re
from fnmatch import fnmatchcase
from unicodedata import combining, normalize

# Control characters, line and paragraph separators, direction overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str, *, newlines: bool = False) -> str:
    r"""`text` with nothing left in it that could drive a terminal or forge a log line.

    >>> printable("a\x1b[2J\nb")
    'a [2J b'
    """
    return _UNSAFE.sub(lambda match: "\n" if newlines and match[0] == "\n" else " ", text)


def fits(pattern: str, text: str) -> bool:
    """Match in any letter case. `*` and `?` are the only wildcards, so "[Gmail]/*" means what it says.

    >>> fits("[Gmail]/*", "[gmail]/Spam"), fits("*@example.org", "a@example.org.evil")
    (True, False)
    """
    return fnmatchcase(folded(text), folded(pattern).replace("[", "[[]"))


def folded(text: str) -> str:
    """The form in which two spellings of the same words compare equal."""
    return normalize("NFC", text).casefold()


def plain(text: str) -> str:
    """`text` as a search compares it: without letter case or accents."""
    if text.isascii():
        return text.lower()
    return "".join(each for each in normalize("NFKD", text.casefold()) if not combining(each))


def has_words(text: str, words: str) -> bool:
    """Whether a search for `words` finds `text`, whatever their case, accents and order.

    >>> has_words("Bank/Überweisungen", "uberw BANK")
    True
    """
    return all(map(plain(text).__contains__, plain(words).split()))


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "move"), counted(1200, "move")
    ('1 move', '1,200 moves')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]
