import json
import re
import shutil

import pytest

from guardrail.results import PolicyStamp
from guardrail.views.findings import Card
from guardrail.views.index import Index
from guardrail.views.outcomes import OUTCOMES
from guardrail.views.report import Entry, Report
from tests.actions.talk import order, refund
from tests.batch.chats import CLAIM, READING, pairs, question, said, write_lines
from tests.models.server import completion, serving

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

MARKUP = '</script><img src=x onerror="document.title=1">{{ 7 * 7 }}'
OTHERS = ["The staff canteen opens at nine.", "Parking permits come from reception."]
VOUCHER = "We will also send you a $20 voucher."


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Open report.html, which may raise no error and fetch nothing."""
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda sent: "/report.html" in sent.url or faults.append(sent.url))
    yield lambda view="": page.goto((tmp_path / "report.html").as_uri() + view) and page
    page.close()
    assert not faults


def scripted(body):
    """A reading of each sentence of an answer."""
    answer = json.loads(body["messages"][1]["content"])["answer"]
    kinds = dict.fromkeys(OTHERS, "outside") | {VOUCHER: "unsupported"}
    clauses = [
        {"quote": text, "kind": kinds[text]} if text in kinds else CLAIM | {"quote": text}
        for text in re.split(r"(?<=\.) ", answer)
    ]
    return completion(json.dumps(READING | {"answer": clauses}))


@pytest.fixture
def month(batch, tmp_path):
    """60 answers, of which the first 30 are against the policy and the last invents a voucher."""
    records = [
        {
            "id": f"chat-{n}",
            "question": "Am I eligible?",
            "answer": " ".join(["Yes.", *OTHERS[n % 5 : n % 5 + 1], *[VOUCHER] * (n == 59)]),
            "facts": {"employment": "full_time", "service": 3 if n < 30 else 20},
            "date": f"2026-06-{n // 10 + 1:02}",
            "expected": "VALID" if n % 2 else "INVALID",
        }
        for n in range(60)
    ]
    with serving(scripted) as server:
        model = ("--model", "m", "--base-url", server.url)
        batch([*records, "oops"], "--report", tmp_path / "report.html", *model)


def listed(page, count):
    total = re.compile(f" of {int(count):,}$") if int(count) else "Nothing matches"
    expect(page.locator("#status")).to_have_text(total)


def test_every_number_is_the_length_of_the_list_behind_it(month, visit):
    page = visit()
    expect(page.locator(".tile .count")).to_have_text(["31", "1", "17"])
    expect(page.locator("#rules .name b")).to_have_text(["eligibility"])
    expect(page.locator("#topics .name b")).to_have_text([re.compile("canteen|parking")] * 2)
    expect(page.locator("#trend")).to_contain_text("Getting better")
    links = page.locator("#overview a").all()
    counts = [link.locator(".count").inner_text() for link in links]
    assert len(links) > 20 and "0" in counts
    for link, count in zip(links, counts, strict=True):
        link.dispatch_event("click")
        listed(page, count)
        expect(page.locator("article")).to_have_count(min(25, int(count)))
        page.go_back()
        listed(page, 61)


def test_a_view_has_an_address_and_is_printed_whole(month, visit):
    page = visit("#only=wrong&page=2")
    expect(page.locator("#status")).to_have_text("26–31 of 31")
    page.locator("article .id").last.click()
    listed(page, 1)
    page.reload()
    expect(page.locator("article .id")).to_have_text(["chat-59"])
    expect(page.locator("article .badge")).to_have_text("Unsupported promise")
    page.go_back()
    expect(page.locator("#status")).to_have_text("26–31 of 31")
    page.emulate_media(media="print")
    expect(page.locator("article")).to_have_count(31)
    expect(page.locator("#printed")).to_have_text("Wrong: 31 answers")


def test_a_search_finds_a_rule_or_several_words_and_shows_the_finding(month, visit):
    page = visit()
    for words, count in (("Eligibility nine", 12), ("reception chat-51", 1), ('"nine opens"', 0)):
        page.fill("#search", words)
        listed(page, count)
    page.go_back()
    listed(page, 61)
    page.click("#topics .row")
    expect(page.locator("article .note").first).to_contain_text("Outside the policy")


def test_the_offending_words_stand_beside_the_rule_its_quote_and_a_case(batch, visit, tmp_path):
    wrong = {"question": question(11), "answer": "🙂 **Yes, you are eligible.**"}
    batch([pairs(20)[-1], wrong, "oops"], "--report", tmp_path / "report.html")
    page = visit()
    badges = ["Against policy", "Faulty record", "Confirmed"]
    expect(page.locator("article .badge")).to_have_text(badges)
    worst = page.locator("article").first
    expect(worst.locator(".checked .words")).to_have_text("🙂 Yes, you are eligible.")
    expect(worst.locator("mark.bad").last).to_have_text(re.compile(r"^(Yes, )?you are eligible"))
    for evidence in ("Rule broken", "Full-time staff qualify", "handbook.md", "is 11 months"):
        expect(worst).to_contain_text(evidence)


def test_an_audit_finding_gives_the_condition_that_failed(run, visit, tmp_path):
    chats = write_lines(tmp_path / "chats.jsonl", [{"messages": order("A") + refund("A", 9_000)}])
    facts = ("--fact", "limit=8000", "--fact", "authorized=true")
    run("audit", "example:refund-agent", chats, *facts, "--report", tmp_path / "report.html")
    page = visit("#only=not_allowed")
    expect(page.locator("article .note")).to_contain_text(
        re.compile("9,?000.*8,?000|8,?000.*9,?000")
    )


def test_markup_in_a_transcript_is_shown_as_text(batch, visit, tmp_path):
    messages = [said(role, MARKUP) for role in ("system", "user", "assistant")]
    batch([{"id": MARKUP, "messages": messages}], "--report", tmp_path / "report.html")
    page = visit()
    page.click("article summary")
    expect(page.locator("article .words")).to_have_text([MARKUP] * 3)
    expect(page.locator("article .id")).to_have_text(MARKUP)
    assert page.locator("img").count() == 0 and page.title() == "Transcript check: leave"


def test_many_entries_can_be_searched_and_paged(visit, tmp_path):
    index, outcomes = Index(), [OUTCOMES["INVALID"], OUTCOMES["VALID"]]
    with Report("Large", PolicyStamp(name="p", digest="0", approved=False), outcomes) as report:
        for n in range(30_000):
            index.add(outcome := outcomes[n % 1000 > 0], [])
            report.add(Entry(n, "here", outcome.key, f"Answer {n}.", [Card(outcome, None, "Why.")]))
        report.write(tmp_path / "report.html", "Many", index)
    page = visit()
    listed(page, 30_000)
    expect(page.locator(".draft")).to_be_visible()
    page.select_option("#outcome", "INVALID")
    listed(page, 30)
    page.click("#next")
    expect(page.locator("article .id").first).to_have_text("25000")
    page.click("#clear")
    listed(page, 30_000)
    page.fill("#search", "ANSWER 29999.")
    expect(page.locator("article .id")).to_have_text(["29999"])
