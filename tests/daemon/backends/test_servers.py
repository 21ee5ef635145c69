"""Servers that say no, say too little or go their own way."""

from contextlib import closing

import pytest

from mailcubby.core.errors import OfflineError
from mailcubby.core.filing.listing import SEEN
from mailcubby.core.filing.rules import Rule
from mailcubby.daemon.backends import open_mailbox
from tests.support.dovecot import dovecot
from tests.support.owner import DELETED
from tests.support.proxy import ALWAYS
from tests.support.samples import sample, samples
from tests.support.server import hand_over
from tests.support.stepper import teach

TAUGHT = {"Bills": 12, "Travel": 12, "Work": 12}


@pytest.fixture
def owner(new_owner):
    return new_owner("dovecot")


@pytest.mark.parametrize("fault", ["refused", "ignored"])
def test_when_the_delete_is_denied_the_copy_is_taken_back_and_not_made_again(
    owner, proxy_for, stepper, fault
):
    teach(owner)
    proxy = proxy_for(owner, hide=["MOVE"])
    daemon = stepper(owner).step()
    mail = owner.deliver(sample("bills"))
    if fault == "refused":
        proxy.refuse("STORE", "[NOPERM] Permission denied")
    else:
        proxy.call("STORE", lambda: owner.set_flags(mail, "INBOX", []), after=True)
    daemon.settle().crash()
    assert daemon.settle().lessons() == TAUGHT
    assert owner.where(mail) == ["INBOX"]
    assert len(proxy.sent("COPY")) == 1
    assert "remove mail from INBOX" in daemon.problems[-1]


def test_when_only_the_expunge_is_denied_the_filing_stands_and_status_says_why(owner, proxy_for, stepper):
    teach(owner)
    proxy = proxy_for(owner, hide=["MOVE"])
    daemon = stepper(owner).step()
    mail = owner.deliver(sample("bills"))
    proxy.refuse("EXPUNGE", "[NOPERM] Permission denied", times=ALWAYS)
    daemon.settle().step()
    assert (owner.where(mail), len(proxy.sent("COPY"))) == (["Bills", "INBOX"], 1)
    assert [each.flags for each in owner.messages("INBOX")] == [{DELETED}]
    assert "Permission denied" in daemon.problems[-1]


def test_when_no_delete_is_allowed_at_all_there_is_still_no_second_copy(owner, proxy_for, stepper):
    teach(owner)
    proxy = proxy_for(owner, hide=["MOVE"])
    daemon = stepper(owner).step()
    mail = owner.deliver(sample("bills"))
    proxy.refuse("STORE", "[NOPERM] Permission denied", times=ALWAYS)
    daemon.settle().crash()
    assert daemon.settle().lessons() == TAUGHT
    assert owner.where(mail) == ["Bills", "INBOX"]


def test_an_inbox_without_the_right_to_delete_is_never_copied_from(new_owner, stepper):
    with dovecot(extra="mail_plugins = acl\nplugin {\nacl = vfile\n}") as server:
        owner = new_owner("dovecot", server)
        teach(owner)
        daemon = stepper(owner).step()
        mail = owner.deliver(sample("bills"))
        rights = server.maildir(owner.user) / "dovecot-acl"
        rights.write_text("owner lrwsipk\n")
        hand_over(rights)
        daemon.crash()
        daemon.settle().step()
        assert owner.where(mail) == ["INBOX"]
        assert "does not allow removing mail" in daemon.problems[-1]


def test_over_quota_the_mail_stays_and_status_says_why(new_owner, proxy_for, start_daemon):
    quota = "mail_plugins = quota\nplugin {\nquota = maildir:User\nquota_rule = *:messages=37\n}"
    with dovecot(extra=quota) as server:
        owner = new_owner("dovecot", server)
        teach(owner)
        proxy = proxy_for(owner, hide=["MOVE"])
        daemon = start_daemon(owner.write_config())
        mail = owner.deliver(sample("bills"))
        assert "OVERQUOTA" in daemon.wait_for(lambda: daemon.status()["last_error"])["message"]
        sweeps = len(proxy.sent("LIST"))
        daemon.wait_for(lambda: len(proxy.sent("LIST")) > sweeps + 2)
        assert (owner.where(mail), len(proxy.sent("COPY"))) == (["INBOX"], 1)


