"""Reads downloaded mail; when there is much, in a second process, while this one writes the ledger."""

import select
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import IO, Generic, NamedTuple, TypeVar

from msgspec import msgpack

from mailcubby.core.message.features import Features
from mailcubby.core.message.parse import fingerprint_of, read_closely, read_message
from mailcubby.core.message.records import Envelope, Message

ASIDE_FROM = 1000  # messages in a look; for fewer, starting a process costs more than it saves
# Mail is read and recorded in lots, since a commit rewrites most of the index of fingerprints either way.
LOT_BYTES = 3_000_000
LOT_SECONDS = 0.25  # over a slow link, what has come is not kept waiting for more

Headers = Sequence[str] | None  # to read a message closely, the headers that rules ask about
Label = TypeVar("Label")


class Batch(NamedTuple, Generic[Label]):
    label: Label
    raws: list[bytes]
    headers: Headers


def read(raw: bytes, headers: Collection[str] | None) -> Message:
    try:
        return read_message(raw) if headers is None else read_closely(raw, headers)
    except Exception:  # a fault of ours that one message brings out must not stop the rest
        return Message(fingerprint_of(raw), Envelope(), Features())


class Reader(Generic[Label]):
    """While one lot is being read, the last is handed to `record` and the next downloaded.

    `meanwhile` does a little of other work, and says whether there is more.
    """

    def __init__(
        self,
        count: int,
        record: Callable[[list[tuple[Label, list[Message]]]], None],
        meanwhile: Callable[[], bool],
    ) -> None:
        self._is_aside, self._record, self._meanwhile = count >= ASIDE_FROM, record, meanwhile
        self._process: subprocess.Popen[bytes] | None = None  # it ends when its input does
        self._coming: list[Batch[Label]] = []
        self._sent: list[Batch[Label]] = []
        self._size, self._since = 0, time.monotonic()

    def close(self) -> None:
        self._is_aside = False
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()

    def add(self, batch: Batch[Label]) -> None:
        self._coming.append(batch)
        self._size += sum(map(len, batch.raws))
        if not self._is_aside or self._size >= LOT_BYTES or time.monotonic() > self._since + LOT_SECONDS:
            self._turn()

    def finish(self) -> None:
        """Have all that was added recorded."""
        while self._coming or self._sent:
            self._turn()

    def _turn(self) -> None:
        done, self._sent, self._coming = self._sent, self._coming, []
        messages = self._receive(done) if done else []
        if self._is_aside and self._sent:
            self._send(self._sent)
        if not self._is_aside:
            done, messages, self._sent = done + self._sent, messages + _read_all(_job(self._sent)), []
        if done:
            self._record([(batch.label, its) for batch, its in zip(done, messages, strict=True)])
        self._size, self._since = 0, time.monotonic()

    def _send(self, lot: list[Batch[Label]]) -> None:
        try:
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-m", __name__],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pipesize=1 << 20,
                process_group=0,
            )
            _write(self._process.stdin, _job(lot))
        except OSError:
            self.close()

    def _receive(self, lot: list[Batch[Label]]) -> list[list[Message]]:
        assert self._process and self._process.stdout
        while not select.select([self._process.stdout], [], [], 0)[0] and self._meanwhile():
            pass
        try:
            return msgpack.decode(_frame(self._process.stdout), type=list[list[Message]])
        except ValueError:  # it has died, perhaps for lack of memory
            self.close()
            return _read_all(_job(lot))


_Job = list[tuple[list[bytes], Headers]]


def _job(lot: list[Batch[Label]]) -> _Job:
    return [(batch.raws, batch.headers) for batch in lot]


def _read_all(job: _Job) -> list[list[Message]]:
    return [[read(raw, headers) for raw in raws] for raws, headers in job]


def _write(pipe: IO[bytes] | None, value: object) -> None:
    assert pipe
    data = msgpack.encode(value)
    pipe.writelines([len(data).to_bytes(8), data])
    pipe.flush()


def _frame(pipe: IO[bytes] | None) -> bytes:
    assert pipe
    return pipe.read(int.from_bytes(pipe.read(8)))


if __name__ == "__main__":
    while job := _frame(sys.stdin.buffer):
        _write(sys.stdout.buffer, _read_all(msgpack.decode(job, type=_Job)))
