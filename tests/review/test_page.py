"""The review page in Chromium."""

import pytest

from benchmarks.generated import write_generated
from guardrail.logic.tree import equals
from guardrail.pipeline import Pipeline
from guardrail.policy.loading import load_policy
from guardrail.readings import Claim, Reading
from tests.review.handbook import CONFLICT, MARKUP, POLICY

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)


def selected(page):
    return page.locator("section.item.selected")


def approve_all(page, count):
    for done in range(1, count + 1):
        page.keyboard.press("a")
        expect(page.locator("#count")).to_contain_text(f"{done} of {count} items approved")


def test_passages_and_items_are_linked_and_markup_stays_text(visit, draft):
    page = visit(draft)
    expect(page.locator("mark.selected")).to_have_text("Staff qualify after 12 months")
    expect(page.locator("#documents mark.unaccounted")).to_have_text("Veterans qualify at once")
    page.keyboard.press("j")
    expect(page.locator("mark.selected")).to_have_text("Leavers never qualify")
    page.click("#documents mark.not_formalized")
    expect(selected(page)).to_contain_text(f"Not enforced: {MARKUP}")
    expect(page.locator("#documents")).to_contain_text(MARKUP)
    assert page.locator("img, b").count() == 0
    page.click("[data-id=eligible]")
    expect(selected(page)).to_contain_text("No rule applies, so the employee is not eligible.")


def test_a_whole_review_by_keyboard(visit, draft, enforced):
    page = visit(draft)
    approve_all(page, 7)
    expect(page.locator("#count")).to_contain_text("1 conflict to settle")
    expect(page.locator("#sign-off")).to_be_disabled()
    page.keyboard.press("2")
    page.locator("#findings .blocking").get_by_text("Accept as it is").press("Enter")
    expect(page.locator("dialog[open]")).to_contain_text(CONFLICT)
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_contain_text("ready to sign off")
    assert not enforced()
    page.keyboard.press("s")
    page.keyboard.press("Enter")
    expect(page.locator("#count")).to_contain_text("Signed off by Dana")
    assert enforced()


def test_rejecting_editing_and_settling_a_conflict(visit, draft):
    page = visit(draft)
    page.keyboard.press("r")
    page.keyboard.type("a year and a half\n")
    expect(page.locator("#documents mark.rejected")).to_have_count(1)
    page.keyboard.press("k")
    expect(selected(page)).to_contain_text("a year and a half")
    page.keyboard.press("e")
    page.locator("[name=if]").clear()
    page.keyboard.type("servce >= 18")
    expect(page.locator(".reading")).to_contain_text("Did you mean service?")
    page.fill("[name=if]", "service >= 18")
    expect(page.locator(".reading")).to_contain_text("If service is at least 18 months")
    page.keyboard.press("Control+Enter")
    expect(selected(page)).to_contain_text("A number that the document does not give")
    selected(page).get_by_text("Let leavers win").click()
    expect(selected(page)).to_contain_text("Overrides")
    expect(page.locator("#finding-count")).to_have_text("2")
    expected = POLICY.replace(">= 12", ">= 18")
    expected = expected.replace("not eligible", "not eligible\n    overrides: [tenure]")
    assert (draft / "policy.yaml").read_text() == expected


def test_a_rule_and_its_term_are_added_for_a_missed_passage(visit, draft):
    page = visit(draft)
    page.keyboard.press("m")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Add a term").click()
    page.fill("[name=name]", "veteran")
    page.fill("[name=description]", "The employee is a veteran")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="veteran", exact=True).click()
    page.fill("[name=then]", "eligible")
    page.get_by_role("button", name="Save").click()
    expect(selected(page)).to_contain_text("If the employee is a veteran, then")
    expect(page.locator("#next-missed")).to_have_text("Nothing missed")
    assert load_policy(draft).rules["rule-1"].sources[0].quote == "Veterans qualify at once"


def test_a_change_made_elsewhere_is_shown_before_it_can_be_approved(visit, draft):
    page = visit(draft)
    (draft / "policy.yaml").write_text(POLICY.replace(">= 12", ">= 2"))
    page.keyboard.press("a")
    expect(page.locator("#notice")).to_contain_text("changed while you were reading")
    expect(selected(page)).to_contain_text("at least 2 months")
    assert not (draft / "review.json").exists()


def test_trying_an_answer(visit, draft, monkeypatch):
    class Scripted:
        name = "scripted"

        def read(self, conversation):
            return [Reading(claims=(Claim(equals("eligible", True), conversation.answer),))]

    monkeypatch.setattr(Pipeline, "translator", lambda _: Scripted())
    page = visit(draft)
    page.keyboard.press("3")
    page.fill("[name=answer]", f"You qualify {MARKUP}")
    page.click("#add-fact")
    page.get_by_label("Its value").fill("11")
    page.get_by_role("button", name="Check the answer").click()
    expect(page.locator(".verdict.INVALID")).to_contain_text(MARKUP)
    page.locator("#result").get_by_role("button", name="tenure").click()
    expect(selected(page)).to_be_visible()


def test_any_item_of_a_long_policy_can_be_reached(visit, tmp_path):
    page = visit(write_generated(tmp_path, 300))
    page.keyboard.press("/")
    page.keyboard.type("exempt_28\n")
    expect(page.locator("section.item")).to_have_count(1)
    page.fill("#search", "")
    expect(selected(page)).to_contain_text("exempt_28")
    expect(selected(page)).to_be_in_viewport()
