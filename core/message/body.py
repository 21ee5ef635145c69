"""The text that a person sees in a message's parts, and the words that are kept of it."""

import re
from collections.abc import Sequence
from itertools import repeat

from msgspec import Struct
from msgspec.structs import replace

from mailcubby.core.message.markup import visible_text
from mailcubby.core.message.parts import Part
from mailcubby.core.message.words import telling_words, without_padding

WORDS = 100

_GLANCE_BYTES = 4000  # of plain text: nearly always enough, though own text may follow a quotation
_PLAIN_BYTES = 128 * 1024  # for when it is not
_HTML_BYTES = 1024 * 1024
_ENOUGH_CHARS = 1500  # of text from HTML
_TAIL_CHARS = 8000
_STUB_WORDS = 20  # text with fewer may only point to the real text
_ROOM_BYTES = 256 * 1024  # once parts of this size have been read, no further one is begun
_HOSTS = 4
_SENTENCES = 8
_TEXTS = (b"text/plain", b"text/html")

_QUOTED_LINES = re.compile(r"(\n>.*(?:\n>.*){0,100})")
_PATH = r"[!#-(*-;=?-\\^-~]*+(?:\n[!#-;=?-~]{40,}+){0,40}"  # also over the lines that it was wrapped to
_LINK = re.compile(rf"https?://([\w.-]*+){_PATH}")
_BARE_LINK = re.compile(rf"(www\.[\w.-]{{1,100}}+)[/?]{_PATH}")
_INLINE_IMAGE = re.compile(r"\[cid:[^\]\s]{0,200}\]")


class Text(Struct, frozen=True, gc=False):
    own: str = ""  # at least its start
    quoted: str = ""
    words: Sequence[str] = ()  # the first WORDS distinct ones; the author's own come before quoted ones
    is_short: bool = False  # the message is cut off, and what follows would add to this
    # If `own` does not reach the end of the last part read: that part if it is plain, or the end of its HTML.
    unfinished: Part | str | None = None


def read_text(part: Part, in_thread: bool) -> Text:
    """`in_thread` says that the message answers another."""
    return _Reading(in_thread).of(part) if part.children else _leaf(part)


def ending(text: Text) -> str:
    """The end of the author's own text."""
    rest = text.unfinished
    if rest is None:
        return text.own
    if isinstance(rest, Part):
        return _without_paths(_QUOTED_LINES.sub("", without_padding(rest.text(_HTML_BYTES)[-_GLANCE_BYTES:])))
    tail = rest[rest.partition("<")[0].rfind(">") + 1 :]
    # Footers are often white, on a ground that was laid before the tail.
    return _without_paths(visible_text(f"<div bgcolor=gray>{tail}", _TAIL_CHARS)[0]) or text.own


