"""What becomes a lesson, and when it stops being one, on every kind of mailbox."""

import time

import pytest

from mailcubby.config.schema import FolderSetting
from mailcubby.core.times import DAY, WEEK, YEAR
from tests.support.owner import DELETED, READ
from tests.support.samples import sample, samples
from tests.support.stepper import teach

TAUGHT = {"Bills": 12, "Travel": 12, "Work": 12}


def test_the_first_start_learns_from_folders_and_changes_nothing(owner, stepper):
    teach(owner)
    owner.deliver(sample("bills"))
    before = owner.contents()
    daemon = stepper(owner).step().step()
    assert daemon.lessons() == TAUGHT
    assert owner.contents() == before
    assert daemon.decisions() == []


def test_lessons_come_and_go_with_the_mail(owner, stepper):
    mail = teach(owner)
    daemon = stepper(owner).step()
    owner.deliver(sample("work"), "Work")
    owner.move(mail["Bills"][0], "Bills", "Travel")
    owner.delete(mail["Bills"][1], "Bills")
    owner.copy(mail["Bills"][2], "Bills", "Work")
    assert daemon.step().lessons() == {"Bills": 10, "Travel": 13, "Work": 14}


def test_mail_marked_deleted_is_forgotten_and_learned_again_if_undeleted(owner, stepper, monkeypatch):
    monkeypatch.setattr(
        "mailcubby.daemon.backends.imap.folders.RELIST_SECONDS", 1e-6 if owner.kind == "pymap" else 3600
    )
    mail = teach(owner)["Bills"][0]
    daemon = stepper(owner).step()
    owner.set_flags(mail, "Bills", [READ, DELETED])
    assert daemon.step().lessons()["Bills"] == 11
    owner.set_flags(mail, "Bills", [READ])
    assert daemon.step().lessons()["Bills"] == 12


def test_a_move_that_only_marks_the_original_deleted_is_one_lesson(owner, stepper):
    mail = teach(owner)["Bills"][0]
    daemon = stepper(owner).step()
    owner.copy(mail, "Bills", "Work")
    owner.set_flags(mail, "Bills", [READ, DELETED])
    assert daemon.step().step().lessons() == TAUGHT | {"Bills": 11, "Work": 13}


def test_its_own_filing_is_a_lesson_only_once_read_or_a_week_old(owner, stepper):
    teach(owner)
    daemon = stepper(owner).step()
    read, unread = (owner.deliver(raw) for raw in samples("bills", 2))
    assert daemon.step().lessons() == TAUGHT
    assert owner.where(read) == owner.where(unread) == ["Bills"]
    owner.set_flags(read, "Bills", [READ])
    daemon.skip(WEEK - DAY)
    assert daemon.step().lessons()["Bills"] == 13
    daemon.skip(DAY + 1)
    assert daemon.step().lessons()["Bills"] == 14


def test_a_corrected_filing_is_a_lesson_at_once(owner, stepper):
    teach(owner)
    daemon = stepper(owner).step()
    mail = owner.deliver(sample("bills"))
    daemon.step()
    owner.move(mail, "Bills", "Work")
    assert daemon.step().lessons() == TAUGHT | {"Work": 13}
    [decision] = daemon.decisions(corrected=True)
    assert (decision.verdict.folder, decision.moved_to) == ("Bills", "Work")
    assert daemon.operations.status().week.corrected == 1


def test_mail_read_and_left_for_a_week_or_archived_teaches_stay(owner, stepper):
    teach(owner)
    owner.create_folder("Archive")
    owner.deliver(sample("family"), flags=[READ], received=time.time() - 30 * DAY)
    daemon = stepper(owner).step()
    assert daemon.lessons()["INBOX"] == 1
    read, archived, _unread = (owner.deliver(raw) for raw in samples("family", 3))
    daemon.step()
    owner.set_flags(read, "INBOX", [READ])
    owner.move(archived, "INBOX", "Archive")
    assert daemon.step().lessons()["INBOX"] == 2
    daemon.skip(WEEK + 1)
    assert daemon.step().lessons() == TAUGHT | {"INBOX": 3}


