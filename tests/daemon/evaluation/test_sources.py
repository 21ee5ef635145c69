"""Accounts, Maildirs and mbox files read as lessons."""

import time
from collections import Counter
from email.utils import formatdate

import pytest
from msgspec.structs import replace

from mailcubby.config.schema import FolderSetting
from mailcubby.core.errors import MailcubbyError
from mailcubby.core.sorter.records import Strength
from mailcubby.core.times import DAY
from mailcubby.daemon.evaluation.collection import Collection
from mailcubby.daemon.evaluation.run import evaluate_account, evaluate_ledger
from mailcubby.daemon.evaluation.sources import read_account, read_paths
from mailcubby.daemon.state.ledger import Ledger
from mailcubby.daemon.state.paths import Paths
from tests.support.owner import DELETED, READ
from tests.support.samples import sample, samples

MONDAY = 1_609_754_400  # 4 January 2021, 10:00 UTC
FROM_LINE = b"From a@example.org Mon Jan  4 10:00:00 2021\n"


def read(*paths):
    read_paths(found := Collection(with_texts=True), paths, lambda done, total: None)
    return found


def folders(found):
    return Counter(each.folder for each in found.lessons if each.strength is not Strength.UNSORTED)


def letter(date=MONDAY, body="hello", **headers):
    return sample("bills", body=body, headers={"Date": formatdate(date), **headers}).replace(b"\r\n", b"\n")


def mbox(path, *messages, from_line=FROM_LINE):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"".join(from_line + raw + b"\n" for raw in messages))
    return path


def test_an_account_teaches_what_the_daemon_would_and_is_left_as_it_was(owner):
    old = int(time.time()) - 8 * DAY
    owner.fill("Büro/R&D", samples("work", 2), flags=(), received=old)
    for folder in ("Archive", "Trash", "Private"):
        owner.fill(folder, samples("news", 1))
    owner.deliver(sample("work"), "Büro/R&D", flags=[DELETED])
    owner.deliver(sample("family"), flags=[READ], received=old)
    owner.deliver(sample("family"), flags=[READ])
    owner.deliver(sample("family"), received=old)
    digest = sample("news", headers={"Message-ID": "<1@digest.mailcubby.invalid>"})
    owner.deliver(digest, flags=[READ], received=old)
    before, steps = owner.contents(), []

    account = replace(owner.account, folders={"Private": FolderSetting(role="ignore")})
    read_account(found := Collection(), account, owner.state_dir / "me", lambda *step: steps.append(step))

    assert folders(found) == {"Büro/R&D": 2, "INBOX": 2}
    assert sorted(each.received for each in found.lessons if each.folder != "INBOX") == [old - 3600, old]
    assert [each.folder for each in found.lessons if each.strength is Strength.UNSORTED] == ["INBOX"]
    assert sorted(found.ignored) == ["Private", "Trash"]
    assert steps[-1][0] == steps[-1][1]
    assert owner.contents() == before and not owner.state_dir.exists()


@pytest.mark.parametrize("layout", ["maildir", "nested"])
def test_a_maildir_can_be_named_whole_or_folder_by_folder(new_owner, layout):
    owner = new_owner(layout)
    owner.fill("Bills", samples("bills", 2))
    owner.fill("Work", samples("work", 1))
    expected = {"Bills": 2, "Work": 1}
    assert folders(read(owner.root)) == expected
    assert folders(read(owner.path("Bills"), owner.path("Work"), owner.path("Work"))) == expected
    (owner.path("INBOX") / "cur").rmdir()
    assert folders(read(owner.root)) == expected


def test_a_directory_of_mbox_files_is_named_as_its_client_shows_it(tmp_path):
    for name in ("Bills.mbox", "Work", "Work.sbd/Plans", "Trips.mbox/mbox", "Sent"):
        mbox(tmp_path / name, letter())
    mbox(tmp_path / "Inbox", letter(Status="RO"), letter(Status="O"), letter(**{"X-Mozilla-Status": "0001"}))
    (tmp_path / "Work.msf").write_text("// an index")
    found = read(tmp_path)
    assert folders(found) == {"Bills": 1, "Work": 1, "Work/Plans": 1, "Trips": 1, "INBOX": 2}
    assert found.ignored == ["Sent"]


