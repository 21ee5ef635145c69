"""What is particular to the Maildir back end: layouts, file names, and other programs at work beside it."""

import errno
import os
import threading
import time
from contextlib import closing, contextmanager, nullcontext, suppress
from pathlib import Path

import pytest
from watchdog.observers import Observer

from mailcubby.core.errors import ConfigError, OfflineError, RefusedError
from mailcubby.core.filing.listing import DELETED, FLAGGED, SEEN
from mailcubby.daemon.backends import find_maildir
from mailcubby.daemon.backends.maildir import files as maildir_files
from mailcubby.daemon.backends.maildir import tags as maildir_keywords
from mailcubby.daemon.backends.maildir import watcher as maildir_watcher
from mailcubby.daemon.backends.maildir.mailbox import MaildirMailbox
from tests.support.owner import READ, Stored
from tests.support.samples import sample
from tests.support.waiting import eventually

THEN = 1_700_000_000


def make(root, *folders):
    for folder in folders:
        for part in ("cur", "new", "tmp"):
            (root / folder / part).mkdir(parents=True)
    return root


def put(path, raw=b"Subject: Hello\n\nText\n", mtime=THEN):
    path.write_bytes(raw)
    os.utime(path, (mtime, mtime))
    return path


def names(mailbox, expected=()):
    return sorted(folder.name for folder in mailbox.folders(expected))


def epoch(mailbox, folder="INBOX"):
    return maildir_files.epoch(mailbox._paths.get(folder) or mailbox._path(folder))


def keys(mailbox, folder="INBOX"):
    return list(mailbox.listing(folder).flags)


def downloads(mailbox, folder="INBOX"):
    return [
        each
        for batch in mailbox.download(folder, epoch(mailbox, folder), keys(mailbox, folder))
        for each in batch
    ]


def mail_in(folder):
    return sorted([*folder.glob("new/*"), *folder.glob("cur/*")])


@pytest.fixture
def root(tmp_path):
    return make(tmp_path / "Mail", "", ".Work")


@pytest.fixture
def mailbox(root):
    with closing(MaildirMailbox(root)) as mailbox:
        mailbox.connect()
        yield mailbox


