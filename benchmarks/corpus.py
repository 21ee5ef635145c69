"""The test mailboxes, and any amount of realistic mail made by repeating them."""

import re
import tarfile
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta
from email.utils import formatdate
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from mailcubby.demo.invented import Town

ARCHIVES = Path(__file__).resolve().parents[2] / "shared" / "mail"
MAILBOXES = ("beck-s", "farmer-d", "williams-w3", "lists")

_START, _SPAN = 1_136_073_600, 20 * 365 * 86_400  # twenty years from 2006
_RENEWED = re.compile(rb"^(?:message-id|date):.*\n(?:[ \t].*\n)*", re.IGNORECASE | re.MULTILINE)


class Mail(NamedTuple):
    folder: str
    raw: bytes
    received: int


def read_mailbox(name: str) -> list[Mail]:
    """One of MAILBOXES in order of arrival, from its archive of `.<folder>/cur/<arrival time>.<id>` files."""
    mails = {}
    with tarfile.open(ARCHIVES / f"{name}.tar.xz", "r|xz") as archive:
        for member in archive:
            if file := archive.extractfile(member):
                path = Path(member.name)
                received = int(path.name.split(".")[0])
                mails[received, path.name] = Mail(path.parent.parent.name[1:], file.read(), received)
    return [mails[key] for key in sorted(mails)]


def repeated_mail(count: int, folders: int, mailboxes: Sequence[str] = MAILBOXES) -> Iterator[Mail]:
    """`count` messages over twenty years, oldest first, in at most `folders` folders.

    Each has a new Message-ID and Date, and three words that no other has. Real folders are merged, largest
    first and in turn, to make the number asked for.
    """
    boxes = {name: read_mailbox(name) for name in mailboxes}
    # Interleaved, so that any stretch of the result draws on every mailbox.
    real = sorted(
        (position / len(mails), f"{name}/{mail.folder}", mail.raw)
        for name, mails in boxes.items()
        for position, mail in enumerate(mails)
    )
    sizes = Counter(folder for _, folder, _ in real)
    names = {folder: f"Folder{rank % folders:03}" for rank, (folder, _) in enumerate(sizes.most_common())}
    for number in range(count):
        _, folder, raw = real[number % len(real)]
        received = _START + number * _SPAN // count
        yield Mail(names[folder], _renewed(raw, number, received), received)


def modern_mail(count: int, folders: int) -> Iterator[Mail]:
    """The same of invented mail, with today's headers and sizes."""
    end, names = datetime.now(UTC), dict[str, str]()
    mails = (
        each
        for each in Town(0, size=5).mail(end - timedelta(days=1826), end, 2 * count)
        if each.folder != "Sent"
    )
    for each in islice(mails, count):
        name = names.setdefault(each.folder, f"Folder{len(names) % folders:03}")
        yield Mail(name, each.raw, int(each.received.timestamp()))


def _renewed(raw: bytes, number: int, received: int) -> bytes:
    headers, _, body = raw.partition(b"\n\n")
    rare_words = blake2b(b"%d" % number, digest_size=12).hexdigest().encode()
    line = b" ".join(b"w" + rare_words[start : start + 8] for start in (0, 8, 16))
    headers = _RENEWED.sub(b"", headers + b"\n")
    date = formatdate(received).encode()
    return b"Message-ID: <%d@repeated.invalid>\nDate: %b\n%b\n%b\n%b" % (number, date, headers, line, body)
