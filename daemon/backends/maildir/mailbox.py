"""The Maildir back end."""

import errno
import filecmp
import io
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from mailcubby.core.errors import OfflineError, RefusedError
from mailcubby.core.filing.folders import STRANDED, Folder, with_implied_uses
from mailcubby.core.filing.listing import DELETED, Download, Key, Listing
from mailcubby.core.inbox import INBOX
from mailcubby.core.message.parse import HEAD_BYTES, MOST_BYTES, wants_more
from mailcubby.daemon.backends.maildir import creation, files
from mailcubby.daemon.backends.maildir.arrival import Arrivals
from mailcubby.daemon.backends.maildir.files import Name, Pulse
from mailcubby.daemon.backends.maildir.folders import find_folders, find_inbox
from mailcubby.daemon.backends.maildir.scan import Scan, scan
from mailcubby.daemon.backends.maildir.sync import Sync, is_carried, is_mbsyncs, unsent
from mailcubby.daemon.backends.maildir.tags import translate

if TYPE_CHECKING:
    from mailcubby.daemon.backends.maildir.watcher import Watcher

BATCH = 250
LARGE = 1000  # messages; a smaller folder is listed whole
TRIES = 6  # at a file that other programs keep renaming

_FINAL = (errno.EACCES, errno.EPERM, errno.EROFS, errno.EDQUOT, errno.ENAMETOOLONG)

T = TypeVar("T")


