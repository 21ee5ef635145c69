"""Moving mail from the page and taking that back, in Chromium, at typing speed and over a slow link."""

import time

import pytest
import yaml
from playwright.sync_api import expect

from mailcubby.config.load import load
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.state.decisions import Query
from tests.support.owner import FLAGGED
from tests.support.page import LATENCY, account, arrive, backlog, learned, row, settle
from tests.support.proxy import ALWAYS
from tests.support.samples import sample, samples
from tests.support.stepper import request_to_move
from tests.support.waiting import eventually

on_imap = pytest.mark.parametrize("owner", ["pymap"], indirect=True)


def subjects(page):
    return page.locator(".row:visible .subject")


def marked(page):
    return page.locator(".row[data-marked] .subject")


def places(owner, letters):
    return [" ".join(owner.where(raw)) for raw in letters]


def state(config):
    return account(config).status().lessons, account(config).decisions(Query())


@on_imap
def test_moves_are_made_though_the_user_leaves_the_page_at_once(owner, proxy_for, visit):
    proxy, letters = proxy_for(owner), backlog(owner, *["bills", "work"] * 5)
    page = visit(learned(owner), "review")
    settle(page)
    proxy.latency, stall = LATENCY, proxy.stall("MOVE")
    page.keyboard.type("1" * 10 + "A")
    expect(page.get_by_role("heading", level=1)).to_have_text("Activity")
    expect(page.locator("#dock")).to_contain_text("9 earlier moves still under way")
    stall.lift()
    expect(page.locator(".row", has_text="you moved it")).to_have_count(10)
    expect(page.locator("#latest.done")).to_contain_text("Moved “Letter 10” to Work.")
    assert places(owner, letters) == ["Bills", "Work"] * 5


@pytest.mark.parametrize(("owner", "has_daemon"), [("pymap", False), ("dovecot", True)], indirect=["owner"])
def test_z_takes_back_the_latest_action_to_any_depth_and_leaves_no_trace(
    owner, proxy_for, start_daemon, visit, has_daemon
):
    proxy, letters = proxy_for(owner), backlog(owner, "bills", "work", "travel", "bills")
    config = learned(owner)
    before = state(config)
    if has_daemon:
        start_daemon(config)
    proxy.latency = LATENCY
    page = visit(config, "review")
    page.keyboard.press("1")
    expect(page.locator("#latest.done")).to_contain_text("Letter 1")
    page.keyboard.type("1z")
    expect(page.locator("#dock")).to_contain_text("Took back the move of “Letter 2”.")
    expect(marked(page)).to_have_text("Letter 2")
    assert places(owner, letters) == ["Bills", "INBOX", "INBOX", "INBOX"]

    page.keyboard.type("a\n")
    expect(page.locator("#latest.done")).to_contain_text("Moved 3 messages to 3 folders.")
    page.reload()
    page.keyboard.type("zzz")
    expect(subjects(page)).to_have_count(4)
    settle(page)
    expect(page.locator("#latest")).to_be_hidden()
    assert (places(owner, letters), state(config)) == (["INBOX"] * 4, before)


def test_z_that_overtakes_its_move_or_follows_a_refused_one_takes_back_no_other(owner, visit):
    letters = backlog(owner, "bills", "work", "travel")
    config = learned(owner)
    page = visit(config, "review")
    page.keyboard.press("1")
    settle(page)
    held = []
    page.route("**/move", lambda route: held.append(route), times=1)
    with page.expect_request("**/take-back"):
        page.keyboard.type("1z")
    eventually(lambda: page.wait_for_timeout(0) or held)[0].continue_()
    expect(page.locator("#dock")).to_contain_text("Took back the move of “Letter 2”.")
    expect(marked(page)).to_have_text("Letter 2")

    page.keyboard.press("m")  # an open dialog outlasts the row
    owner.move(letters[1], "INBOX", "Büro/R&D")
    account(config).refresh()
    page.keyboard.type("work\nz")
    expect(page.locator("#dock")).to_contain_text("nothing to take back")
    assert places(owner, letters) == ["Bills", "Büro/R&D", "INBOX"]


def test_an_undo_is_a_correction_and_z_takes_even_that_back(owner, start_daemon, visit):
    config = owner.write_config()
    daemon = start_daemon(config)
    letters = arrive(owner, config, sample("bills", subject="First"), sample("bills", subject="Second"))
    before, page = state(config), visit(config, "activity")

    row(page, "First").locator("summary").click()
    expect(row(page, "First").locator(".grounds li").first).to_contain_text("Bills")
    row(page, "First").get_by_role("button", name="Undo").dblclick()
    expect(row(page, "First")).to_contain_text("you moved it to INBOX")
    expect(row(page, "First").locator(".grounds")).to_be_visible()
    row(page, "Second").get_by_role("button", name="Move…").click()
    page.keyboard.type("r&d BURO\n")
    expect(page.locator("#latest.done")).to_contain_text("Moved “Second” to Büro/R&D.")
    assert places(owner, letters) == ["INBOX", "Büro/R&D"]
    assert daemon.lessons() == {"Bills": 20, "Büro/R&D": 21, "Work": 20, "INBOX": 1}

    page.keyboard.press("F")
    expect(page.locator("tr", has_text="Bills")).to_contain_text("2 corrected")
    page.wait_for_load_state()
    page.keyboard.type("zz")
    eventually(lambda: page.wait_for_timeout(0) or state(config) == before)
    assert places(owner, letters) == ["Bills", "Bills"]


