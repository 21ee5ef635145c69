"""What one message's words and headers say about its kind."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from msgspec import Struct

from mailcubby.core.message.features import Features, Trait
from mailcubby.core.message.records import Message
from mailcubby.core.message.words import split_words
from mailcubby.core.organize import origin, vocabulary
from mailcubby.core.organize.kinds import Kind
from mailcubby.core.organize.lexicon import Lexicon

_HTML, _BULK, _AUTOMATIC = Trait.HTML.value, Trait.BULK.value, Trait.AUTOMATIC.value

# Points for a kind.
_TELLING, _HINT, _SENDER, _IN_TEXT = 3.0, 1.0, 2.0, 0.5
_MOST_FROM_TEXT, _NUDGE = 3.0, 1.5
_BRIEF = 25  # distinct words, which in HTML are an advert's captions or an app's nudge
_IF_SUBSCRIBED = {Kind.NEWSLETTER: 1.75, Kind.PROMOTION: 1.25}  # one can unsubscribe from it
_IF_BULK = {Kind.NOTIFICATION: 1.25, Kind.NEWSLETTER: 1.0, Kind.PROMOTION: 0.75}  # it only says Precedence
_IF_NOT = {Kind.NOTIFICATION: 1.25, Kind.RECEIPT: 0.75}

_WORDS = Lexicon(
    {(kind, _TELLING): words for kind, words in vocabulary.TELLING.items()}
    | {(kind, _HINT): words for kind, words in vocabulary.HINTING.items()}
)
_SENDERS = Lexicon(vocabulary.IN_SENDERS)

# These hold in any language.
_MONEY = r"(?:[$£€¥₹] ?\d+|\d+ ?[€円元])"
_REDUCTION = re.compile(
    rf"(?:\d ?%|{_MONEY}) ?(?:off\b|de remise|auf\b|sur\b|en tod|su tutt|op al|オフ|引)|(?:^|\s)[-−–]\d\d ?%"
    rf"|\b(?:save|up to|extra|bis zu|jusqu.à|hasta|até|fino al|tot) (?:un )?-?(?:\d\d ?%|{_MONEY})",
    re.IGNORECASE,
)
_PERCENT = re.compile(r"\b[1-8][05] ?[%％]|%[1-8][05]\b")
_REFERENCE = re.compile(r"\d{5}|\d{3}-\d{3}|[A-Z]-?\d{4}")
_ISSUE = re.compile(r"(?:#|№|\b(?:issue|no|nr|vol|n°)\.? ?)\d{1,3}\b", re.IGNORECASE)
_TICKET = re.compile(r"(?:^|[\[(])[A-Z]{2,10}-\d{1,3}\b")
# "Ana poked you"
_DEED = re.compile(r"^[A-Z]\w+(?: [A-Z]\w+)? (?:has |just )?(?:\w{2,}ed|gave|sent|left) your?\b")
_PRICE = re.compile(r"[$£€] ?\d+[.,]\d\d\b|\d[.,]\d\d ?(?:€|kr|zł|EUR|USD|GBP|CHF)")


class Clues(Struct, frozen=True, gc=False):
    scores: dict[Kind, float]
    plain_kind: Kind | None = None  # what its subject, or the way that it came, leaves little doubt of
    is_subscribed: bool = False

    @property
    def kind(self) -> Kind:
        return best(self.scores)

    @property
    def is_routine(self) -> bool:
        """Whether it reads like a receipt, a notice or an advert, and not only by one word."""
        return self.kind is not Kind.NEWSLETTER and self.scores[self.kind] >= _TELLING + 2 * _HINT

    @property
    def is_surely_receipt(self) -> bool:
        """A newsletter may write about invoices, so it takes more than the word."""
        if self.plain_kind is not Kind.RECEIPT:
            return False
        others = max(score for kind, score in self.scores.items() if kind is not Kind.RECEIPT)
        return not self.is_subscribed or self.scores[Kind.RECEIPT] >= others + 2 * _HINT

    def among(self, usual: Collection[Kind]) -> Kind:
        """Its kind, given those that its source is known to send."""
        if self.is_surely_receipt:
            return Kind.RECEIPT
        scores = {kind: score for kind, score in self.scores.items() if kind in usual}
        if scores.get(Kind.RECEIPT, 0) < self.scores[self.kind] - _IN_TEXT:
            scores.pop(Kind.RECEIPT, None)  # an advert among receipts is the mistake that people mind
        return best(scores or self.scores)


def best(scores: dict[Kind, float]) -> Kind:
    return max(scores, key=scores.__getitem__)


def kind_on_list(features: Features) -> Kind:
    return Kind.NOTIFICATION if origin.is_forge(features) else Kind.DISCUSSION


def clues_of(message: Message) -> Clues:
    """For mail that came through no list."""
    features, details = message.features, message.details
    if origin.is_forge(features):
        return _certainly(Kind.NOTIFICATION)
    of_sender = _sender_kinds(features.sender, features.sender_name, features.list_id)
    if Kind.FEED in of_sender:
        return _certainly(Kind.FEED)
    is_subscribed, title = origin.is_subscribed(message), message.envelope.subject
    subject = _subject_points(features.subject, title)
    if is_subscribed or subject.get(Kind.PROMOTION, 0) > subject.get(Kind.RECEIPT, 0):
        of_sender -= {Kind.RECEIPT}  # shops advertise from orders@ too
    scores = _text_points(features, details.opening)
    is_bulk = features.traits & (_BULK | _AUTOMATIC) == _BULK
    usual = _IF_SUBSCRIBED if is_subscribed else _IF_BULK if is_bulk else _IF_NOT
    for kind in scores:
        scores[kind] += subject.get(kind, 0) + _SENDER * (kind in of_sender) + usual.get(kind, 0)
    if is_subscribed and _is_brief(features) and scores[Kind.PROMOTION] == usual[Kind.PROMOTION]:
        scores[Kind.NOTIFICATION] += _NUDGE * (not _has_figures(message))  # it has nothing to sell
    if is_subscribed and _HINT < subject.get(Kind.RECEIPT, 0) < _TELLING and not _has_figures(message):
        scores[Kind.RECEIPT] -= _HINT  # adverts speak of orders and delivery too
    kind = best(scores)
    return Clues(scores, kind if subject.get(kind, 0) >= _TELLING else None, is_subscribed)


def _certainly(kind: Kind) -> Clues:
    return Clues({kind: 2 * _TELLING}, kind)


def _is_brief(features: Features) -> bool:
    return bool(features.traits & _HTML) and features.words.count(" ") < _BRIEF


def _has_figures(message: Message) -> bool:
    text = f"{message.envelope.subject} {message.details.opening}"
    return bool(_REFERENCE.search(text) or _PRICE.search(text))


@lru_cache(maxsize=4096)
def _subject_points(words: str, subject: str) -> Mapping[Kind, float]:
    points = _WORDS.find(words)
    if _TICKET.search(subject) or _DEED.match(subject):
        points.append((Kind.NOTIFICATION, _TELLING))
    if _REDUCTION.search(subject):
        points.append((Kind.PROMOTION, _TELLING + _HINT))
    elif _PERCENT.search(subject):
        points.append((Kind.PROMOTION, 2 * _HINT))
    if _REFERENCE.search(subject):
        points += [(Kind.RECEIPT, 2 * _HINT), (Kind.NOTIFICATION, _HINT)]
    elif _ISSUE.search(subject):
        points.append((Kind.NEWSLETTER, 2 * _HINT))
    sums: dict[Kind, float] = {}
    for kind, weight in points:
        sums[kind] = min(sums.get(kind, 0) + weight, 2 * _TELLING)
    return sums


def _text_points(features: Features, opening: str) -> dict[Kind, float]:
    points = dict.fromkeys(vocabulary.TELLING, 0.0)
    for kind, weight in _WORDS.find(f"{features.attachments} {features.words}", in_order=False):
        points[kind] += _IN_TEXT * (2 if weight == _TELLING else 1)
    points[Kind.PROMOTION] += _HINT * ("%" in opening and bool(_PERCENT.search(opening)))
    points[Kind.RECEIPT] += _IN_TEXT * bool(_PRICE.search(opening))
    if _is_brief(features):
        points[Kind.NEWSLETTER] -= _IN_TEXT
    return {kind: min(value, _MOST_FROM_TEXT) for kind, value in points.items()}


@lru_cache(maxsize=4096)
def _sender_kinds(address: str, name: str, list_id: str) -> frozenset[Kind]:
    return frozenset(_SENDERS.find(" ".join(split_words(f"{address} {name} {list_id}"))))
