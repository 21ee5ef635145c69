"""What the page's views show and what they let one set up, in Chromium, against a real mailbox."""

import json
import time

import pytest
import yaml
from playwright.sync_api import expect

from mailcubby.config.load import load
from mailcubby.core.filing.rules import Rule
from mailcubby.core.times import DAY
from mailcubby.daemon.api.operations import Operations
from mailcubby.daemon.cycle.cycle import Mode
from tests.support.daemon import mailcubby
from tests.support.owner import READ
from tests.support.page import account, backlog, learned, row, settle
from tests.support.proxy import ALWAYS
from tests.support.samples import sample, samples
from tests.support.stepper import Stepper, carried_out
from tests.support.waiting import eventually

VIEWS = (
    "",
    "activity",
    "review",
    "review?tab=senders",
    "review?tab=waiting",
    "organize",
    "folders",
    "quality",
)


def decided(owner, *messages, mode=Mode.FILE):
    """Deliver them to an account that has been learned, and have them decided. No daemon is left."""
    for raw in messages:
        owner.deliver(raw)
    stepper = Stepper(owner, mode, rules=(Rule(subject="sign-in code", file="Bills"),)).step()
    stepper.skip(10)
    stepper.settle().crash()
    return messages


def code():
    return sample("bills", subject="Your sign-in code is 482913", body="Enter the code 482913 to sign in.")


def test_the_overview_follows_the_daemon_and_pauses_it(owner, start_daemon, visit):
    config = owner.write_config()
    daemon = start_daemon(config)
    page = visit(config)
    expect(page.locator(".state")).to_have_text("Watching")
    expect(page.get_by_text("60 lessons in 3 folders")).to_be_visible()

    page.get_by_role("button", name="Pause").click()
    expect(page.locator(".state")).to_have_text("Paused")
    assert daemon.status()["state"] == "paused"
    bill = owner.deliver(sample("bills", subject="The new bill"))
    page.keyboard.press("Enter")  # the button has kept the focus
    expect(page.locator(".line", has_text="The new bill")).to_contain_text("Bills")
    assert owner.where(bill) == ["Bills"]
    expect(page.locator(".days rect.filed")).to_have_count(1)

    daemon.kill()
    expect(page.locator(".state")).to_have_text("Stopped")


def test_each_account_has_its_own_mail_and_one_that_is_broken_hides_no_other(owner, new_owner, visit):
    other = new_owner("maildir")
    other.fill("Family", samples("family", 5))
    config = owner.write_config()
    settings = yaml.safe_load(config.read_text())
    settings["accounts"] |= {"other": other.settings(), "broken": new_owner("maildir").settings()}
    config.write_text(yaml.safe_dump(settings, sort_keys=False))
    for name in settings["accounts"]:
        Operations(load(config), name).refresh()
    (owner.state_dir / "broken" / "ledger.sqlite").write_bytes(b"rubbish" * 1000)

    page = visit(config)
    expect(page.locator(".health")).to_contain_text(["60 lessons", "5 lessons", "damaged"])
    page.keyboard.press("F")
    page.get_by_role("link", name="other").click()
    expect(page.locator("tbody th bdi")).to_have_text(["Family", "INBOX"])
    page.get_by_role("link", name="broken").click()
    expect(page.locator(".empty")).to_contain_text("Your mail is not affected")


@pytest.mark.parametrize("owner", ["pymap"], indirect=True)
def test_an_evaluation_can_be_cancelled_and_says_why_it_failed(owner, proxy_for, visit):
    proxy = proxy_for(owner)
    page, stall = visit(owner.write_config(), "quality"), proxy.stall("FETCH")
    page.get_by_role("button", name="Evaluate").click()
    eventually(lambda: page.wait_for_timeout(0) or stall.fired)
    page.get_by_role("button", name="Cancel").click()
    stall.lift()
    proxy.refuse(("LOGIN", "AUTHENTICATE"), "[AUTHENTICATIONFAILED] Wrong password", times=ALWAYS)
    page.get_by_role("button", name="Evaluate").click()
    expect(page.locator(".banner.failed")).to_contain_text("Wrong password")