@pytest.mark.parametrize("hide", [(), ("MOVE",), ("MOVE", "UIDPLUS")])
def test_mail_that_another_client_marked_deleted_survives_our_moves(imap_owner, proxy_for, stepper, hide):
    teach(imap_owner)
    proxy_for(imap_owner, hide=hide)
    marked = {name: imap_owner.deliver(sample("news"), name, [DELETED]) for name in ("INBOX", "Bills")}
    daemon = stepper(imap_owner).step()
    mail = imap_owner.deliver(sample("bills"))
    daemon.settle().crash()
    assert "Bills" in imap_owner.where(mail)
    assert all(imap_owner.where(raw) == [name] for name, raw in marked.items())


@pytest.mark.parametrize("hide", [(), ("LIST-STATUS", "CONDSTORE", "QRESYNC", "NAMESPACE", "UNSELECT", "ID")])
def test_awkward_folder_names_under_an_inbox_prefix(new_owner, proxy_for, stepper, hide):
    topics = {"Büro/R&D": "work", '旅行 "2024"': "travel", "007": "bills", "2024": "news", "NIL": "family"}
    with dovecot(inbox_prefix=True) as server:
        owner = new_owner("dovecot", server)
        teach(owner, **topics)  # Büro itself is a \Noselect parent
        owner.fill("Éléments envoyés", samples("work", 3))
        proxy_for(owner, hide=hide)
        daemon = stepper(owner).step()
        assert daemon.lessons() == dict.fromkeys(topics, 12)
        new = {folder: owner.deliver(sample(topic)) for folder, topic in topics.items()}
        daemon.step()
        assert all(owner.where(raw) == [folder] for folder, raw in new.items())


def test_any_name_that_a_server_lists_is_read_rightly(imap_owner, stepper):
    names = ["Todo[", "a]b", "[x]y", "a\\b", "a (b)", "{5}", "+1", "a (MESSAGES 3)"]
    if imap_owner.kind == "cyrus":  # it allows fewer characters
        names = ["Todo[", "a (b)", "+1"]
    for name in names:
        imap_owner.client.create_folder(name)
        imap_owner.deliver(sample("work"), name)
    assert stepper(imap_owner).step().lessons() == dict.fromkeys(names, 1)


def test_a_shared_namespace_without_a_prefix_is_not_taken_for_ones_own(new_owner, proxy_for, stepper):
    with dovecot(inbox_prefix=True) as server:
        owner = new_owner("dovecot", server)
        teach(owner, 2, Bills="bills", Team="work")
        proxy = proxy_for(owner)
        proxy.rewrite(rb"(\* NAMESPACE .*) NIL\r", rb'\1 (("" "."))\r')
        proxy.rewrite(rb"INBOX\.Team", b"Team")
        assert stepper(owner).step().lessons() == {"Bills": 2}
        assert proxy.sent("EXAMINE", b"Team") == []


def test_special_use_and_shared_folders_are_left_out(owner, proxy_for, stepper):
    teach(owner, 2, Bills="bills", Out="work", Bucket="news", Everything="travel", Old="family")
    owner.fill("Bucket/Inner", samples("news", 2))
    owner.fill("Team/Plans", samples("work", 2))
    proxy = proxy_for(owner)
    for name, use in {"Out": "Sent", "Bucket": "Trash", "Everything": "All", "Old": "Archive"}.items():
        proxy.rewrite(rb'\) "/" %b\r' % name.encode(), rb' \\%b) "/" %b\r' % (use.encode(), name.encode()))
    proxy.rewrite(rb"(\* NAMESPACE .*) NIL\r", rb'\1 (("Team/" "/"))\r')
    assert stepper(owner).step().lessons() == {"Bills": 2, "INBOX": 2}
    assert not any(proxy.sent("EXAMINE", name) for name in (b"Everything", b"Team"))