@pytest.mark.parametrize(
    "saved",
    [lambda raw: raw, lambda raw: raw.replace(b"\n", b"\r\n"), lambda raw: b"\xef\xbb\xbf\n" + raw.rstrip()],
    ids=["plain", "crlf", "bom"],
)
def test_only_a_real_from_line_starts_a_message(tmp_path, saved):
    bodies = ["one\n\nFrom here on\nit is easy", ">From me", "long " * 20_000]
    deleted = [letter(**{"X-Status": "D"}), letter(**{"X-Mozilla-Status": "0009"})]
    path = mbox(tmp_path / "Bills", *(letter(body=body) for body in bodies), *deleted)
    path.write_bytes(saved(path.read_bytes()))
    first, second, third = read(path).texts
    assert first.endswith("one From here on it is easy") and second.endswith(" From me")
    assert third.endswith(" long")


@pytest.mark.parametrize(
    ("from_line", "received"),
    [
        (FROM_LINE, MONDAY),
        (b"From - Mon Jan 04 10:00:00 2021\n", MONDAY),
        (b"From 1688@xxx Mon Jan 04 11:00:00 +0100 2021\n", MONDAY),
        (FROM_LINE + b">From - Sun Jan 03 2021 09:00:00\n", MONDAY),
        (b"From \n" + FROM_LINE, MONDAY),
        (b"From \n", MONDAY - 60),
        (b"From a Mon Jan 04 10:00:00 99999\n", MONDAY - 60),
    ],
)
def test_arrival_is_the_from_lines_time_or_else_the_date_header(tmp_path, from_line, received):
    path = mbox(tmp_path / "Bills", letter(MONDAY - 60), letter(MONDAY - 60), from_line=from_line)
    assert [each.received for each in read(path).lessons] == [received] * 2


def test_a_folder_stamped_with_the_time_of_its_export_goes_by_date_headers(tmp_path):
    dates = [MONDAY - 300 * DAY, MONDAY - 200 * DAY, MONDAY + 999 * DAY]
    found = read(mbox(tmp_path / "Bills", *map(letter, dates)))
    assert [each.received for each in found.lessons] == [*dates[:2], MONDAY]
    assert found.notes() == [
        "Ordered by Date header, because their arrival times look like those of a copy: Bills."
    ]


def daily_mail(owner, days):
    """A bill and a work message for each day, with the folder that is made for each."""
    for folder, topic in {"Bills": "bills", "Work": "work"}.items():
        owner.create_folder(folder)
        for day in range(days):
            yield day, folder, sample(topic, headers={"Date": formatdate(MONDAY + day * DAY)})


def test_the_ledger_and_the_mailbox_give_the_same_figures(new_owner, stepper):
    owner = new_owner("maildir")
    for day, folder, raw in daily_mail(owner, 30):
        owner.deliver(raw, folder, [READ], MONDAY + (90 if day % 3 else day) * DAY)
    stepper(owner).settle()
    with Ledger(Paths(owner.state_dir, "me").ledger) as ledger:
        quick = evaluate_ledger(owner.account, ledger, lambda done, total: None)
    full = evaluate_account(owner.account, owner.state_dir / "me", lambda *step: None, latest=30)
    assert quick == replace(full, notes=())
    assert (quick.first, quick.last) == (MONDAY + 15 * DAY, MONDAY + 29 * DAY)


def test_the_quick_test_does_not_count_a_backlog_as_mail_that_was_meant_to_stay(new_owner, stepper):
    owner = new_owner("maildir")
    for day, folder, raw in daily_mail(owner, 60):
        owner.deliver(raw, folder if day < 40 else "INBOX", [READ], MONDAY + day * DAY)
    stepper(owner).settle()
    with Ledger(Paths(owner.state_dir, "me").ledger) as ledger:
        assert ledger.content.lesson_counts()["INBOX"] == 40
        quick = evaluate_ledger(owner.account, ledger, lambda done, total: None)
    assert quick.last == MONDAY + 39 * DAY
    assert quick.sorter.current.precision == 1