class _Reading:
    def __init__(self, in_thread: bool) -> None:
        self._in_thread = in_thread
        self._room = _ROOM_BYTES

    def of(self, part: Part) -> Text:
        if part.type == b"multipart/alternative" and part.children:
            return self._best_of(part)
        if part.children:
            return self._all_of(part)
        if self._room <= 0:
            return Text()
        if part.type in _TEXTS and not part.is_attachment:
            self._room -= max(part.end - part.start, _ROOM_BYTES // 20)
        return _leaf(part)

    def _best_of(self, part: Part) -> Text:
        """Mail programs show the last alternative, and senders put stubs and footers in the others.

        But a reply's plain text is its author's, is quicker to read and marks quotations better.
        """
        best = Text()
        is_cut = part.children[-1].is_cut
        for child in part.children if self._in_thread else reversed(part.children):
            text = self.of(child)
            if text.is_short:
                return text if len(text.words) > len(best.words) else _short(best)
            if len(text.words) >= _STUB_WORDS:
                return text
            if not best.words or len(text.words) > len(best.words) * (1 if self._in_thread else 3):
                best = text
        return _short(best) if is_cut else best

    def _all_of(self, part: Part) -> Text:
        texts: list[Text] = []
        for child in part.children:
            text = self.of(child)
            if text.words:
                texts.append(text)
            if len(text.words) == WORDS:
                break
        if len(texts) == 1:
            whole = texts[0]
        else:
            whole = _text("\n".join([each.own for each in texts]), "\n".join([each.quoted for each in texts]))
            whole = replace(whole, unfinished=texts[-1].unfinished if texts else None)
        # Text goes on after an inline image, but a file that follows the text is not worth fetching.
        is_file = not child.children and not child.type.startswith((b"text/", b"multipart/"))
        is_shown = child.type.startswith(b"image/") and not child.is_attachment
        if (is_file or child.is_attachment) and texts:
            may_go_on = is_shown and part.type != b"multipart/related" and len(whole.words) < _STUB_WORDS
        else:
            may_go_on = len(whole.words) < WORDS
        return _short(whole) if text.is_short and may_go_on else whole


def _leaf(part: Part) -> Text:
    if part.type not in _TEXTS or part.is_attachment:
        return Text(is_short=part.is_cut)
    return _html(part) if part.type == b"text/html" else _plain(part)


def _plain(part: Part) -> Text:
    for most_bytes in (_GLANCE_BYTES, _PLAIN_BYTES):
        own, quoted = without_padding(part.text(most_bytes)), ""
        if ">" in own and ("\n>" in own or own.startswith(">")):
            pieces = _QUOTED_LINES.split("\n" + own)
            own, quoted = "".join(pieces[::2]), "".join(pieces[1::2])
        text = _text(own, quoted)
        if part.end - part.start <= most_bytes or (len(text.words) > WORDS // 2 and own.strip()):
            break
    if part.end - part.start > most_bytes:
        text = replace(text, unfinished=part)
    is_little = len(text.words) < WORDS or part.end - part.start < _GLANCE_BYTES
    return _short(text) if part.is_cut and is_little else text


def _html(part: Part) -> Text:
    page = part.text(_HTML_BYTES)
    if part.is_cut and page.count(". ") < _SENTENCES:
        return Text(is_short=True)  # so far it is nearly all layout, and would only have to be read twice
    own, quoted = visible_text(page, _ENOUGH_CHARS if len(page) > _TAIL_CHARS else _TAIL_CHARS)
    text = _text(own, quoted)
    if len(text.words) < WORDS and len(own) >= _ENOUGH_CHARS:  # links, or the same words again and again
        text = _text(*visible_text(page, 20 * _ENOUGH_CHARS))
    if len(own) >= _ENOUGH_CHARS and len(page) > _TAIL_CHARS:
        text = replace(text, unfinished=page[-_TAIL_CHARS:])
    return _short(text) if part.is_cut and len(text.words) < WORDS else text


def _text(own: str, quoted: str) -> Text:
    own, quoted = _without_paths(own), quoted and _without_paths(quoted)
    return Text(own, quoted, telling_words(f"{own}\n{quoted}" if quoted else own, WORDS))


def _short(text: Text) -> Text:
    return replace(text, is_short=True)


def _without_paths(text: str) -> str:
    """Links cut down to their hosts. Only the first few hosts are kept, and each once.

    >>> _without_paths("Pay (https://t.example/c?u=x7) or see https://t.example/help")
    'Pay (https://t.example) or see '
    """
    if "/" in text and "://" in text:  # one character is found many times as fast as several
        pieces = _LINK.split(text)
        hosts = pieces[1::2]
        unseen = {host: f"https://{host}" for host in [*dict.fromkeys(hosts)][:_HOSTS]}
        pieces[1::2] = map(unseen.pop, hosts, repeat(""))
        text = "".join(pieces)
    if ("/" in text or "?" in text) and "www." in text:
        text = "".join(_BARE_LINK.split(text))
    return _INLINE_IMAGE.sub("", text) if "[" in text and "[cid:" in text else text