LIES = {
    "no folders": lambda proxy: proxy.rewrite(rb"^\* (LIST|STATUS) .*\n", b""),
    "only INBOX": lambda proxy: proxy.rewrite(rb'^\* LIST .*" (?!INBOX)\w+\r\n', b""),
    "LIST refused": lambda proxy: proxy.refuse("LIST", times=ALWAYS),
    "empty SEARCH": lambda proxy: proxy.rewrite(rb"^\* SEARCH.*\r", b"* SEARCH\r"),
    "no SEARCH reply": lambda proxy: proxy.rewrite(rb"^\* SEARCH.*\n", b""),
    "SEARCH refused": lambda proxy: proxy.refuse("SEARCH", times=ALWAYS),
    "empty FETCH": lambda proxy: proxy.rewrite(rb"^\* \d+ FETCH \(UID \d+ FLAGS.*\n", b""),
    "folder will not open": lambda proxy: proxy.refuse("EXAMINE", matching=b"Bills", times=ALWAYS),
    "folder opens empty": lambda proxy: proxy.rewrite(rb"^\* \d+ EXISTS", b"* 0 EXISTS"),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_failed_or_empty_listing_is_not_taken_for_deletion(owner, proxy_for, stepper, monkeypatch, lie):
    if "SEARCH" in lie:
        monkeypatch.setattr("mailcubby.daemon.backends.imap.listing.SMALL", 0)
    teach(owner)
    backlog = owner.deliver(sample("bills"))
    proxy = proxy_for(owner)
    daemon = stepper(owner).step()
    owner.deliver(sample("bills"), "Bills")
    LIES[lie](proxy)
    try:
        daemon.step()
    except OfflineError:
        daemon.crash()
    assert daemon.operations.status().lessons in (TAUGHT, TAUGHT | {"Bills": 13})
    proxy.heal()
    assert daemon.step().lessons() == TAUGHT | {"Bills": 13}
    assert owner.where(backlog) == ["INBOX"]


@pytest.mark.parametrize("fault", ["refuse", "cut"])
def test_a_message_that_the_server_cannot_send_does_not_stop_the_queue(owner, proxy_for, stepper, fault):
    teach(owner)
    proxy = proxy_for(owner)
    daemon = stepper(owner).step()
    poison, *others = (owner.deliver(raw) for raw in samples("bills", 4))
    for start in (b"FETCH 1 (UID INTERNALDATE", b"FETCH 1,2"):
        getattr(proxy, fault)("FETCH", matching=start, times=ALWAYS)
    daemon.settle()
    assert [owner.where(raw) for raw in (poison, *others)] == [["INBOX"], ["Bills"], ["Bills"], ["Bills"]]
    assert "1 of its messages cannot be downloaded" in daemon.problems[-1]


@pytest.mark.parametrize("aside_from", [1000, 0], ids=["read here", "read by a second process"])
def test_an_interrupted_first_start_resumes_and_files_only_what_came_since(
    owner, proxy_for, stepper, monkeypatch, aside_from
):
    monkeypatch.setattr("mailcubby.daemon.cycle.reading.ASIDE_FROM", aside_from)
    monkeypatch.setattr("mailcubby.daemon.backends.imap.mailbox.BATCH", 4)
    teach(owner)
    backlog = [owner.deliver(raw) for raw in samples("bills", 8)]
    proxy = proxy_for(owner)
    daemon = stepper(owner)
    for nth in (2, 5):
        proxy.cut("FETCH", matching=b"BODY", nth=nth)
        with pytest.raises(OfflineError):
            daemon.step()
        daemon.crash()
    new = owner.deliver(sample("bills"))
    assert daemon.step().lessons() == TAUGHT
    assert owner.where(new) == ["Bills"]
    assert [each.raw for each in owner.messages("INBOX")] == backlog
    assert len(proxy.sent("FETCH", b"BODY.PEEK[]")) == 44 / 4 + 2 + 1  # two were cut, and one is new


def test_200000_uids_with_gaps_are_listed(new_owner, tmp_path):
    with dovecot(extra="mail_location = mbox:~/mail:INBOX=~/inbox\nmbox_lazy_writes = yes") as server:
        owner = new_owner("dovecot", server)
        uids = range(1_000_000_001, 1_000_000_001 + 7 * 200_000, 7)
        with (server.root / owner.user / "inbox").open("w") as mbox:
            for uid in uids:
                base = f"X-IMAPbase: 1 {uids[-1]}\n" * (uid == uids[0])
                status = "RO" if uid % 3 else "O"
                mbox.write(f"From a Thu Jan  1 00:00:00 2026\n{base}X-UID: {uid}\nStatus: {status}\n\nx\n\n")
        hand_over(server.root / owner.user / "inbox")
        mailbox = open_mailbox(owner.account, tmp_path)
        mailbox.connect()
        assert mailbox.listing("INBOX").flags == {uid: SEEN if uid % 3 else 0 for uid in uids}
        mailbox.close()


def test_gmail_archiving_teaches_stay_and_trashing_does_not(owner, proxy_for, stepper):
    teach(owner)
    for name in ("[Gmail]/All Mail", "[Gmail]/Trash"):
        owner.create_folder(name)
    proxy_for(owner).rewrite(rb"\* CAPABILITY ", b"* CAPABILITY X-GM-EXT-1 ")
    daemon = stepper(owner).step()
    archived, trashed, labelled = (owner.deliver(raw) for raw in samples("family", 3))
    daemon.step()
    owner.move(archived, "INBOX", "[Gmail]/All Mail")
    owner.move(trashed, "INBOX", "[Gmail]/Trash")
    owner.copy(labelled, "INBOX", "Work")
    daemon.step()
    owner.delete(labelled, "INBOX")
    assert daemon.step().lessons() == TAUGHT | {"INBOX": 1, "Work": 13}
    owner.move(archived, "[Gmail]/All Mail", "[Gmail]/Trash")
    assert daemon.step().lessons() == TAUGHT | {"Work": 13}


@pytest.mark.parametrize(
    ("names", "learned"),
    [
        (["Calendar", "Contacts", "Tasks", "Sync Issues/Conflicts"], []),  # Exchange
        (["Calendar", "Tasks"], ["Calendar", "Tasks"]),  # someone's own folders
        (["Folders/Bills", "Labels/Bills"], ["Folders/Bills"]),  # Proton Bridge
    ],
)
def test_a_providers_folders_that_hold_no_filed_mail_are_left_out(owner, stepper, names, learned):
    teach(owner, 1, **dict.fromkeys(names, "work"))
    assert sorted(stepper(owner).step().lessons()) == learned


def test_falling_out_of_the_servers_window_is_no_move_and_coming_back_is_no_delivery(
    owner, proxy_for, stepper, monkeypatch
):
    monkeypatch.setattr("mailcubby.daemon.backends.imap.listing.WINDOWS", (3,))
    owner.fill("Bills", samples("bills", 3))
    old, *_, newest = (owner.deliver(raw) for raw in samples("bills", 4))
    proxy_for(owner).show_window(3)
    daemon = stepper(owner, rules=(Rule(sender="*", file="Bills"),)).step()
    owner.deliver(sample("bills"), "Bills")
    assert daemon.step().lessons() == {"Bills": 4}
    owner.delete(newest, "INBOX")
    daemon.step()
    assert owner.where(old) == ["INBOX"]


def test_a_download_that_is_dropped_half_way_does_not_confuse_the_next(owner, tmp_path, monkeypatch):
    monkeypatch.setattr("mailcubby.daemon.backends.imap.mailbox.BATCH", 1)
    mail = teach(owner, 2, Bills="bills", Work="work")
    with closing(open_mailbox(owner.account, tmp_path)) as mailbox:
        mailbox.connect()
        epochs = {name: mailbox.listing(name).epoch for name in mail}
        for name in ("Bills", "Work", "Work"):
            assert [each.raw for each in next(mailbox.download(name, epochs[name], [1, 2]))] == mail[name][:1]


def test_it_introduces_itself_before_opening_a_folder(owner, proxy_for, stepper):
    proxy = proxy_for(owner)
    stepper(owner).step()
    names = [command.name for command in proxy.commands]
    assert names.index("LOGIN") < names.index("ID") < names.index("EXAMINE")


def test_an_idle_sweep_lists_no_mail_and_writes_nothing(owner, proxy_for, stepper):
    teach(owner)
    proxy = proxy_for(owner)
    daemon = stepper(owner).step().step()
    proxy.clear_notes()

    def written():
        return {path.name: path.stat().st_mtime_ns for path in daemon.paths.path.iterdir()}

    before = written()
    daemon.step()
    assert {command.name for command in proxy.commands} <= {"LIST", "UNSELECT"}
    assert written() == before