def test_a_whole_thunderbird_profile_is_read_without_its_accounts_names(tmp_path):
    for name in (
        "Mail/Local Folders/Bills",
        "Mail/Local Folders/Trash",
        "Mail/Local Folders/Trash.sbd/Old",
        "Mail/pop.example.org/Work.sbd/Plans",
        "ImapMail/imap.example.org/Sent-1",
        "ImapMail/imap.example.org/[Gmail].sbd/All Mail",
        "ImapMail/imap.example.org/Bills",
    ):
        mbox(tmp_path / name, letter())
    mbox(tmp_path / "Mail/home/Inbox", letter(Status="RO"))
    (tmp_path / "Mail/Local Folders/Trips/cur").mkdir(parents=True)
    (tmp_path / "Mail/Local Folders/Trips/cur/1609754400.eml").write_bytes(FROM_LINE + letter())
    found = read(tmp_path)
    assert folders(found) == {"Bills": 2, "Work/Plans": 1, "INBOX": 1, "Trips": 1}
    assert sorted(found.ignored) == ["Sent", "Trash", "Trash/Old", "[Gmail]/All Mail"]
    assert folders(read(tmp_path / "Mail")) == {"Bills": 1, "Work/Plans": 1, "INBOX": 1, "Trips": 1}


def exported(labels, number=1):
    return b"From %d@xxx Mon Jan 04 10:00:00 +0000 2021\nX-Gmail-Labels: %b\n" % (number, labels.encode())


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("Archived,Opened,Bills", ["Bills"]),
        ("Inbox,Important,Starred,Category Updates,IMAP_$Forwarded,Work/Plans", ["Work/Plans"]),
        ('Unread,"Tax, 2021",\n Bills', ["Tax, 2021", "Bills"]),
        ("=?UTF-8?Q?Archiviert,Ge=C3=B6ffnet,Kategorie:_=22Foren=22,B=C3=BCro?=", ["Büro"]),
        ("Boîte de réception,Ouvert,Catégorie : E-mails personnels", ["INBOX"]),
        ("Archived,Opened", ["INBOX"]),
        ("Inbox,Unread", []),
        ("Trash,Bills", []),
        ("Spam", []),
        ("Sent,Bills", []),
    ],
)
def test_takeouts_labels_are_its_folders(tmp_path, labels, expected):
    assert [
        *folders(read(mbox(tmp_path / "All Mail.mbox", letter(), from_line=exported(labels))))
    ] == expected


def test_a_takeout_by_label_gives_each_message_once_and_an_import_goes_by_its_files(tmp_path):
    raw = letter()
    for name in ("Bills.mbox", "Starred.mbox"):
        mbox(tmp_path / name, raw, from_line=exported("Starred,Bills"))
    mbox(tmp_path / "Filed", raw, from_line=FROM_LINE + b"X-Gmail-Labels: Inbox,Bills\n")
    assert folders(read(tmp_path)) == {"Bills": 1, "Filed": 1}


def test_apples_notes_are_no_lessons(tmp_path):
    note = letter(**{"X-Uniform-Type-Identifier": "com.apple.mail-note"})
    assert folders(read(mbox(tmp_path / "Ideas", note, letter()))) == {"Ideas": 1}


def test_a_path_without_mail_is_named_in_the_error(tmp_path):
    (tmp_path / "one.eml").write_bytes(letter())
    for path in (tmp_path, tmp_path / "one.eml"):
        with pytest.raises(MailcubbyError, match=f"{path.name} is not a Maildir"):
            read(path)


def test_an_mbox_with_old_mac_line_ends_is_refused_rather_than_read_as_one_message(tmp_path):
    path = mbox(tmp_path / "Bills", letter(), letter())
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r"))
    with pytest.raises(MailcubbyError, match="CR alone"):
        read(path)