@pytest.mark.parametrize("owner", ["dovecot"], indirect=True)
def test_undo_takes_a_tag_off_and_z_puts_it_back(owner, start_daemon, visit):
    config = owner.write_config(action="tag")
    start_daemon(config)
    arrive(owner, config, sample("bills"))
    page = visit(config, "activity")
    page.keyboard.type("ju")
    expect(page.locator("#latest.done")).to_contain_text("Took the tag Bills off")
    assert not owner.messages("INBOX")[0].flags
    page.keyboard.press("z")
    expect(page.locator("#dock")).to_contain_text("Took back")
    assert owner.messages("INBOX")[0].flags


def test_a_key_acts_only_on_a_marked_row_that_is_in_sight(owner, visit):
    letters = backlog(owner, *["bills"] * 20)
    config = learned(owner)
    page = visit(config, "review")
    page.set_viewport_size({"width": 1000, "height": 500})
    page.evaluate("scrollTo(0, 1000)")
    page.keyboard.press("1")
    expect(marked(page)).to_be_in_viewport()
    expect(subjects(page)).to_have_count(20)

    page.keyboard.type("j" * 12)
    owner.delete(letters[12], "INBOX")
    account(config).refresh()
    expect(subjects(page)).to_have_count(19)
    page.keyboard.type("1j")
    expect(marked(page)).to_have_text("Letter 14")
    for _ in range(3):  # held down
        page.keyboard.down("1")
    page.keyboard.up("1")
    page.locator(".row[data-marked] .choice").dblclick()
    expect(page.locator("#latest.done")).to_contain_text("Letter 15")
    assert places(owner, letters) == [*["INBOX"] * 12, "", "Bills", "Bills", *["INBOX"] * 5]


def test_no_key_presses_a_button_that_is_folded_away(owner, start_daemon, visit):
    config = owner.write_config(min_confidence=1)
    start_daemon(config)
    [letter] = arrive(owner, config, sample("bills"))
    page = visit(config, "activity")
    page.set_viewport_size({"width": 1000, "height": 700})
    page.keyboard.type("j1")
    expect(page.locator("#latest")).to_be_hidden()
    page.keyboard.type("e1")
    expect(page.locator("#latest.done")).to_contain_text("to Bills")
    assert owner.where(letter) == ["Bills"]


def test_typing_goes_on_past_the_end_of_a_page(owner, visit):
    letters = backlog(owner, *["bills"] * 28)
    page = visit(learned(owner), "review")
    page.keyboard.type("j" * 24 + "1")
    expect(marked(page)).to_have_text("Letter 26")
    page.keyboard.press("1")
    expect(marked(page)).to_have_text("Letter 27")
    settle(page)
    assert places(owner, letters[23:]) == ["INBOX", "Bills", "Bills", "INBOX", "INBOX"]


def test_all_at_once_moves_what_was_shown_and_ticked_and_nothing_else(owner, visit):
    letters = backlog(owner, "bills", "work", "travel", "bills", "bills", "work")
    owner.set_flags(letters[3], "INBOX", [FLAGGED])
    config = learned(owner)
    page = visit(config, "review")
    settle(page)
    page.keyboard.press("a")
    page.locator(".plan label", has_text="Letter 3").get_by_role("checkbox").press("Enter")
    page.keyboard.press("Escape")
    page.reload()
    page.keyboard.press("a")
    expect(page.locator(".plan label:has(:checked) .chip")).to_have_text(["Bills", "Work", "Bills", "Work"])

    latecomer = owner.deliver(sample("bills"))
    owner.move(letters[4], "INBOX", "Work")
    account(config).refresh()
    owner.delete(letters[5], "INBOX")  # the ledger has not heard of this
    page.get_by_role("button", name="Move 4 messages").click()
    expect(page.locator(".notice.failed p")).to_have_text("Moved 2 messages. 2 messages could not be moved.")
    expect(page.locator(".notice li")).to_contain_text(["Letter 5”: it has been moved to Work", "Letter 6"])
    assert places(owner, [*letters, latecomer]) == ["Bills", "Work", "INBOX", "INBOX", "Work", "", "INBOX"]


@on_imap
def test_a_batch_that_is_cut_off_is_finished_and_counted_rightly(owner, proxy_for, visit):
    proxy, letters = proxy_for(owner), backlog(owner, "bills", "work", "travel", "bills")
    page = visit(learned(owner), "review")
    cut = proxy.cut("MOVE", after=True, nth=2)
    page.keyboard.type("a\n")
    expect(page.locator("#latest.done")).to_contain_text("Moved 4 messages to 3 folders.")
    assert (cut.fired, places(owner, letters)) == (1, ["Bills", "Work", "Büro/R&D", "Bills"])