def test_lessons_follow_a_renamed_folder_and_end_with_a_deleted_one(owner, stepper):
    teach(owner)
    daemon = stepper(owner).step()
    filed = owner.deliver(sample("bills"))
    daemon.step()
    owner.rename_folder("Bills", "Money")
    owner.delete_folder("Travel")
    assert daemon.settle().lessons() == {"Money": 12, "Work": 12}  # the filing is still unconfirmed
    assert daemon.decisions(corrected=True) == []
    new, orphan = owner.deliver(sample("bills")), owner.deliver(sample("travel"))
    daemon.step()
    assert [owner.where(each) for each in (filed, new, orphan)] == [["Money"], ["Money"], ["INBOX"]]


def test_a_rename_is_no_correction_even_if_the_old_name_is_used_again(owner, stepper):
    teach(owner)
    daemon = stepper(owner).step()
    owner.deliver(sample("bills"))
    daemon.step()
    owner.rename_folder("Bills", "Bills 2026")
    owner.create_folder("Bills")
    assert daemon.settle().lessons() == {"Bills 2026": 12, "Travel": 12, "Work": 12}
    assert daemon.decisions(corrected=True) == []


def test_a_rename_downloads_only_headers(imap_owner, proxy_for, stepper):
    imap_owner.fill("Bills", [sample("bills", body="word " * 4000) for _ in range(10)])
    proxy = proxy_for(imap_owner)
    daemon = stepper(imap_owner).step()
    whole = proxy.fetched
    proxy.clear_notes()
    imap_owner.rename_folder("Bills", "Money")
    assert daemon.settle().lessons() == {"Money": 10}
    assert proxy.fetched < whole / 50


def test_renumbered_folders_double_nothing_and_refile_nothing(new_owner, proxy_for, stepper):
    owner = new_owner("dovecot")
    teach(owner)
    backlog = owner.deliver(sample("bills"))
    proxy = proxy_for(owner)
    daemon = stepper(owner).step()
    owner.deliver(sample("work"))
    daemon.step()
    proxy.rewrite(rb"UIDVALIDITY \d", b"UIDVALIDITY 2")
    proxy.clear_notes()
    new = owner.deliver(sample("travel"))
    unknown = owner.deliver(sample("travel"), received=time.time() - DAY)  # as a migration rewrites it
    assert daemon.step().lessons() == TAUGHT
    assert [owner.where(raw) for raw in (backlog, unknown, new)] == [["INBOX"], ["INBOX"], ["Travel"]]
    assert [each.line.count(b",") for each in proxy.sent("FETCH", b"BODY.PEEK[]")] == [1]  # just those two


@pytest.mark.parametrize("way_out", ["delete", "Trash", "Archive"])
def test_keep_lessons_outlasts_emptying_but_not_a_correction(owner, stepper, way_out):
    mail = teach(owner)["Bills"]
    for name in ("Trash", "Archive"):
        owner.create_folder(name)
    daemon = stepper(owner, folders={"Bills": FolderSetting(keep_lessons=True)}).step()
    owner.move(mail[0], "Bills", "Work")
    for raw in mail[1:]:
        owner.delete(raw, "Bills") if way_out == "delete" else owner.move(raw, "Bills", way_out)
    daemon.step().skip(30 * DAY)
    assert daemon.step().lessons() == TAUGHT | {"Bills": 11, "Work": 13}
    daemon.configure()
    assert "Bills" not in daemon.step().lessons()


def test_keep_lessons_does_not_keep_a_filing_that_was_junked_unread(owner, stepper):
    teach(owner)
    owner.create_folder("Junk")
    daemon = stepper(owner, folders={"Bills": FolderSetting(keep_lessons=True)}).step()
    mail = owner.deliver(sample("bills"))
    daemon.step()
    owner.move(mail, "Bills", "Junk")
    daemon.step().skip(2 * WEEK)
    assert daemon.step().lessons() == TAUGHT