class MaildirMailbox:
    removal_archives = needs_sync = False
    moves_whole = True

    def __init__(self, root: Path, sync_command: str | None = None, account_dir: Path | None = None) -> None:
        self._root, self._sync = root, Sync(root, sync_command, account_dir)
        self._paths: dict[str, Path] = {}
        self._inbox_pulse = Pulse(())
        self._watcher: Watcher | None = None
        self._scans: dict[Path, Scan] = {}  # of the folders last read, oldest first

    def connect(self) -> None:
        self.close()
        self._paths = {INBOX: find_inbox(self._root)}
        self._sync.load()
        self.needs_sync = bool(self._sync.command) or is_carried(self._root, self._paths[INBOX])

    def close(self) -> None:
        if self._watcher:
            self._watcher.close()
        self._watcher, self._scans = None, {}

    def folders(self, expected: Sequence[str] = ()) -> list[Folder]:
        try:
            tree = find_folders(self._root)
            if not tree.paths.keys() >= set(expected):  # a walk can miss a folder that is being renamed
                tree = find_folders(self._root)
            self._inbox_pulse = files.pulse(tree.paths[INBOX])
        except OSError as error:
            raise OfflineError(f"Cannot read the Maildir: {_reason(error)}.") from error
        self._paths = tree.paths
        versions = {name: _version(path) for name, path in tree.paths.items()}
        # A folder that we may not enter, or whose disk is away, has not been deleted.
        versions |= {name: "" for name in expected if name not in versions and tree.may_hide(name)}
        versions[INBOX] = self._inbox_pulse.version
        find_inbox(self._root)  # the disk may have gone during the walk
        self.needs_sync = self.needs_sync or is_mbsyncs(tree.paths[INBOX])  # its first sync may come later
        lost = self._sync.out_of_reach(tree.paths) if self.needs_sync else set()
        return with_implied_uses([
            Folder(name, version and f"{version} {STRANDED}", frozenset([STRANDED]))
            if name in lost
            else Folder(name, version)
            for name, version in versions.items()
        ])  # fmt: skip

    def create_folder(self, name: str) -> None:
        with self._trying(f"create {name}"):
            self._paths = creation.create(self._root, name, self._sync)

    def remove_folder(self, name: str) -> None:
        with self._trying(f"remove {name}"):
            self._paths = creation.remove(self._root, name, self._sync)

    def sync(self) -> None:
        with self._trying("run the sync"):
            if self.needs_sync:
                answer = self._sync.run(self._path(INBOX))
                self._paths = find_folders(self._root).paths
                self._sync.take_stock(self._paths, answer)

    def listing(self, folder: str, since: str = "") -> Listing:
        with self._trying(f"list {folder}"):
            path = self._path(folder)
            epoch, earlier = files.epoch(path), self._scans.get(path)
            found, is_dropped = self._scan(path), self._sync.has_dropped(folder, path)
        names, cursor = found.names, f"{epoch} {found.cursor}"
        if earlier and since == f"{epoch} {earlier.cursor}" and len(names) >= LARGE and not is_dropped:
            changed, gone = found.since(earlier)
            return Listing(epoch, _flags(changed), cursor=cursor, vanished=(), gone=gone)
        flags, lost = _flags(names), set(unsent(path, names.values())) if is_dropped else None
        stranded = [key for key in flags if names[key] in lost] if lost else ()
        return Listing(epoch, flags, cursor=cursor, stranded=stranded)

    def flags(self, folder: str, epoch: int, keys: Sequence[Key]) -> Mapping[Key, int]:
        with self._trying(f"read flags in {folder}"):
            names = self._names(self._path(folder, epoch), keys)
        return {key: files.flag_bits(name) for key, name in names.items()}

    def download(
        self, folder: str, epoch: int, keys: Sequence[Key], *, headers_only: bool = False
    ) -> Iterator[list[Download]]:
        def read(key: Key, name: str) -> Download | None:
            try:
                handle = os.open(f"{directory}/{name}", os.O_RDONLY)
                try:
                    stat, raw = os.fstat(handle), os.read(handle, HEAD_BYTES)
                    if len(raw) == HEAD_BYTES and not headers_only and wants_more(raw):
                        raw += os.read(handle, min(stat.st_size, MOST_BYTES) - HEAD_BYTES)
                finally:
                    os.close(handle)
            except OSError as error:
                if error.errno in (errno.EACCES, errno.EPERM, errno.EIO):
                    return None
                raise
            was_moved = arrivals is not None and arrivals.was_moved(name, stat)
            return Download(key, files.received(name, stat.st_mtime), raw, ",U=" in name, was_moved)

        with self._trying(f"read mail in {folder}"):
            path = self._path(folder, epoch)
            directory, others = str(path), (each for each in self._paths.values() if each != path)
            arrivals = Arrivals(path, others) if folder == INBOX else None
            batch, size = [], 0
            for download in filter(None, self._each(path, keys, read)):
                batch.append(download)
                size += len(download.raw)
                if len(batch) == BATCH or size >= BATCH * HEAD_BYTES:
                    yield batch
                    batch, size = [], 0
            if batch:
                yield batch

    def move(self, folder: str, epoch: int, keys: Sequence[Key], target: str) -> None:
        def attempt(key: Key, name: str) -> str | None:
            try:
                return carry(name)
            except FileNotFoundError:  # renamed just now, so it is followed
                raise
            except (OSError, RefusedError) as error:
                if isinstance(error, RefusedError) and not error.is_final:
                    raise  # such as a lock, for which each of the rest would wait in turn
                troubles.append(error)
                return None

        def carry(name: str) -> str:
            old = Name.parse(name)
            new = old.elsewhere(translate(old.letters, source, destination))
            if new.part not in parts:
                raise RefusedError(
                    f"cannot move mail to {target}: {destination / new.part} does not exist", is_final=True
                )
            _move_file(f"{source}/{name}", f"{destination}/{new}")
            return new.part

        with self._trying(f"move mail to {target}"):
            source, destination = self._path(folder, epoch), self._path(target)
            parts = [part for part in files.PARTS if (destination / part).is_dir()]
            if self.needs_sync and keys:
                self._sync.check_before_move(target, self._paths)
                self._sync.note_move(self._path(INBOX))
            changed, troubles = set[str](), list[OSError | RefusedError]()
            try:
                for part in filter(None, self._each(source, keys, attempt)):
                    changed.add(part)
            finally:
                for part in changed:
                    files.sync(destination / part)
                    files.sync(source / part)
            if troubles:  # one that may pass comes first, so that no message is given up for another's sake
                raise min(troubles, key=_is_final)

    def drop_twin(self, folder: str, epoch: int, key: Key, *, keep: tuple[str, int, Key]) -> None:
        kept_folder, kept_epoch, kept_key = keep
        with self._trying(f"remove a second copy from {folder}"):
            path, kept_path = self._path(folder, epoch), self._path(kept_folder, kept_epoch)
            name = self._names(path, [key]).get(key)
            if name is None or keep == (folder, epoch, key):
                return
            kept_name = self._names(kept_path, [kept_key]).get(kept_key)
            if kept_name is None or files.flag_bits(kept_name) & DELETED:
                raise RefusedError(f"the other copy has left {kept_folder}")
            if not filecmp.cmp(path / name, kept_path / kept_name, shallow=False):
                raise RefusedError(
                    f"the copies in {folder} and {kept_folder} differ, so both are kept", is_final=True
                )
            # The owner may have read or flagged either copy while there were two.
            kept, letters = Name.parse(kept_name), Name.parse(name).letters
            if "T" not in letters and set(letters := translate(letters, path, kept_path)) - set(kept.letters):
                (kept_path / kept_name).rename(kept_path / str(kept.with_letters(kept.letters + letters)))
            (path / name).unlink()

    def tag(self, folder: str, epoch: int, keys: Sequence[Key], label: str, *, on: bool) -> None:
        raise RefusedError(
            "a Maildir has no keywords that every client shows; set `action: move`", is_final=True
        )

    def append(self, raw: bytes) -> None:
        with self._trying("add a message to INBOX"):
            inbox = self._path(INBOX)
            content = io.BytesIO(raw.replace(b"\r\n", b"\n"))  # local mail has the system's line ends
            files.write_file(inbox / str(files.new_name()), content, inbox / "tmp")

    def wait(self, seconds: float, doorbell: int) -> None:
        from mailcubby.daemon.backends.maildir.watcher import Watcher  # only the daemon needs watchdog

        with self._trying("watch INBOX"):
            self._watcher = self._watcher or Watcher(self._path(INBOX))
            self._watcher.wait(self._inbox_pulse, seconds, doorbell)

    @contextmanager
    def _trying(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            find_inbox(self._root)  # OfflineError if it is the whole Maildir that has gone
            raise RefusedError(f"cannot {action}: {_reason(error)}", _is_final(error)) from error

    def _path(self, folder: str, epoch: int | None = None) -> Path:
        """Only a name that the walk has found leads anywhere, so none can lead out of the Maildir."""
        if folder not in self._paths or not (self._paths[folder] / "cur").is_dir():
            self._paths = find_folders(self._root).paths
        if folder not in self._paths:
            raise RefusedError(f"the folder {folder} does not exist or cannot be opened", is_final=True)
        if epoch not in (None, files.epoch(self._paths[folder])):
            raise RefusedError(f"{folder} has just been replaced")
        return self._paths[folder]

    def _scan(self, path: Path) -> Scan:
        """INBOX's is kept, and two more, since dropping twins goes back and forth between two folders."""
        self._scans[path] = found = scan(path, self._scans.pop(path, None))
        for other in [each for each in self._scans if each != self._paths[INBOX]][:-2]:
            del self._scans[other]
        return found

    def _names(self, path: Path, keys: Sequence[Key]) -> dict[Key, str]:
        def confirm(key: Key, name: str) -> tuple[Key, str]:
            os.lstat(f"{path}/{name}")
            return key, name

        return dict(self._each(path, keys, confirm))

    def _each(self, path: Path, keys: Sequence[Key], action: Callable[[Key, str], T]) -> Iterator[T]:
        """Call `action(key, file name)` for each message that exists, following those that get renamed.

        The names last seen are tried first, and all that fail share one new scan: the work stays linear.
        """
        if not keys:
            return
        if known := self._scans.pop(path, None):
            self._scans[path] = known  # now the latest
            names, is_fresh = known.names, known.version == files.pulse(path).version
        else:
            names, is_fresh = self._scan(path).names, True
        for tries_left in reversed(range(TRIES)):
            missed = []
            for key in keys:
                try:
                    if key in names:
                        yield action(key, names[key])
                    elif not is_fresh:
                        missed.append(key)
                except FileNotFoundError:
                    if tries_left == 0:
                        raise
                    missed.append(key)
            if not missed:
                return
            keys, names, is_fresh = missed, self._scan(path).names, True


def _flags(names: Mapping[Key, str]) -> dict[Key, int]:
    return {key: files.flag_bits(names[key]) for key in files.oldest_first(names)}


def _move_file(old: str, new: str) -> None:
    try:
        os.rename(old, new)  # noqa: PTH104 (making two Paths takes as long as the rename)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        source, target = Path(old), Path(new)
        with source.open("rb") as file:  # the target is on another disk
            files.write_file(
                target, file, target.parent.with_name("tmp"), os.fstat(file.fileno()).st_mtime_ns
            )
        try:
            source.unlink()
        except FileNotFoundError as gone:  # to follow it would make yet another copy
            raise RefusedError(f"{source.name} was renamed while it was being copied") from gone


def _is_final(error: OSError | RefusedError) -> bool:
    return error.is_final if isinstance(error, RefusedError) else error.errno in _FINAL


def _version(path: Path) -> str:
    with suppress(OSError):
        return files.pulse(path).version
    return ""


def _reason(error: OSError) -> str:
    return f"{error.strerror} ({files.as_text(str(error.filename))})" if error.filename else str(error)