def test_odd_addresses_get_a_page_and_never_a_crash(owner, visit):
    page = visit(learned(owner))
    for address, status in {
        "nowhere": 404,
        "review?account=nobody": 404,
        "review?page=999": 200,
        "review?page=-1": 400,
        "activity?before=99999999999999999999": 400,
        "activity?q=%00%ff%22'&folder=%00": 200,
        "review?tab=senders&q=%00%ff&page=9": 200,
        "review?tab=nothing": 400,
        "organize?open=%00": 200,
        "?span=decade": 400,
        "?span=year": 200,
        "folders?order=precision&q=%5B": 200,
        "move": 405,
    }.items():
        assert page.goto(page.root + address).status == status, address
        expect(page.get_by_role("navigation", name="Views")).to_be_visible()


def test_the_figures_are_those_of_status_and_each_tile_lists_what_it_counts(owner, visit):
    backlog(owner, "work", "work")
    config = learned(owner)
    decided(owner, *samples("bills", 3), *samples("odd", 2), code(), mode=Mode.DRY_RUN)
    decided(owner)
    carried_out(account(config), account(config).to_sort()[0])
    week = json.loads(mailcubby(config, "status", "--json").stdout)["accounts"]["me"]["week"]
    assert (week["filed"], week["stayed"], len(owner.messages("Work"))) == (3, 2, 22)

    page = visit(config, "?span=week")
    expect(page.locator(".stat .value")).to_have_text(["3", "2", "0", "1"])
    for tile, rows in (("Filed", 3), ("Left in INBOX", 2), ("Held for you", 1)):
        page.goto(page.root + "?span=week")
        page.locator(".stat", has_text=tile).click()
        expect(page.get_by_label("Period")).to_have_value("week")
        expect(page.locator(".row")).to_have_count(rows)


def test_waiting_mail_says_why_and_until_when(owner, visit):
    config = learned(owner)
    [letter] = decided(owner, code())
    page = visit(config, "review?tab=waiting")
    expect(page.locator(".note")).to_contain_text(
        "sign-in code. It goes to Bills 12 hours after you read it."
    )
    owner.set_flags(letter, "INBOX", [READ])
    decided(owner)
    page.goto(page.root + "activity")
    expect(page.locator(".note")).to_contain_text("It goes at 20")


def test_activity_is_searched_filtered_and_paged(owner, visit):
    config = learned(owner)
    stranger = sample("stranger", subject="Größe 100%", sender="Zoë Quill <z@stranger.example>")
    decided(owner, stranger, *samples("bills", 27), sample("work"))
    page = visit(config, "activity?kind=filed")
    newest = page.locator(".subject").all_inner_texts()
    decided(owner, sample("bills"))  # must not shift the next page
    page.keyboard.press("n")
    expect(page.locator(".row")).to_have_count(3)
    page.wait_for_load_state()
    assert len({*newest, *page.locator(".subject").all_inner_texts()}) == 28

    page.get_by_label("Filed in").select_option("Work")
    expect(page.locator(".row")).to_have_count(1)
    for view in ("review", "activity"):
        page.goto(page.root + view)
        page.keyboard.type("/quill % GROSSE zoe\n")
        page.wait_for_url("**q=quill*")
        expect(page.locator(".row .name")).to_have_text(["Zoë Quill"])
    page.get_by_role("link", name="Corrected").click()
    expect(page.get_by_text("No decision matches")).to_be_visible()


