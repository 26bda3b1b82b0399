"""The review page in Chromium."""

import json

import pytest

from benchmarks.generated import write_generated
from guardrail.logic.tree import equals
from guardrail.onboarding.approval import Desk
from guardrail.pipeline import Pipeline
from guardrail.policy.loading import load_policy
from guardrail.policy.review import load_review
from guardrail.readings import Claim, Reading
from tests.review.handbook import CONFLICT, MARKUP, POLICY

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)
SETTLED = POLICY.replace("then: not eligible", "then: not eligible\n    overrides: [tenure]")


def selected(page):
    return page.locator("section.item.selected")


class Scripted:
    name = "scripted"

    def read(self, conversation):
        return [Reading(claims=(Claim(equals("eligible", True), conversation.answer),))]


def try_answer(page, answer, service):
    page.keyboard.press("3")
    page.fill("[name=answer]", answer)
    page.click("#add-fact")
    page.get_by_label("Its value").fill(service)
    page.get_by_role("button", name="Check the answer").click()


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
    monkeypatch.setattr(Pipeline, "translator", lambda _: Scripted())
    page = visit(draft)
    try_answer(page, f"You qualify {MARKUP}", "11")
    expect(page.locator(".verdict.INVALID")).to_contain_text("<img src=x onerror=alert(1)>")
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


def test_a_wrong_verdict_is_kept_as_a_test_and_repaired(visit, draft, monkeypatch, run, enforced):
    monkeypatch.setattr(Pipeline, "translator", lambda _: Scripted())
    mistaken = SETTLED.replace(">= 12", ">= 21").replace("bool, desc", "bool, assume: false, desc")
    (draft / "policy.yaml").write_text(mistaken)
    page = visit(draft)
    try_answer(page, "You qualify", "13")
    expect(page.locator(".verdict.INVALID")).to_contain_text("not leaving (assumed)")
    page.get_by_label("What should the verdict be?").select_option("VALID")
    page.get_by_role("button", name="Keep as a test").click()
    page.get_by_role("button", name="Find a repair").click()
    expect(page.locator(".proposal .after").first).to_contain_text("at least 12 months")
    page.get_by_role("button", name="Make this edit").first.click()
    expect(selected(page)).to_contain_text("at least 12 months")
    assert run("test", draft).code == 0 and not enforced()
    page.get_by_role("tab", name="Try an answer").click()
    expect(page.locator("#outdated")).to_be_visible()
    page.click("#again")
    expect(page.locator(".verdict.VALID")).to_be_visible()
    expect(page.locator("#outdated")).to_be_hidden()


def test_a_double_click_approves_once_and_a_later_edit_shows_before_and_after(visit, draft):
    (draft / "policy.yaml").write_text(SETTLED)
    page = visit(draft)
    page.get_by_role("button", name="Approve").click()
    expect(selected(page)).to_have_attribute("data-id", "leavers")
    page.get_by_role("button", name="Approve").dispatch_event("click", {"detail": 2})
    page.keyboard.press("k")
    page.keyboard.press("e")
    page.fill("[name=if]", "service >= 6")
    page.get_by_role("button", name="Save").click()
    expect(selected(page).locator(".before")).to_contain_text("at least 12 months")
    expect(selected(page).locator(".after")).to_contain_text("at least 6 months")
    assert list(load_review(load_policy(draft)).items) == ["tenure"]


def test_the_editor_picks_a_term_on_enter_keeps_work_on_escape_and_drops_a_mended_error(
    visit, draft
):
    page = visit(draft)
    page.keyboard.press("e")
    page.fill("[name=if]", "service >= 12 and not")
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".reading .problem")).to_be_visible()
    page.get_by_label("Find a term").fill("employee leav")
    page.keyboard.press("Enter")
    expect(page.locator("[name=if]")).to_have_value("service >= 12 and not leaving ")
    expect(page.locator(".reading")).to_contain_text("is not leaving")
    expect(page.locator(".problem")).to_have_count(0)
    for _ in range(2):
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Keep editing").click()
    expect(page.locator("[name=if]")).to_have_value("service >= 12 and not leaving ")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    assert (draft / "policy.yaml").read_text() == POLICY


