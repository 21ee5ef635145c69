"""What a listing shows to have changed."""

import pytest

from mailcubby.core.filing.changes import Difference, brought_in, compare, passages
from mailcubby.core.filing.listing import DELETED, SEEN, Listing
from tests.support.copies import copy


@pytest.mark.parametrize(
    ("listing", "missing", "reflagged", "arrived"),
    [
        (Listing(1, {2: 0, 3: 0, 4: 0}), [], [], []),
        (Listing(1, {3: SEEN, 4: DELETED, 5: 0, 6: DELETED}), [2, 4], [3], [5]),
        (Listing(1, {3: 0, 5: 0}, windowed=True), [4], [], [5]),
        (Listing(1, {5: 0}, vanished=[]), [], [], [5]),
        (Listing(1, {2: DELETED}, vanished=[range(4, 2**32), range(1)]), [2, 4], [], []),
        (Listing(1, {4: SEEN}, vanished=[], gone=[3]), [3], [4], []),
    ],
)
def test_the_difference(listing, missing, reflagged, arrived):
    assert compare({2: 0, 3: 0, 4: 0}, listing) == Difference(missing, reflagged, arrived)


@pytest.mark.parametrize(
    ("flags", "next_key", "count"),
    [({4: 0}, 5, 0), ({4: 0, 5: 0}, 6, 0), ({4: 0}, 6, 1), ({5: DELETED, 7: 0}, 8, 2), ({900: 0}, 901, 0)],
)
def test_a_small_gap_in_the_uids_is_mail_that_came_and_went(flags, next_key, count):
    assert passages(5, Listing(1, flags, next_key=next_key)) == count


@pytest.mark.parametrize(
    ("ages", "unseen", "expected"),
    [
        ([5], 0, {}),
        ([5, 90], 0, {}),
        ([5], 1, {5: "left"}),
        ([9, 90, 5], 1, {90: "left"}),
        ([9, 5], 1, {9: "doubtful", 5: "doubtful"}),
        (range(50, 0, -1), 1, {}),
    ],
)
def test_which_arrivals_the_owner_may_have_brought_in(ages, unseen, expected):
    found = brought_in([copy("INBOX", "new", age=age, id=age) for age in ages], unseen)
    assert {each.id: "doubtful" if each.is_doubtful else each.standing for each in found} == expected