def test_settings_are_saved_beside_comments_taken_back_and_never_overwrite_an_edit(owner, visit):
    backlog(owner, "odd", "work")
    config = learned(owner)
    config.write_text(original := f"# Mine.\n{config.read_text()}")
    page = visit(config, "review")
    page.keyboard.type("rbills\n")
    expect(page.locator("#latest.done")).to_contain_text(
        "New mail from odd@odd.example always goes to Bills."
    )
    page.keyboard.type("jrnever\n")
    expect(page.locator("#latest.done")).to_contain_text("is never filed")
    assert {(it.file, it.leave) for it in account(config).account.rules} == {("Bills", False), (None, True)}

    page.goto(page.root + "folders")
    for folder, field, value in (("Work", "When to file", "read"), ("Bills", "Role", "leave")):
        page.get_by_label(f"Settings of {folder}").click()
        page.get_by_label(field).select_option(value)
        page.get_by_role("button", name="Save").click()
        expect(page.locator("#latest.done")).to_contain_text(f"settings of {folder}")
    expect(page.locator("tbody th", has_text="Work")).to_contain_text("filed once read")
    expect(page.locator("tbody th", has_text="Bills")).to_contain_text("teaches “stay”")
    assert config.read_text().startswith("# Mine.")
    page.keyboard.type("zzzz")
    expect(page.locator("#latest")).to_be_hidden()
    assert config.read_text() == original

    page.get_by_label("Settings of Work").click()
    config.write_text(edited := f"{original}# Later.\n")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#latest.failed")).to_contain_text("edited meanwhile")
    assert config.read_text() == edited
    config.write_text("accounts: [")
    expect(page.locator(".banner.failed")).to_contain_text("last good version")


def test_advice_is_shown_and_keep_lessons_is_one_click(owner, visit):
    config = learned(owner, rules=[{"subject": "parcel", "file": "Nowhere"}])
    for each in owner.messages("Work")[:15]:
        owner.delete(each.raw, "Work")
    decided(owner)
    page = visit(config)
    page.get_by_role("button", name="Keep its lessons").click()
    expect(page.locator(".banner.advice")).to_contain_text(["Nowhere, which is missing"])
    expect(page.locator(".banner.advice")).to_have_count(1)
    assert account(config).account.folders["Work"].keep_lessons


def test_a_proposal_is_adjusted_accepted_and_taken_back(new_owner, visit):
    owner = new_owner("maildir")
    for name in ("ferns", "kites", "chess"):
        headers = {"List-Id": f"<{name}.lists.example>", "List-Post": f"<mailto:{name}@lists.example>"}
        letters = [sample(name, sender=f"p{n % 9}@{name}.example", headers=headers) for n in range(30)]
        owner.fill("INBOX", letters, received=time.time() - 9 * DAY)
    owner.fill("INBOX", samples("family", 3))
    before, page = owner.contents(), visit(learned(owner), "organize")
    page.get_by_role("button", name="Propose folders").click()
    expect(page.locator(".lead")).to_have_text("90 of 93 messages would move to 3 folders.")

    def group(name):
        return page.locator(".group", has_text=f"{name}.lists.example")

    group("ferns").get_by_role("button", name="Rename").click()
    page.keyboard.type("Hobbies\n")
    expect(group("ferns").locator("h2")).to_contain_text("Hobbies")
    group("kites").get_by_role("button", name="Move…").click()
    page.keyboard.type("hobb\n")
    expect(group("kites").locator("h2")).to_contain_text("Hobbies")
    group("chess").get_by_role("button", name="Leave in INBOX").click()
    accept = page.get_by_role("button", name="Accept and move 60 messages")
    expect(accept).to_be_visible()
    assert owner.contents() == before

    accept.click()
    expect(page.locator("#latest.done")).to_contain_text("Organized 60 messages into 1 folder.")
    expect(page.locator(".accepted")).to_have_text("Hobbies 60")
    assert {name: len(owner.messages(name)) for name in owner.folders()} == {"Hobbies": 60, "INBOX": 33}
    page.keyboard.press("z")
    expect(accept).to_be_visible()
    settle(page)
    assert (owner.folders(), set(owner.messages("INBOX"))) == (["INBOX"], set(before["INBOX"]))


