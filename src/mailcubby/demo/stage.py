"""What the demo runs on: a server, a mail client and the real daemon, all gone afterwards."""

import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import Self, TypeVar

import yaml
from imapclient import SEEN, IMAPClient
from msgspec import Struct

from mailcubby.config.load import load
from mailcubby.core.errors import MailcubbyError
from mailcubby.core.filing.listing import Key
from mailcubby.core.inbox import INBOX
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.files import write_private
from mailcubby.daemon.state.health import State
from mailcubby.demo.invented import Invented
from mailcubby.demo.server import HOST, EmbeddedServer

ACCOUNT = "sam"
PATIENCE = 60.0

T = TypeVar("T")


class Found(Struct, frozen=True):
    """A message as the mail client finds it."""

    folder: str
    uid: int
    is_read: bool


def now() -> datetime:
    return datetime.now().astimezone().replace(microsecond=0)


class Stage:
    """A context manager. Whatever has been started keeps running until the block ends."""

    def __init__(self, after_reading: str = "12h") -> None:
        self._after_reading = after_reading

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mailcubby-demo-")))
            self.server = stack.enter_context(EmbeddedServer())
            password = secrets.token_hex()
            self.server.add_user(ACCOUNT, password)
            self._client = IMAPClient(HOST, self.server.port, ssl=False, timeout=PATIENCE)
            stack.callback(self._client.shutdown)
            # Or each APPEND would take 40 ms.
            self._client.socket().setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self._client.login(ACCOUNT, password)

            self.config_path = _write_config(directory, self.server.port, password, self._after_reading)
            self.config = load(self.config_path)
            self.operations = Operations(self.config, ACCOUNT)
            self._log = directory / "log"
            self._daemon: subprocess.Popen[bytes] | None = None
            stack.callback(self._kill_daemon)
            self._resources = stack.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._resources.close()

    def start_daemon(self) -> None:
        """Returns once it is watching."""
        # It is no service, even if the demo was started by one.
        env = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
        command = [sys.executable, "-P", "-m", "mailcubby", "--config", str(self.config_path), "run"]
        with self._log.open("wb") as log:
            self._daemon = subprocess.Popen(
                command, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        self.wait_for("the daemon to be watching", lambda: self.operations.status().state is State.WATCHING)

    def stop_daemon(self) -> None:
        assert self._daemon
        self._daemon.terminate()
        code, self._daemon = self._daemon.wait(), None
        self.expect("the daemon to stop cleanly", code == 0)

    def _kill_daemon(self) -> None:
        if self._daemon:
            self._daemon.kill()
            self._daemon.wait()

    @property
    def log(self) -> str:
        """What the daemon has printed since its last start."""
        return self._log.read_text(errors="replace")

    def expect(self, what: str, holds: object) -> None:
        if not holds:
            raise MailcubbyError(
                f"The demo expected {what}, and did not see it. Please report this, with the daemon's log:\n"
                + self.log
            )

    def wait_for(self, what: str, look: Callable[[], T | None]) -> T:
        deadline = time.monotonic() + PATIENCE
        while not (found := look()):
            self.expect(what, self._daemon and self._daemon.poll() is None and time.monotonic() < deadline)
            time.sleep(0.02)
        return found

    def fill(self, placed: list[tuple[Invented, str]], *empty: str) -> None:
        """Make the folders, and put each message in its own."""
        for folder in {*empty, *(folder for _, folder in placed)} - {INBOX}:
            self._client.create_folder(folder)
        for mail, folder in placed:
            self.deliver(mail, folder, is_read=mail.is_read)

    def deliver(self, mail: Invented, folder: str = INBOX, *, is_read: bool = False) -> None:
        self._client.append(folder, mail.raw, (SEEN,) if is_read else (), mail.received)

    def drag(self, mail: Invented, target: str) -> None:
        copy = self.find(mail)
        self._client.select_folder(copy.folder)
        self._client.move([copy.uid], target)

    def read(self, folder: str, uid: Key, *, then_to: str | None = None) -> None:
        self._client.select_folder(folder)
        self._client.add_flags([uid], [SEEN])
        if then_to not in (None, folder):
            self._client.move([uid], then_to)

    def find(self, mail: Invented) -> Found:
        [copy] = self.find_all([mail])
        return copy

    def find_all(self, messages: list[Invented]) -> list[Found]:
        """The one copy of each."""
        everything = self._contents()
        for mail in messages:
            self.expect(f"exactly one copy of “{mail.subject}”", len(everything[mail.message_id]) == 1)
        return [everything[mail.message_id][0] for mail in messages]

    def _contents(self) -> defaultdict[str, list[Found]]:
        """By Message-ID."""
        copies = defaultdict(list)
        for attributes, _, folder in self._client.list_folders():
            if (
                b"\\Noselect" not in attributes
                and self._client.select_folder(folder, readonly=True)[b"EXISTS"]
            ):
                fetched = self._client.fetch(
                    self._client.search(), ["FLAGS", "BODY.PEEK[HEADER.FIELDS (MESSAGE-ID)]"]
                )
                for uid, parts in fetched.items():
                    message_id = parts[b"BODY[HEADER.FIELDS (MESSAGE-ID)]"].split()[1].strip(b"<>").decode()
                    copies[message_id].append(Found(folder, uid, SEEN in parts[b"FLAGS"]))
        return copies


def _write_config(directory: Path, port: int, password: str, after_reading: str) -> Path:
    write_private(secret := directory / "password", password.encode())
    imap = {"host": HOST, "port": port, "security": "none", "username": ACCOUNT, "password_file": str(secret)}
    config = {
        "state_dir": str(directory / "state"),
        "accounts": {ACCOUNT: {"imap": imap, "sweep_seconds": 0.5, "after_reading": after_reading}},
    }
    write_private(path := directory / "config.yaml", yaml.safe_dump(config).encode())
    return path
