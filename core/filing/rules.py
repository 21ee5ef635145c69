"""The few things a user wants certain: always leave, always file, or file only at a certain time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from mailcubby.core.text import fits, folded

if TYPE_CHECKING:
    from mailcubby.core.message.records import Message

When = Literal["auto", "arrival", "read"]
Values = str | tuple[str, ...]  # any one of them will do

TEXT_CONDITIONS = ("sender", "domain", "list", "to", "subject")

_MOST_LABELS = 127  # of any real host name
_WILD_STAR = re.compile(r"(?<![*\\])\*(?!\*)")  # a row of stars is decoration, as in ***SPAM***


class Header(Struct, frozen=True):
    name: str  # in lower case
    values: tuple[str, ...] = ()  # any one of them will do; without any, the header need only be there


Headers = tuple[tuple[Header, ...], ...]  # any one group will do, if all of its headers match


def each(values: Values | None) -> tuple[str, ...]:
    return (values,) if isinstance(values, str) else values or ()


class Rule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Matches when all of its conditions do. With neither `file` nor `leave`, it says only `when`."""

    name: str | None = None
    sender: Values | None = None
    domain: Values | None = None
    list: Values | None = None
    to: Values | None = None
    subject: Values | None = None
    header: Headers = ()
    file: str | None = None
    leave: bool = False
    when: When | None = None  # None: as for the folder

    def matches(self, message: "Message") -> bool:
        return _holds(self, _Facts(message))

    @property
    def title(self) -> str:
        """Its name, or else its conditions."""
        conditions = {field: each(getattr(self, field)) for field in TEXT_CONDITIONS}
        conditions["header"] = tuple(
            " and ".join(f"{one.name} {_either(one.values)}".strip() for one in group)
            for group in self.header
        )
        return self.name or ", ".join(f"{key}: {_either(some)}" for key, some in conditions.items() if some)


def header_names(rules: Iterable[Rule]) -> frozenset[str]:
    """The headers that must be read for these rules, in lower case."""
    return frozenset(header.name for rule in rules for group in rule.header for header in group)


def first_match(rules: Sequence[Rule], message: "Message") -> Rule | None:
    """Pass the same unchanged `rules` each time: they are indexed on first use."""
    if not rules:
        return None
    facts, index = _Facts(message), _shared(_Index(rules))
    return next((rules[at] for at in index.candidates(facts) if _holds(rules[at], facts)), None)


def _either(values: Sequence[str]) -> str:
    return " or ".join(values if len(values) <= 3 else [*values[:2], f"{len(values) - 2:,} more"])


class _Facts:
    """What conditions look at, folded once for all rules."""

    def __init__(self, message: "Message") -> None:
        envelope, self._details = message.envelope, message.details
        senders = {folded(envelope.sender), folded(message.features.relay or envelope.sender)}
        hosts = [sender.rpartition("@")[2].split(".")[-_MOST_LABELS:] for sender in senders]
        self.subject = folded(self._details.subject or envelope.subject)
        self.names = {
            "sender": senders,
            "domain": {".".join(labels[at:]) for labels in hosts for at in range(len(labels))},
            "list": {folded(envelope.list_id)} - {""},
            "to": set(map(folded, self._details.recipients)),
        }

    @cached_property
    def headers(self) -> list[tuple[str, str]]:
        return [(name, folded(value)) for name, value in self._details.headers]


def _holds(rule: Rule, facts: _Facts) -> bool:
    if rule.subject is not None and not _mentions(facts.subject, rule.subject):
        return False
    for field, names in facts.names.items():
        if (values := getattr(rule, field)) is not None:
            exact, patterns = _names(values)
            if exact.isdisjoint(names) and not any(fits(one, name) for one in patterns for name in names):
                return False
    return not rule.header or any(all(_has(facts, one) for one in group) for group in rule.header)


def _has(facts: _Facts, header: Header) -> bool:
    found = (text for name, text in facts.headers if name == header.name)
    return any(not header.values or _mentions(text, header.values) for text in found)


@lru_cache(maxsize=1 << 17)
def _names(values: Values) -> tuple[frozenset[str], tuple[str, ...]]:
    """Those to look up, and those with wildcards."""
    patterns = tuple(value for value in each(values) if "*" in value or "?" in value)
    return frozenset(map(folded, each(values))).difference(map(folded, patterns)), patterns


def _mentions(text: str, values: Values) -> bool:
    return any(plain in text or (pieces and _in_order(pieces, text)) for plain, pieces in _phrases(values))


def _in_order(pieces: Iterable[re.Pattern[str]], text: str) -> bool:
    at = 0
    for piece in pieces:
        if not (found := piece.search(text, at)):
            return False
        at = found.end()
    return True


@lru_cache(maxsize=1 << 17)
def _phrases(values: Values) -> tuple[tuple[str, tuple[re.Pattern[str], ...]], ...]:
    return tuple((phrase, tuple(_pieces(phrase))) for phrase in map(folded, each(values)))


def _pieces(phrase: str) -> Iterator[re.Pattern[str]]:
    """What lies between a pattern's wildcard stars. Nothing, if the phrase is plain text like "Ready?"."""
    parts = _WILD_STAR.split(phrase)
    if len(parts) > 1:
        for part in filter(None, parts):
            yield re.compile(".".join(map(re.escape, part.replace("\\*", "*").split("?"))), re.DOTALL)
    elif "\\*" in phrase:
        yield re.compile(re.escape(phrase.replace("\\*", "*")))


class _Index:
    """Finds the few rules that can match, by the addresses, domains and lists that they name."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules

    def __hash__(self) -> int:
        return id(self._rules)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Index) and other._rules is self._rules

    def candidates(self, facts: _Facts) -> list[int]:
        table = self._table
        keys = [None, *((field, name) for field, names in facts.names.items() for name in names)]
        return sorted({at for key in keys for at in table.get(key, ())})

    @cached_property
    def _table(self) -> dict[tuple[str, str] | None, list[int]]:
        """Under None are the rules that have to be tried on every message."""
        table = defaultdict(list)
        for at, rule in enumerate(self._rules):
            for key in _keys(rule):
                table[key].append(at)
        return table


def _keys(rule: Rule) -> Sequence[tuple[str, str] | None]:
    """A message that matches the rule has one of these."""
    for field in ("sender", "list", "domain", "to"):
        exact, patterns = _names(getattr(rule, field) or ())
        if exact and not patterns:
            return [(field, name) for name in exact]
    exact, patterns = _names(rule.sender or ())
    domains = [folded(one).partition("@")[2].rpartition("@")[2] for one in patterns]
    if patterns and all(domain and not _names(domain)[1] for domain in domains):  # *@shop.example
        return [*(("sender", name) for name in exact), *(("domain", domain) for domain in domains)]
    return [None]


@lru_cache(maxsize=16)
def _shared(index: _Index) -> _Index:
    return index