def test_the_evaluation_is_kept_and_its_slider_sets_min_confidence(owner, visit):
    before, config = owner.contents(), owner.write_config()
    page = visit(config, "quality")
    page.get_by_role("button", name="Evaluate").click()
    expect(page.locator(".report")).to_contain_text("60 messages in 3 folders")
    page.get_by_label("Try another min_confidence").press("Home")
    expect(page.locator("output > span:visible")).to_contain_text("min_confidence: 0.0 it would file 95.0%")
    expect(page.locator(".plot .tried")).to_contain_text("95.0% filed")
    page.get_by_label("Try another min_confidence").press("ArrowLeft")
    use = page.locator("output button:visible")
    chosen = float(use.inner_text().removeprefix("Use "))
    use.click()
    expect(page.locator(".banner")).to_contain_text("not made with your present settings")
    assert (account(config).account.min_confidence, owner.contents()) == (chosen, before)
    expect(visit(config, "quality").locator(".report")).to_be_visible()


def test_an_account_with_one_folder_gets_the_warnings_of_evaluate_and_no_slider(new_owner, visit):
    owner = new_owner("maildir")
    for age, raw in enumerate(samples("bills", 20), 10):
        owner.fill("Bills", [raw], received=time.time() - age * DAY)
    config = owner.write_config()
    page = visit(config, "quality")
    page.get_by_role("button", name="Evaluate").click()
    [warning] = json.loads(mailcubby(config, "evaluate", "--json").stdout)["notes"]
    expect(page.locator(".report")).to_contain_text(warning)
    expect(page.locator(".lead")).not_to_contain_text("100")
    expect(page.locator("#what-if")).to_have_count(0)


def test_before_any_mail_is_read_no_view_claims_that_there_is_none(owner, visit):
    backlog(owner, "bills")
    page = visit(owner.write_config())
    for view in VIEWS:
        assert page.goto(page.root + view).status == 200
        expect(page.locator(".empty p")).to_be_visible()
    page.goto(page.root + "review")
    expect(page.locator(".empty")).to_contain_text("has not been read yet")
    assert not owner.state_dir.exists()
    page.get_by_role("button", name="Read the mailbox").click()
    expect(row(page, "Letter 1")).to_contain_text("Bills")


def test_mail_stays_text_and_every_view_fits_with_100_long_folder_names(owner, visit):
    markup = "<img src=x onerror=alert(1)>\"'{{7*7}}"
    subject, odd = f"{markup} \u202egpj.exe {'W' * 150}", f"{markup}\u202e{'W' * 60}"
    names = [f"Clients and partners/Acme International Holdings/Budget review, part {n}" for n in range(99)]
    for name in names:
        owner.create_folder(name)
    for name, topic in ((odd, "news"), (names[10], "twin"), (names[11], "twin")):
        owner.fill(name, samples(topic, 20), [READ], time.time() - 10 * DAY)
    config, sender = learned(owner), f"{json.dumps(markup + 'W' * 80)} <{'w' * 60}@odd.example>"
    left = sample("odd", subject=subject, sender=sender)
    decided(owner, sample("news", subject=subject), sample("twin"), code(), left)
    page = visit(config, "quality")
    page.get_by_role("button", name="Evaluate").click()
    expect(page.locator(".report")).to_be_visible()

    def check():
        assert "\u202e" not in page.content()
        expect(page.locator("img[onerror]")).to_have_count(0)
        for width in (1920, 1000, 390):
            page.set_viewport_size({"width": width, "height": 800})
            assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
            is_cut = "all => all.filter(each => each.scrollWidth > each.clientWidth + 1).length"
            assert page.locator(".choice, .chip, .row").evaluate_all(is_cut) == 0, page.url

    for view in VIEWS:
        page.goto(page.root + view)
        check()
    page.goto(page.root + "review")
    assert markup in page.locator("body").inner_text()
    assert {text[-2:] for text in page.locator(".choice bdi").all_inner_texts()} >= {"10", "11"}
    page.locator(".row", has_text="odd.example").get_by_role("button", name="…").last.click()
    page.keyboard.type("<img")
    check()
    page.keyboard.press("Enter")
    expect(page.locator(".notice.done")).to_be_visible()
    check()
    assert owner.where(left) == [odd]