def test_an_imported_policy_gets_a_document_a_quote_and_its_conflict_settled(visit, run, tmp_path):
    variables = [{"name": name, "type": "BOOL"} for name in ("isMember", "hasCard", "isAllowed")]
    rules = {"GRANT": "(=> isMember isAllowed)", "CARD": "(=> isAllowed hasCard)"}
    listed = [{"id": id, "expression": term} for id, term in rules.items()]
    (tmp_path / "a.json").write_text(json.dumps({"variables": variables, "rules": listed}))
    (tmp_path / "club.md").write_text("Members may enter.\n\nEveryone needs a card.\n")
    run("import", tmp_path / "a.json", "--out", folder := tmp_path / "club")
    page = visit(folder)
    page.set_input_files("#file", tmp_path / "club.md")
    page.get_by_role("button", name="Link a passage").click()
    page.locator(".passage").first.click()
    expect(page.locator("mark.selected")).to_have_text("Members may enter")
    page.keyboard.press("e")
    page.fill("[name=source]", "Members may")
    page.keyboard.press("Control+Enter")
    expect(page.locator("mark.selected")).to_have_text("Members may")
    selected(page).get_by_text("Let CARD win").click()
    expect(selected(page)).to_contain_text("Overrides")
    assert run("approve", folder, "--reviewer", "Dana", "--all").code == 0
    member = ("--fact", "isMember=true", "--fact", "hasCard=false")
    assert run("check", folder, "--claim", "not isAllowed", *member).code == 0


def test_an_acceptance_can_be_withdrawn(visit, draft, run, enforced):
    run("approve", draft, "--reviewer", "Dana", "--all", "--accept", CONFLICT)
    page = visit(draft)
    page.keyboard.press("2")
    page.get_by_role("button", name="Withdraw the acceptance").click()
    expect(page.locator("#count")).to_contain_text("1 conflict to settle")
    assert not enforced()


def test_a_term_in_use_is_renamed_everywhere_or_its_uses_are_listed(visit, draft, run):
    case = "  - {name: a, facts: {service: 12, leaving: no}, claim: eligible, expect: VALID}\n"
    (draft / "cases.yaml").write_text(f"format: 1\ncases:\n{case}")
    page = visit(draft)
    page.fill("#search", "months  whole")
    expect(page.locator("section.item")).to_have_count(1)
    page.get_by_role("button", name="Edit").click()
    page.fill("[name=name]", "months_here")
    page.keyboard.press("Enter")
    expect(selected(page)).to_have_attribute("data-id", "months_here")
    assert (draft / "policy.yaml").read_text() == POLICY.replace(
        "service:", "months_here:"
    ).replace("service >=", "months_here >=").replace("12  # in", "12 # in")
    assert run("test", draft).code == 0
    page.get_by_role("button", name="Remove").click()
    page.locator("dialog").get_by_role("button", name="tenure").click()
    expect(selected(page)).to_contain_text("If months here is at least")


def test_another_reviewers_rejection_is_shown_and_must_be_overruled(visit, draft):
    page = visit(draft)
    expect(selected(page)).to_contain_text("Rules in conflict")
    Desk(draft, "Sam").decide(["tenure"], "rejected", "Too long")
    page.keyboard.press("a")
    expect(selected(page)).to_contain_text("Rejected by Sam")
    page.keyboard.press("a")
    page.get_by_role("button", name="Overrule and approve").click()
    expect(page.locator("#count")).to_contain_text("1 of 7")
    assert load_review(load_policy(draft)).items["tenure"].overrules == ["Sam"]


def test_the_page_follows_dark_mode(visit, draft):
    page = visit(draft)
    expect(page.locator("#left")).to_have_css("background-color", "rgb(255, 255, 255)")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("#left")).to_have_css("background-color", "rgb(27, 32, 41)")