@on_imap
def test_an_offline_account_says_so_keeps_its_moves_and_holds_up_no_other(owner, new_owner, proxy_for, visit):
    proxy, other = proxy_for(owner), new_owner("maildir")
    other.fill("Family", samples("family", 5))
    mine, [theirs] = backlog(owner, "bills", "work"), backlog(other, "family")
    config = owner.write_config()
    settings = yaml.safe_load(config.read_text())
    settings["accounts"]["other"] = other.settings()
    config.write_text(yaml.safe_dump(settings, sort_keys=False))
    for name in settings["accounts"]:
        Operations(load(config), name).refresh()
    proxy.cut(times=ALWAYS)
    page = visit(config, "review")
    expect(page.locator("#obstacle")).to_contain_text("offline")
    page.keyboard.type("11z")
    expect(page.locator("#latest.pending")).to_contain_text("held up")

    page.get_by_role("link", name="other", exact=True).click()
    page.wait_for_load_state()
    page.keyboard.type("mfam\n")
    expect(page.locator("#latest.done")).to_contain_text("to Family")
    assert (places(owner, mine), other.where(theirs)) == (["INBOX", "INBOX"], ["Family"])
    proxy.heal()
    page.goto(page.root + "review")
    page.locator("#refresh").click()
    settle(page)
    expect(page.locator("#obstacle")).to_have_count(0)
    assert places(owner, mine) == ["Bills", "INBOX"]


def test_moves_that_a_stopped_page_left_in_the_journal_are_shown_and_made(owner, visit):
    [letter] = backlog(owner, "bills")
    config = learned(owner)
    [copy] = account(config).locate(letter)
    account(config).submit([request_to_move(account(config), copy.id, "Work")])
    expect(visit(config).locator("#latest.done")).to_contain_text("from before the page was started")
    assert owner.where(letter) == ["Work"]


def test_a_form_sent_twice_moves_once_and_one_from_another_ledger_not_at_all(owner, visit):
    letters = backlog(owner, "bills", "bills")
    page = visit(learned(owner), "review")
    page.evaluate("""async () => {
        const form = document.getElementById("move");
        const send = (button, turn, edit = (pick) => pick) => {
            const body = new URLSearchParams(new FormData(form, button));
            body.set("turn", turn);
            body.set("pick", JSON.stringify(edit(JSON.parse(body.get("pick")))));
            return fetch(form.action, {method: "POST", body});
        };
        const [first, second] = document.querySelectorAll(".choice[data-key='1']");
        await Promise.all([send(first, "a"), send(first, "a")]);
        await send(second, "b", (pick) => pick.with(1, btoa("another message")));
    }""")
    expect(page.locator(".notice.failed")).to_contain_text(["no longer in a watched folder"])
    settle(page)
    page.get_by_role("button", name="Dismiss").click()
    expect(page.locator(".notice")).to_contain_text(["Moved “Letter 1”"])
    assert places(owner, letters) == ["Bills", "INBOX"]


def test_the_picker_sends_mail_to_any_folder_and_makes_one_only_when_told_to(owner, visit):
    for folder in ("Junk", "Trash", "Archive"):
        owner.create_folder(folder)
    letters = backlog(owner, *["odd"] * 6)
    page = visit(learned(owner), "review")
    page.keyboard.type("mjunk\nmtrash\nmarch\n")
    settle(page)
    owner.create_folder("Straße")
    page.keyboard.type("mSTRASSE")
    expect(page.locator(".options .chosen")).to_have_text("Straße")
    page.keyboard.type("\nmHobbies\n")
    expect(page.locator(".options button")).to_have_text(["HobbiesMake this folder"])
    for name in ("", "mSent"):
        page.keyboard.type(name)
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
    expect(page.locator("#latest.failed")).to_contain_text("never moves mail to")
    settle(page)
    assert places(owner, letters) == ["Junk", "Trash", "Archive", "Straße", "Hobbies", "INBOX"]
    page.keyboard.type("zz")
    expect(subjects(page)).to_have_count(2)
    settle(page)
    assert "Hobbies" not in owner.folders()


def test_one_key_clears_a_sender_but_for_mail_that_is_flagged_needed_or_not_shown(owner, visit):
    bills = backlog(owner, *["bills"] * 40, "work")[:40]
    owner.set_flags(bills[0], "INBOX", [FLAGGED])
    code = sample("bills", subject="Your sign-in code is 482913", body="Enter the code 482913 to sign in.")
    owner.deliver(code, received=time.time() - 30)
    config = learned(owner)
    page = visit(config, "review?tab=senders")
    settle(page)
    expect(page.locator(".row .size")).to_have_text(["40", "1"])
    latecomer = owner.deliver(sample("bills"))
    account(config).refresh()
    page.keyboard.press("1")
    expect(page.locator("#latest.done")).to_contain_text("Moved 39 messages to Bills.")
    expect(page.locator("#latest li")).to_contain_text("1 message")
    assert {each.raw for each in owner.messages("INBOX")} >= {bills[0], code, latecomer}
    page.keyboard.press("z")
    expect(page.locator(".row .size")).to_have_text(["41", "1"])
