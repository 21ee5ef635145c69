"""`mailcubby init`, by flags and by questions. No look-up or service manager outside the test is reached."""

import json
import re
import time

import pytest
from click.testing import CliRunner, _NamedTextIOWrapper

from mailcubby.cli import init_account, main
from mailcubby.config.load import load, parse
from mailcubby.config.write import with_account
from mailcubby.core.errors import ConfigError
from mailcubby.daemon.auth.discovery import Server
from tests.core.organize.post import raw
from tests.support.dovecot import dovecot
from tests.support.managers import FakeManagers
from tests.support.samples import sample
from tests.support.server import HOST, PASSWORD, free_ports


@pytest.fixture(autouse=True)
def managers(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.platform", "linux")
    return FakeManagers(tmp_path / "bin", monkeypatch)


@pytest.fixture(autouse=True)
def found(monkeypatch):
    """What discovery finds, by address."""
    servers = {}
    monkeypatch.setattr(init_account, "discover", servers.get)
    return servers


@pytest.fixture
def config(tmp_path):
    return tmp_path / "new" / "config.yaml"


@pytest.fixture
def run(config, monkeypatch):
    def run(*arguments, typed=None, piped=None):
        """`typed` are the answers given on a terminal."""
        monkeypatch.setattr(_NamedTextIOWrapper, "isatty", lambda _: typed is not None, raising=False)
        text = piped or "".join(f"{line}\n" for line in typed or ())
        command = ["--config", *map(str, (config, *arguments))]
        result = CliRunner().invoke(main, command, input=text, catch_exceptions=False)
        return result.exit_code, " ".join(result.output.split())

    return run


def where(owner):
    return owner.user, "--host", HOST, "--port", owner.server.port, "--security", "none"


@pytest.mark.parametrize("kind", ["pymap", "maildir"])
def test_a_script_sets_up_learns_and_tests_without_touching_mail(new_owner, kind, run, config, managers):
    owner = new_owner(kind)
    for folder in ("Bills", "Travel", "Trash"):
        owner.create_folder(folder)
        for days in range(40, 0, -1):
            owner.deliver(sample(folder.lower()), folder, received=time.time() - days * 86_400)
    owner.deliver(sample("bills"))
    before = owner.contents()
    flags = ("--maildir", owner.root) if kind == "maildir" else (*where(owner), "--password-stdin")

    code, output = run("init", *flags, "--name", "me", piped=PASSWORD)

    assert code == 0, output
    assert "file mail in them: Bills, Travel Ignore: Trash" in output
    filed, right = re.search(
        r"latest 40 messages that you sorted, it would have filed (\d+) \S+ (\d+) of them", output
    ).groups()
    assert int(right) == int(filed) > 20
    assert json.loads(run("status", "--json")[1])["accounts"]["me"]["lessons"] == {"Bills": 40, "Travel": 40}
    assert owner.contents() == before
    assert not [call for call in managers.calls() if "enable" in call]


def test_a_new_user_mistypes_and_still_ends_with_a_running_service(new_owner, run, config, found, managers):
    owner = new_owner("pymap")
    found["me@example.test"] = Server(HOST, owner.server.port, "none", owner.user)
    code, output = run("init", typed=["me", "me@example.test", "", "wrong", PASSWORD, ""])
    assert code == 0, output
    assert "rejected the password" in output
    stored = load(config).accounts["me@example.test"].imap.password_file
    assert (stored.read_text(), stored.stat().st_mode & 0o777) == (f"{PASSWORD}\n", 0o600)
    assert PASSWORD not in config.read_text() + output
    assert "systemctl --user restart mailcubby.service" in managers.calls()


def test_a_wrong_port_and_a_private_certificate_can_be_put_right(run, config):
    with dovecot(tls=True) as server:
        (closed,) = free_ports(1)
        typed = [HOST, "", closed, "al", PASSWORD]
        typed += ["", "", "", server.tls_port, "", PASSWORD]
        typed += ["y", server.ca_file, PASSWORD]
        code, output = run("init", "al@example.test", "--no-service", typed=typed)
    assert code == 0, output
    imap = load(config).accounts["al@example.test"].imap
    assert (imap.port, imap.ca_file, imap.username) == (server.tls_port, server.ca_file, "al")


def test_a_refused_password_leaves_nothing_behind(new_owner, run, config, empty_home):
    code, _ = run("init", *where(new_owner("pymap")), "--password-stdin", piped="wrong")
    assert (code, config.exists(), list(empty_home.iterdir())) == (77, False, [])


def test_a_password_file_or_command_of_ones_own_is_used_as_it_is(new_owner, run, config):
    owner = new_owner("pymap")
    path, command = owner.account.imap.password_file, f"echo {PASSWORD} # a: 'b'"
    assert run("init", *where(owner), "--name", "007", "--password-file", path)[0] == 0
    assert run("init", *where(owner), "--name", "no", "--add", "--password-command", command)[0] == 0
    accounts = load(config).accounts
    assert (accounts["007"].imap.password_file, accounts["no"].imap.password_command) == (path, command)
    assert path.read_text() == PASSWORD


def test_an_account_is_found_below_the_given_directory(run, config, tmp_path):
    for part in ("cur", "new", "tmp"):
        (tmp_path / "Mail/home/INBOX" / part).mkdir(parents=True)
    assert run("init", "--maildir", tmp_path / "Mail")[0] == 0
    assert load(config).accounts["home"].maildir == tmp_path / "Mail/home"


def test_a_synced_maildir_gets_its_command_or_is_told_what_to_add(new_owner, run, config):
    root = new_owner("maildir").root
    assert "sync" not in run("init", "--maildir", root, "--name", "me")[1].replace(str(config), "")
    (root / ".mbsyncstate").write_text("FarUidValidity 1\nNearUidValidity 1\n\n")
    output = run("init", "--maildir", root, "--name", "me", "--force")[1]
    assert "add `sync_command: mbsync -a`" in output
    assert "run --once" in output
    output = run("init", "--maildir", root, "--name", "me", "--force", "--no-service", typed=["mbsync me"])[1]
    assert (load(config).accounts["me"].sync_command, "run --once" in output) == ("mbsync me", False)


def test_an_unsorted_inbox_is_offered_organize_and_moved_only_on_a_yes(new_owner, run):
    owner = new_owner("maildir")
    arguments = ("init", "--maildir", owner.root, "--no-service", "--force")
    assert " organize " not in run(*arguments)[1]
    owner.fill("INBOX", [raw("noreply@shop.example", "Your order {n}") for _ in range(30)])
    assert " organize " in run(*arguments, "--yes")[1]
    assert " organize " in run(*arguments, typed=["y", "quit"])[1]
    assert len(owner.messages("INBOX")) == 30
    assert "undo --run" in run(*arguments, typed=["y", "accept"])[1]
    assert len(owner.messages("Receipts")) == 30


@pytest.mark.parametrize("is_found", [True, False])
def test_the_add_on_is_offered_where_thunderbird_is(new_owner, run, monkeypatch, is_found):
    monkeypatch.setattr("mailcubby.cli.init_next.has_thunderbird", lambda: is_found)
    assert ("thunderbird install" in run("init", "--maildir", new_owner("maildir").root)[1]) is is_found


def test_a_config_is_never_overwritten_unasked(new_owner, run, config):
    maildir = new_owner("maildir").root
    config.parent.mkdir()
    config.write_text("mine")
    assert run("init", "--maildir", maildir, "--yes")[0] == 1
    assert run("init", "--maildir", maildir, typed=["quit"])[0] == 1
    assert config.read_text() == "mine"
    assert run("init", "--maildir", maildir, "--force")[0] == 0
    assert run("init", "--maildir", maildir, "--force")[0] == 0
    assert config.with_name("config.yaml.1.bak").read_text() == "mine"
    assert "already has" in run("init", "--maildir", maildir, "--add")[1]


@pytest.mark.parametrize(
    "text",
    [
        "accounts:\n    # Mine.\n    a:\n        maildir: A",
        "accounts:  # all\n  a: {maildir: A}\n\n# Lessons.\nstate_dir: s\n",
        "---\naccounts:\n a:\n  maildir: A\n...\n",
    ],
)
def test_adding_an_account_keeps_every_line(text, config):
    added = with_account(text, "b", {"maildir": "B"})
    assert sorted(parse(added, config).accounts) == ["a", "b"]
    assert [
        line for line in added.splitlines() if line.strip() not in ("b:", "maildir: B")
    ] == text.splitlines()


def test_an_account_is_not_forced_into_braces():
    with pytest.raises(ConfigError, match="braces"):
        with_account("accounts: {a: {maildir: A}}", "b", {"maildir": "B"})


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        ((), 2, "Give a mail address"),
        (("al",), 2, "not a mail address"),
        (("al@unknown.test",), 78, "--host"),
        (("al@elsewhere.test",), 78, "DNS can be forged"),
        (("al", "--host", HOST, "--port", 1), 2, "--password-stdin"),
        (("al", "--host", "outlook.office365.com"), 2, "--microsoft-client-id"),
        (("al", "--host", "imap.example.test", "--security", "none"), 78, "only on loopback"),
        (("al", "--host", HOST, "--keyring", "--token-command", "x"), 2, "only one way"),
        (("al", "--host", HOST, "--name", "../x"), 2, "--name"),
        (("al", "--sync-command", "x"), 2, "for a Maildir"),
        (("al", "--maildir", "x"), 2, "takes no address"),
    ],
)
def test_a_script_is_told_what_is_missing(run, config, found, arguments, code, words):
    found["al@elsewhere.test"] = Server("imap.other.test", vouched=False)
    result = run("init", *arguments)
    assert (result[0], words in result[1], config.exists()) == (code, True, False), result[1]