@pytest.fixture
def scans(monkeypatch):
    """The new/ and cur/ directories read so far."""
    scanned, scandir = [], os.scandir

    def counting(path):
        if not isinstance(path, int) and Path(path).name in ("new", "cur"):
            scanned.append(path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", counting)
    return scanned


LAYOUTS = {
    "Dovecot": {"": "INBOX", ".B&APw-ro.R&-D": "Büro/R&D", ".INBOX.Later": "INBOX/Later", ".007": "007"},
    "Dovecot with UTF-8": {"": "INBOX", ".Büro.R&D": "Büro/R&D", ".Q&A - old": "Q&A - old"},
    "Dovecot's fs layout": {"": "INBOX", "Work": "Work", "Work/Plans": "Work/Plans"},
    "mbsync Verbatim": {"Inbox": "INBOX", "Inbox/Later": "INBOX/Later", "Lists/a.example": "Lists/a.example"},
    "mbsync Maildir++": {"": "INBOX", "..Later": "INBOX/Later", ".Work.Plans": "Work/Plans"},
    "mbsync Legacy": {"INBOX": "INBOX", "Work": "Work", "Work/.Plans": "Work/Plans"},
    "offlineimap": {"INBOX": "INBOX", "INBOX.Sent": "Sent", "[Gmail].All Mail": "[Gmail]/All Mail"},
    "dots": {"INBOX": "INBOX", "Work": "Work", "Work.Plans": "Work/Plans", "example.com": "example.com"},
    "odd names": {"INBOX": "INBOX", "new": "new", "Bu\u0308ro": "Büro", os.fsdecode(b"caf\xe9"): "caf\\xe9"},
    "a clash": {"": "INBOX", ".A.B": "A/B", "A/B": "./A/B"},
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_gives_shown_names_that_lead_to_the_right_mail(tmp_path, layout):
    for directory, name in layout.items():
        put(make(tmp_path, directory) / directory / "new/1.a", name.encode())
    mailbox = MaildirMailbox(tmp_path)
    assert names(mailbox) == sorted(layout.values())
    for name in layout.values():
        assert [each.raw for each in downloads(mailbox, name)] == [name.encode()]


def test_links_and_other_programs_directories_add_no_folders(root, mailbox, tmp_path):
    make(root, ".notmuch/drafts", "..DOVECOT-TRASHED")
    (root / ".Alias").symlink_to(".Work")
    (root / ".Work/loop").symlink_to(root)
    (root / "knot").symlink_to("knot")
    (root / ".Far").symlink_to(make(tmp_path / "far", ""))
    assert names(mailbox) == ["Far", "INBOX", "Work"]


def test_only_ordinary_files_are_mail(root, mailbox):
    put(root / "cur/.DS_Store")
    os.mkfifo(root / "new/1.pipe")
    (root / "cur/2.directory").mkdir()
    (root / "cur/3.link").symlink_to(put(root / "tmp/4.unfinished"))
    assert keys(mailbox) == []


@pytest.mark.parametrize("mount_point_stays", [False, True])
def test_a_maildir_that_has_gone_is_offline_and_never_empty(root, mailbox, mount_point_stays):
    put(root / "new/1.a")
    known, before = keys(mailbox), epoch(mailbox)
    away = root.rename(root.with_name("away"))
    if mount_point_stays:
        root.mkdir()
    for call in (
        mailbox.folders,
        lambda: mailbox.listing("INBOX"),
        lambda: mailbox.listing("Work"),
        lambda: mailbox.flags("INBOX", before, known),
        lambda: list(mailbox.download("INBOX", before, known)),
        lambda: mailbox.move("INBOX", before, known, "Work"),
        lambda: mailbox.append(b"Subject: Digest\r\n\r\n"),
        mailbox.connect,
    ):
        with pytest.raises(OfflineError, match="mounted"):
            call()
    assert not root.exists() or not any(root.iterdir())
    away.rename(root)
    mailbox.connect()
    assert keys(mailbox) == known


def test_folders_on_a_disk_that_is_away_are_not_taken_for_deleted(root, mailbox, tmp_path):
    (root / "Old").symlink_to(make(tmp_path / "disk", "2019"))
    expected = names(mailbox)
    (tmp_path / "disk").rename(tmp_path / "away")
    assert names(mailbox, expected) == ["INBOX", "Old/2019", "Work"]
    with pytest.raises(RefusedError):
        mailbox.listing("Old/2019")


def test_a_key_survives_every_rename_within_a_folder(root, mailbox):
    path = put(root / "new/1700000000.M1P2.host,S=21")
    [key] = keys(mailbox)
    for ending, flags in {
        ",S=21:2,": 0,
        ",S=21,U=7:2,S": SEEN,
        ",U=7,FMD5=7e33:2,FSa": SEEN | FLAGGED,
        ",U=12,S=21": 0,
        ";2,F": FLAGGED,
    }.items():
        path = path.rename(root / f"cur/1700000000.M1P2.host{ending}")
        assert mailbox.flags("INBOX", epoch(mailbox), [key]) == mailbox.listing("INBOX").flags == {key: flags}


def test_namesakes_are_two_messages_but_two_names_of_one_file_are_one(root, mailbox):
    put(root / "cur/1.a,U=1:2,", b"one")
    put(root / "cur/1.a,U=2:2,", b"two")
    os.link(put(root / "new/2.b", b"three"), root / "cur/2.b:2,S")
    assert sorted(each.raw for each in downloads(mailbox)) == [b"one", b"three", b"two"]


def test_a_file_name_that_is_not_utf8_gives_a_key_that_can_be_stored(root, mailbox):
    put(root / "new" / os.fsdecode(b"1.h\xf4te"))
    assert [each.key.encode() for each in downloads(mailbox)] == [b"1.h\\xf4te"]


def test_a_date_reset_by_copying_is_taken_from_the_name_and_survives_a_move(root, mailbox):
    put(root / "cur/1600000000.copied:2,S")
    put(root / "cur/1800000000.dated:2,S")
    put(root / "cur/7.numbered:2,S")
    assert [each.received for each in downloads(mailbox)] == [THEN, 1_600_000_000, THEN]
    mailbox.move("INBOX", epoch(mailbox), keys(mailbox), "Work")
    assert [each.received for each in downloads(mailbox, "Work")] == [THEN, 1_600_000_000, THEN]


@contextmanager
def client_marking_mail(cur):
    """Another program, which marks each message read, then unread, and so on, as fast as it can."""
    done = threading.Event()

    def mark():
        while not done.is_set():
            for path in list(cur.iterdir()):
                with suppress(FileNotFoundError):
                    path.rename(cur / (path.name[:-1] if path.name.endswith("S") else f"{path.name}S"))

    thread = threading.Thread(target=mark)
    thread.start()
    try:
        eventually(lambda: any(cur.glob("*S")))
        yield
    finally:
        done.set()
        thread.join()


def test_a_listing_that_races_with_renames_loses_no_message(root, mailbox):
    for number in range(3000):
        (root / f"cur/{THEN + number}.host:2,").touch()
    with client_marking_mail(root / "cur"):
        assert {len(keys(mailbox)) for _ in range(20)} == {3000}


@pytest.mark.parametrize("unlucky_scans", [1, 2, 3])
def test_a_message_that_readdir_misses_as_it_is_renamed_is_still_listed(
    root, mailbox, monkeypatch, unlucky_scans
):
    path, scandir, letters = put(root / "cur/1.a:2,"), os.scandir, list("DFR"[:unlucky_scans])

    def overtaken(directory):
        nonlocal path
        if directory != root / "cur" or not letters:
            return scandir(directory)
        path = path.rename(f"{path}{letters.pop(0)}")
        return nullcontext([])

    monkeypatch.setattr(os, "scandir", overtaken)
    assert keys(mailbox) == ["1.a"]


def test_a_move_that_races_with_renames_loses_and_doubles_nothing(root, mailbox):
    for number in range(500):
        put(root / f"cur/{THEN + number}.host:2,", b"%d" % number)

    def emptied():
        with suppress(RefusedError):  # it may give up on a file that never keeps still
            mailbox.move("INBOX", epoch(mailbox), keys(mailbox), "Work")
        return not keys(mailbox)

    with client_marking_mail(root / "cur"):
        eventually(emptied)
    assert mail_in(root) == []
    assert sorted(int(path.read_bytes()) for path in mail_in(root / ".Work")) == list(range(500))


def test_a_move_overwrites_nothing_and_drops_the_old_folders_uid(root, mailbox):
    put(root / "new/1.a,S=3,U=5,FMD5=7e33", b"new")
    put(root / "cur/2.b,U=6:2,FS", b"read")
    residents = [put(root / ".Work" / name, b"resident") for name in ("new/1.a,S=3", "cur/2.b:2,FS")]
    mailbox.move("INBOX", epoch(mailbox), keys(mailbox), "Work")
    assert [path.read_bytes() for path in residents] == [b"resident"] * 2
    moved = {path.read_bytes(): path for path in mail_in(root / ".Work") if path not in residents}
    assert moved[b"new"].match("new/1.*.mailcubby,S=3")
    assert moved[b"read"].match("cur/2.*.mailcubby:2,FS")


def test_a_move_is_on_disk_in_the_target_before_the_source(root, mailbox, monkeypatch):
    put(root / "new/1.a")
    synced = []
    monkeypatch.setattr(os, "fsync", lambda handle: synced.append(os.fstat(handle).st_ino))
    mailbox.move("INBOX", epoch(mailbox), keys(mailbox), "Work")
    assert synced == [(root / ".Work/new").stat().st_ino, (root / "new").stat().st_ino]


@pytest.fixture
def work_on_another_disk(monkeypatch):
    rename = os.rename

    def rename_within_a_disk(source, target):
        if (".Work" in Path(source).parts) != (".Work" in Path(target).parts):
            raise OSError(errno.EXDEV, os.strerror(errno.EXDEV))
        return rename(source, target)

    monkeypatch.setattr(os, "rename", rename_within_a_disk)


def test_a_move_to_another_disk_keeps_bytes_and_date(root, mailbox, work_on_another_disk):
    put(root / "cur/1.a:2,S", raw := sample("work", body="long\n" * 50_000))
    mailbox.move("INBOX", epoch(mailbox), keys(mailbox), "Work")
    [path] = root.rglob("1.*")
    assert (path.parent, path.read_bytes(), path.stat().st_mtime) == (root / ".Work/cur", raw, THEN)


def test_a_move_to_a_full_disk_leaves_the_mail_and_no_litter(
    root, mailbox, work_on_another_disk, monkeypatch
):
    def full(handle):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = put(root / "new/1.a")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(RefusedError, match="No space"):
        mailbox.move("INBOX", epoch(mailbox), keys(mailbox), "Work")
    assert [each for each in root.rglob("*") if each.is_file()] == [path]


def test_a_move_creates_nothing_and_never_leaves_the_maildir(root, mailbox):
    path = put(root / "new/1.a")
    (root / ".Work/new").rmdir()
    make(root.parent, "outside")
    for target in ("Work", "../outside", str(root.parent / "outside")):
        with pytest.raises(RefusedError):
            mailbox.move("INBOX", epoch(mailbox), keys(mailbox), target)
    assert path.exists()
    assert not (root / ".Work/new").exists()


def test_lookalikes_that_differ_are_not_twins(root, mailbox):
    paths = put(root / "new/1.a", b"Subject: x\n\none"), put(root / ".Work/new/2.b", b"Subject: x\n\ntwo")
    with pytest.raises(RefusedError, match="differ"):
        mailbox.drop_twin("INBOX", epoch(mailbox), "1.a", keep=("Work", epoch(mailbox, "Work"), "2.b"))
    assert all(path.exists() for path in paths)


def test_dovecot_shows_the_same_keywords_after_a_move(new_owner):
    owner = new_owner("dovecot")
    [resident] = owner.fill("Work", [sample("work")], flags=["Urgent", "$Label1"], received=THEN)
    owner.messages("Work")
    raw = owner.deliver(sample("work"), flags=[READ, "$Label1", "Receipt"], received=THEN)
    mailbox = MaildirMailbox(owner.server.maildir(owner.user))
    mailbox.move("INBOX", epoch(mailbox), keys(mailbox), "Work")
    assert owner.contents() == {
        "INBOX": [],
        "Work": [
            Stored(resident, {"Urgent", "$Label1"}, THEN),
            Stored(raw, {READ, "$Label1", "Receipt"}, THEN),
        ],
    }


@pytest.mark.parametrize(
    ("file", "content", "reason"),
    [
        ("dovecot-keywords", "".join(f"{number} word{number}\n" for number in range(26)), "no room"),
        ("dovecot-uidlist.lock", "", "holds"),
    ],
    ids=["full", "locked"],
)
def test_mail_stays_rather_than_lose_a_keyword(root, mailbox, monkeypatch, file, content, reason):
    monkeypatch.setattr(maildir_keywords, "LOCK_SECONDS", 0)
    (root / "dovecot-keywords").write_text("0 Receipt\n")
    (root / ".Work" / file).write_text(content)
    path = put(root / "cur/1.a:2,a")
    with pytest.raises(RefusedError, match=reason):
        mailbox.move("INBOX", epoch(mailbox), keys(mailbox), "Work")
    assert path.exists()
    assert (root / ".Work" / file).read_text() == content


@pytest.mark.parametrize("trouble", ["keyword", "rename"])
def test_a_message_that_cannot_be_moved_holds_up_no_other(root, mailbox, monkeypatch, trouble):
    def rename(old, new, really=os.rename):
        if trouble == "rename" and old == str(stuck):
            raise OSError(errno.EPERM, "Operation not permitted", old)
        really(old, new)

    (root / ".Work/dovecot-keywords").write_text("".join(f"{number} word{number}\n" for number in range(26)))
    put(root / "cur/1.a:2,"), put(root / "cur/3.a:2,")
    stuck = put(root / f"cur/2.a:2,{'a' * (trouble == 'keyword')}")
    monkeypatch.setattr(os, "rename", rename)
    with pytest.raises(RefusedError) as refusal:
        mailbox.move("INBOX", epoch(mailbox), keys(mailbox), "Work")
    assert (mail_in(root), len(mail_in(root / ".Work")), refusal.value.is_final) == ([stuck], 2, True)


def test_a_change_within_one_tick_of_a_coarse_clock_changes_the_version(root, mailbox, monkeypatch):
    second = time.time_ns() // 10**9 * 10**9
    moments = iter(range(second, second + 10**9, 1000))
    monkeypatch.setattr(
        maildir_files, "pulse", lambda _: maildir_files.Pulse(((1, second, second),), next(moments))
    )
    before = mailbox.folders()
    put(root / ".Work/new/1.a")
    assert not set(before) & set(mailbox.folders())


def test_an_idle_sweep_reads_no_folders_files(root, mailbox, scans):
    put(root / ".Work/cur/1.a:2,S")
    eventually(lambda: mailbox.folders() == mailbox.folders())
    assert scans == []


def test_one_move_at_a_time_or_many_renames_cost_no_scan_each(root, mailbox, scans):
    paths = [put(root / f"new/{THEN + number}.host") for number in range(100)]
    known = keys(mailbox)
    for path in paths:
        path.rename(root / f"cur/{path.name}:2,")
    scans.clear()
    assert len(mailbox.flags("INBOX", epoch(mailbox), known)) == 100
    for key in known:
        mailbox.move("INBOX", epoch(mailbox), [key], "Work")
    assert len(scans) <= 4
    assert len(mail_in(root / ".Work")) == 100


@pytest.mark.timeout(60)
@pytest.mark.parametrize("has_events", [True, False])
def test_new_mail_ends_a_wait_by_an_event_or_else_by_polling(root, mailbox, monkeypatch, has_events):
    def out_of_watches(*arguments, **options):
        raise OSError(errno.ENOSPC, "inotify watch limit reached")

    def deliver_once_waiting(*arguments):
        put(root / "tmp/1.a").rename(root / "new/1.a")
        return select(*arguments)

    select = maildir_watcher.select.select
    eventually(lambda: mailbox.folders() == mailbox.folders())
    monkeypatch.setattr(maildir_watcher, "POLL_SECONDS", 600 if has_events else 0.01)
    monkeypatch.setattr(maildir_watcher.select, "select", deliver_once_waiting)
    if not has_events:
        monkeypatch.setattr(Observer, "schedule", out_of_watches)
    ear, bell = os.pipe()
    with open(ear), open(bell, "w"):  # noqa: PTH123
        mailbox.wait(600, ear)
    assert keys(mailbox) == ["1.a"]


CREATED = {
    "only a root": ([""], ".B&APw-ro.Plans"),
    "only an INBOX": (["INBOX"], "Büro/Plans"),
    "Maildir++ in UTF-8": (["", ".Grüße"], ".Büro.Plans"),
    "Dovecot's fs layout": (["", "Gr&APwA3w-e"], "B&APw-ro/Plans"),
    "Verbatim": (["Inbox", "Work", "Work/Old"], "Büro/Plans"),
    "Legacy": (["INBOX", "Work", "Work/.Old"], "Büro/.Plans"),
    "flat": (["INBOX", "Work", "Work.Old"], "Büro.Plans"),
    "flat under INBOX": (["INBOX", "INBOX.Work"], "INBOX.Büro.Plans"),
}


@pytest.mark.parametrize(("directories", "expected"), CREATED.values(), ids=CREATED)
def test_a_new_folder_follows_the_layout_and_leaves_no_trace_when_removed(tmp_path, directories, expected):
    mailbox = MaildirMailbox(make(tmp_path, *directories))
    before = sorted(tmp_path.rglob("*"))
    mailbox.create_folder("Büro/Plans")
    assert all((tmp_path / expected / part).is_dir() for part in ("cur", "new", "tmp"))
    assert "Büro/Plans" in names(mailbox)
    mailbox.remove_folder("Büro/Plans")
    mailbox.remove_folder("Büro")
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("inbox", ["", "INBOX"])
@pytest.mark.parametrize(
    "name", ["", "../Outside", "/Work", "Work//Plans", ".Hidden", "Two\nlines", "Work.Plans"]
)
def test_a_name_that_the_layout_cannot_hold_is_refused_and_makes_nothing(tmp_path, inbox, name):
    mailbox = MaildirMailbox(make(tmp_path / "Mail", inbox, "Work" if inbox else ".Work"))
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(RefusedError):
        mailbox.create_folder(name)
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize("has_subscriptions", [False, True])
def test_dovecot_shows_a_new_folder_as_subscribed(new_owner, has_subscriptions):
    owner = new_owner("dovecot")
    owner.fill("Work", [sample("work")])
    owner.messages("INBOX")
    if has_subscriptions:
        owner.client.subscribe_folder("Work")
    mailbox = MaildirMailbox(owner.server.maildir(owner.user))
    mailbox.create_folder("Work/Büro")
    owner.deliver(sample("work"), "Work/Büro")
    assert "Work/Büro" in [name for _, _, name in owner.client.list_sub_folders()]
    mailbox.create_folder("Other")
    mailbox.remove_folder("Other")
    assert "Other" not in [name for _, _, name in owner.client.list_sub_folders()]


@pytest.mark.parametrize(
    ("directories", "given", "found"),
    [
        (["INBOX", "Work"], "", ""),
        (["INBOX", "Work"], "INBOX", ""),
        (["home/Inbox", "home/Work", "drafts", ".notmuch/old"], "", "home"),
        (["accounts/home/INBOX"], "", "accounts/home"),
        (["home", "home/.Work"], "", "home"),
    ],
)
def test_the_account_is_found_from_a_directory_near_it(tmp_path, directories, given, found):
    assert find_maildir(make(tmp_path, *directories) / given) == tmp_path / found


def test_several_accounts_are_named_and_none_is_said_to_be_none(tmp_path):
    with pytest.raises(OfflineError, match="no INBOX"):
        find_maildir(tmp_path)
    with pytest.raises(ConfigError, match=r"home, .*work"):
        find_maildir(make(tmp_path, "home/INBOX", "work/INBOX"))


def pause_for_the_file_clock(seconds=0.03):
    """File times are the evidence here, so time itself has to pass."""
    time.sleep(seconds)


@pytest.mark.parametrize("part", ["new", "cur"])
def test_mail_renamed_into_inbox_is_told_from_mail_delivered_meanwhile(root, mailbox, part):
    put(root / "tmp/1.a").rename(root / "new/1.a")
    pause_for_the_file_clock()
    path = put(root / ".Work/tmp/2.b", mtime=time.time()).rename(root / ".Work/new/2.b")
    pause_for_the_file_clock()
    path.rename(root / part / "2.b")
    (root / "new/1.a").rename(root / "cur/1.a:2,")
    mailbox.folders()
    assert {each.key: each.was_moved for each in downloads(mailbox)} == {"1.a": False, "2.b": True}


def test_mail_renamed_into_inbox_is_still_known_after_a_later_delivery(root, mailbox):
    path = put(root / ".Work/tmp/1.a").rename(root / ".Work/new/1.a")
    pause_for_the_file_clock()
    path.rename(root / "new/1.a")
    pause_for_the_file_clock()
    put(root / "tmp/2.b").rename(root / "new/2.b")
    mailbox.folders()
    assert [each.was_moved for each in downloads(mailbox)] == [True, False]


def test_mail_delivered_just_as_other_mail_leaves_a_folder_was_not_moved(root, mailbox):
    path = put(root / ".Work/cur/1.a:2,S")
    pause_for_the_file_clock()
    path.unlink()
    put(root / "tmp/2.b").rename(root / "new/2.b")
    mailbox.folders()
    assert [each.was_moved for each in downloads(mailbox)] == [False]


def test_mail_that_dovecot_moved_into_inbox_is_told_from_what_it_delivered(new_owner):
    owner = new_owner("dovecot")
    owner.create_folder("Bills")
    dragged = owner.deliver(sample("bills"), "Bills", received=time.time() - 30)
    owner.deliver(sample("bills"))
    owner.messages("INBOX")
    pause_for_the_file_clock()
    owner.move(dragged, "Bills", "INBOX")
    mailbox = MaildirMailbox(owner.server.maildir(owner.user))
    mailbox.folders()
    assert [each.raw.splitlines() for each in downloads(mailbox) if each.was_moved] == [dragged.splitlines()]


def test_dropping_many_twins_costs_no_scan_each(root, mailbox, scans):
    for number in range(50):
        for folder in (root, root / ".Work"):
            put(folder / f"cur/{number}.a:2,")
    known, epochs = keys(mailbox), (epoch(mailbox), epoch(mailbox, "Work"))
    scans.clear()
    for key in known:
        mailbox.drop_twin("INBOX", epochs[0], key, keep=("Work", epochs[1], key))
    assert len(scans) <= 4
    assert mail_in(root) == []


def test_asking_after_many_messages_that_have_gone_costs_no_scan_each(root, mailbox, scans):
    kept = ("Work", epoch(mailbox, "Work"), put(root / ".Work/cur/1.a").name)
    eventually(lambda: maildir_files.pulse(root).is_settled)
    scans.clear()
    for number in range(50):
        mailbox.drop_twin("INBOX", epoch(mailbox), f"{number}.a", keep=kept)
    assert len(scans) <= 4
    put(root / "cur/7.a:2,S")
    assert mailbox.flags("INBOX", epoch(mailbox), ["7.a"]) == {"7.a": SEEN}


def test_a_large_folder_is_listed_by_its_changes_and_only_a_changed_directory_is_read(
    root, mailbox, scans, monkeypatch
):
    monkeypatch.setattr("mailcubby.daemon.backends.maildir.mailbox.LARGE", 3)
    for name in ("1.a:2,S", "2.b:2,", "3.c:2,S", "4.d:2,T"):
        put(root / "cur" / name)
    eventually(lambda: maildir_files.pulse(root).is_settled)
    first = mailbox.listing("INBOX")

    put(root / "new/5.e")
    scans.clear()
    second = mailbox.listing("INBOX", first.cursor)
    assert (first.vanished, second.flags, second.gone) == (None, {"4.d": DELETED, "5.e": 0}, [])
    assert set(scans) == {root / "new"}

    (root / "cur/1.a:2,S").unlink()
    (root / "cur/2.b:2,").rename(root / "cur/2.b:2,F")
    third = mailbox.listing("INBOX", second.cursor)
    assert (third.flags, third.gone) == ({"2.b": FLAGGED, "4.d": DELETED}, ["1.a"])

    whole = mailbox.listing("INBOX", second.cursor)  # as when the third was never recorded
    assert (whole.vanished, list(whole.flags), whole.cursor) == (
        None,
        ["2.b", "3.c", "4.d", "5.e"],
        third.cursor,
    )
