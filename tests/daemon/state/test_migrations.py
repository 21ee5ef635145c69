"""State that release 0.1.0 wrote carries on in this one."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from mailcubby.config.schema import FolderSetting
from mailcubby.core.errors import MailcubbyError
from mailcubby.core.filing.rules import Rule
from mailcubby.core.times import DAY
from mailcubby.daemon.state.locks import try_lock
from tests.support.owner import READ
from tests.support.places import ROOT
from tests.support.samples import sample

STATE = json.loads((ROOT / "tests/data/state-1.json").read_text())
LESSONS = {"Bills": 4, "INBOX": 2, "Work": 4}


@pytest.fixture
def owner(new_owner):
    owner = new_owner("maildir")
    root = owner.account.maildir
    for folder in STATE["folders"]:
        (root / folder).mkdir(parents=True, exist_ok=True)
    for name, (received, text) in STATE["mail"].items():
        (root / name).write_bytes(text.encode())
        os.utime(root / name, (received, received))
    return owner


@pytest.fixture
def daemon(owner, stepper):
    daemon = stepper(
        owner,
        rules=(Rule(sender="billing@*", file="Bills"),),
        folders={"Work": FolderSetting(keep_lessons=True)},
    )
    daemon.skip(STATE["now"] + 60 - time.time())
    daemon.paths.path.mkdir(parents=True)
    with closing(sqlite3.connect(daemon.paths.ledger)) as sql:
        sql.executescript("PRAGMA journal_mode = WAL;" + "\n".join(STATE["ledger"]))
        with sql:
            sql.execute("UPDATE meta SET value = ? WHERE name = 'origin'", [str(owner.account.maildir)])
    return daemon


def stored(daemon):
    with closing(sqlite3.connect(daemon.paths.ledger)) as sql:
        return sql.execute("PRAGMA user_version").fetchone()[0], list(sql.iterdump())


def test_lessons_log_and_a_move_that_was_cut_off_carry_on_and_inbox_is_not_touched(owner, daemon):
    owner.deliver(sample("bills", headers={"Message-ID": "<read@example.org>"}), flags=[READ])
    before = owner.contents()
    assert daemon.settle().lessons() == LESSONS
    assert [(each.subject, each.outcome, each.moved_to) for each in daemon.decisions()] == [
        ("Cut off", "filed", None),
        ("Filed", "filed", None),
        ("Taken back", "filed", "INBOX"),
        ("Read first", "stayed", None),
    ]
    daemon.skip(DAY)
    daemon.settle()
    assert owner.contents() == before
    new = owner.deliver(sample("bills", headers={"Message-ID": "<new@example.org>"}))
    daemon.step()
    assert owner.where(new) == ["Bills"]


def test_an_old_correction_now_outlives_its_message(owner, daemon):
    daemon.settle()
    owner.delete(next(each.raw for each in owner.messages("INBOX") if b"Taken back" in each.raw), "INBOX")
    assert daemon.step().lessons() == LESSONS


def test_old_mail_is_read_again_and_the_sorter_is_as_if_it_had_always_been(daemon):
    def answers(sorter):
        with daemon.operations.ledger() as ledger:
            return sorter.judge_many((each.features, each.received) for each in ledger.content.lessons())

    daemon.step().step().step()
    with daemon.operations.ledger() as ledger:
        assert ledger.outdated(9) == []
        assert all(ledger.message(copy).details.opening for copy in ledger.backlog())
        running = daemon.model.sorter(ledger)
        daemon.paths.snapshot.unlink()
        assert answers(running) == answers(daemon.operations.sorter(ledger))


def test_beside_an_older_daemon_it_is_read_but_not_changed(daemon):
    before = stored(daemon)
    with try_lock(daemon.paths.lock):
        assert daemon.operations.status().lessons == LESSONS
        assert len(daemon.decisions()) == 3
        with pytest.raises(MailcubbyError, match="older mailcubby"):
            daemon.operations.submit([])
    assert stored(daemon) == before


KILLED_AT = """
import itertools, os, pathlib, signal, sqlite3, sys
from mailcubby.daemon.state.database import Database

connect = sqlite3.connect
for last in map(int, sys.stdin):
    if not os.fork():
        def doomed(*arguments, steps=itertools.count(), **options):
            sql = connect(*arguments, **options)
            sql.execute("PRAGMA cache_size = 1")  # so that half-made changes reach the disk
            sql.set_trace_callback(lambda _: next(steps) == last and os.kill(os.getpid(), signal.SIGKILL))
            return sql

        sqlite3.connect = doomed
        Database(pathlib.Path(sys.argv[1]), create=True)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def test_a_kill_at_any_statement_leaves_the_old_format_whole(daemon):
    before, command = stored(daemon), [sys.executable, "-c", KILLED_AT, str(daemon.paths.ledger)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as killer:
        for statement in range(1000):
            print(statement, file=killer.stdin, flush=True)
            assert int(killer.stdout.readline()) == -signal.SIGKILL
            if stored(daemon) != before:
                break
    assert statement > 50
    assert stored(daemon)[0] == 2
    assert daemon.settle().lessons() == LESSONS
