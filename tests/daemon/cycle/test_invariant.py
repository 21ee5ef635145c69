"""Random owners, random faults: every message exists once, and the lessons are what the mailbox implies."""

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from mailcubby.core.errors import OfflineError
from mailcubby.core.times import WEEK
from tests.support.stepper import Stepper
from tests.support.world import ACTIONS, RULES, World

numbers = st.integers(0, 1000)


@pytest.mark.parametrize(
    ("kind", "hide"),
    [
        ("maildir", None),
        ("maildir by changes", None),
        ("dovecot", ()),
        ("dovecot", ("MOVE",)),
        ("dovecot", ("MOVE", "UIDPLUS")),
        ("cyrus", ()),
    ],
)
def test_no_sequence_of_events_loses_doubles_or_mislearns_a_message(
    new_owner, proxy_for, monkeypatch, kind, hide
):
    filings = []
    if kind == "maildir by changes":
        monkeypatch.setattr("mailcubby.daemon.backends.maildir.mailbox.LARGE", 0)
        kind = "maildir"

    class Machine(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            owner = new_owner(kind)
            self.proxy = None if hide is None else proxy_for(owner, hide=hide)
            self.world = World(owner)
            self.daemon = Stepper(owner, rules=RULES, min_confidence=1, after_reading=float("inf")).step()

        @rule(actions=st.lists(st.tuples(st.sampled_from(ACTIONS), numbers, numbers), min_size=1, max_size=4))
        def owner_acts(self, actions):
            for action in actions:
                self.world.act(*action)

        @rule()
        def cycle(self):
            self.daemon.settle()
            self.world.check(self.daemon.lessons())

        @rule(keeps_snapshot=st.booleans())
        def crash(self, keeps_snapshot):
            self.daemon.crash()
            if not keeps_snapshot:
                self.daemon.paths.snapshot.unlink(missing_ok=True)

        @precondition(lambda self: self.proxy)
        @rule(
            command=st.sampled_from([None, ("MOVE", "COPY"), "STORE", "EXPUNGE", "FETCH"]),
            nth=st.integers(1, 25),
            fault=st.sampled_from(["cut before", "cut after", "refuse"]),
        )
        def broken_cycle(self, command, nth, fault):
            self.world.act("deliver", 0, 0)
            nth = 1 if command else nth
            if fault == "refuse":
                self.proxy.refuse(command, nth=nth)
            else:
                self.proxy.cut(command, nth=nth, after=fault == "cut after")
            try:
                self.daemon.step()
            except OfflineError:
                self.daemon.crash()
            self.proxy.heal()
            self.world.check_nothing_is_lost()
            self.cycle()

        @rule()
        def a_week_passes(self):
            self.cycle()
            self.daemon.skip(WEEK + 3600)
            self.world.a_week_passes()

        def teardown(self):
            try:
                self.cycle()
                filings.extend(self.daemon.decisions(outcomes=("filed",)))
            finally:
                self.daemon.crash()

    run_state_machine_as_test(
        Machine, settings=settings(max_examples=8, stateful_step_count=25, phases=[Phase.generate])
    )
    assert filings