def test_special_folders_are_left_out_unless_named(owner, stepper):
    teach(owner, 2, Bills="bills")
    for name in ("Sent", "Gesendete Elemente", "Corbeille", "Drafts", "Junk", "Trash", "Trash/Old"):
        owner.fill(name, samples("news", 2))
    daemon = stepper(owner, folders={"*": FolderSetting(role="file")}).step()
    assert daemon.lessons() == {"Bills": 2}
    daemon.configure(folders={"junk": FolderSetting(role="file"), "Bi*": FolderSetting(role="leave")})
    assert daemon.step().lessons() == {"Junk": 2, "INBOX": 2}


def test_what_deleted_mail_said_is_erased_from_the_ledger(owner, stepper):
    teach(owner)
    secret = owner.deliver(sample("bills", subject="Xylophone", body="xylophone"), "Bills")
    daemon = stepper(owner).step()
    owner.delete(secret, "Bills")
    daemon.step().skip(DAY + 1)
    daemon.step()  # and still running, so that its write-ahead log is there
    files = [path for path in daemon.paths.path.iterdir() if path.is_file()]
    assert len(files) >= 2
    assert not any(b"ylophone" in path.read_bytes() for path in files)


only_maildir = pytest.mark.parametrize("owner", ["maildir"], indirect=True)


@only_maildir
@pytest.mark.parametrize("way_out", ["delete", "Trash"])
def test_a_correction_outlives_its_message_by_a_year(owner, stepper, way_out):
    teach(owner)
    owner.create_folder("Trash")
    daemon = stepper(owner).step()
    mail = owner.deliver(sample("bills"))
    daemon.step()
    owner.move(mail, "Bills", "INBOX")
    daemon.step()
    owner.delete(mail, "INBOX") if way_out == "delete" else owner.move(mail, "INBOX", way_out)
    daemon.step().skip(2 * DAY)
    following = owner.deliver(sample("bills"))
    assert daemon.step().lessons() == TAUGHT | {"INBOX": 1}
    assert owner.where(following) == ["INBOX"]
    daemon.skip(YEAR)
    assert daemon.step().lessons() == TAUGHT


@only_maildir
def test_archiving_out_of_a_folder_does_not_teach_stay(owner, stepper):
    mail = teach(owner)["Bills"][0]
    owner.create_folder("Archive")
    daemon = stepper(owner).step()
    owner.move(mail, "Bills", "Archive")
    assert daemon.step().lessons() == TAUGHT | {"Bills": 11}
    daemon.configure(folders={"Bills": FolderSetting(keep_lessons=True)})
    assert daemon.step().lessons() == TAUGHT


def test_a_migration_that_resets_arrival_times_drops_no_stay(new_owner, stepper):
    old, new = new_owner("maildir"), new_owner("maildir")
    new.state_dir = old.state_dir
    mail = old.fill("INBOX", samples("family", 3), received=time.time() - 30 * DAY)
    stepper(old).step().crash()
    new.fill("INBOX", mail, received=time.time())
    assert stepper(new).step().lessons() == {"INBOX": 3}


@only_maildir
def test_one_cycle_with_a_fast_clock_changes_nothing_for_good(owner, stepper):
    teach(owner)
    daemon = stepper(owner).step()
    owner.deliver(sample("bills"))
    decisions = daemon.step().decisions()
    daemon.skip(2 * YEAR)
    daemon.step().skip(-2 * YEAR)
    assert (daemon.step().lessons(), daemon.decisions()) == (TAUGHT, decisions)
    for _ in range(14):  # while a year that really passes does erase the log
        daemon.skip(29 * DAY)
        daemon.step()
    assert daemon.decisions() == []
