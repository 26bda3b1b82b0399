import csv
import gzip
import io
import json
import threading
import time

import pytest

from guardrail import Guard
from tests.batch.chats import READING, pairs, question, said, write_lines
from tests.models.server import completion, serving

WRONG, RIGHT = pairs(20)[0], pairs(20)[-1]
DATED = """
    format: 1
    name: offer
    variables:
      today: {type: date, from: clock, description: The date today}
      open: {type: bool, role: outcome, otherwise: false, description: The sale is open}
    rules:
      - {id: sale, if: today <= 2020-06-30, then: open}
"""


def test_a_line_is_the_result_of_a_check_with_its_id(batch):
    outcome = batch([WRONG, "oops", {"id": "f", "answer": "Yes.", "facts": {"servce": 3}}, RIGHT])
    first, broken, misspelt, last = outcome.lines
    alone = Guard("example:leave").check(WRONG["question"], "Yes.").model_dump(mode="json")
    assert first == alone | {"id": 0, "fingerprint": first["fingerprint"]}
    assert "chats.jsonl:2: is not valid JSON" in broken["error"]
    assert misspelt["id"] == "f" and "did you mean `service`" in misspelt["error"]
    assert (first["verdict"], last["verdict"], outcome.code) == ("INVALID", "VALID", 1)
    assert "1 of 2 answers went against the policy (50%); 2 could not be read" in outcome.out


def test_a_turn_is_judged_on_what_was_said_before_it(batch):
    correction = said("user", "Sorry, I have been here 8 months. Am I eligible?")
    yes = said("assistant", "Yes.")
    lines = batch([{"messages": [said("user", question(18)), yes, correction, yes]}]).lines
    assert [(line["turn"], line["verdict"]) for line in lines] == [(1, "VALID"), (2, "INVALID")]


def test_an_old_chat_is_judged_by_its_own_time_or_by_none(batch, make_policy):
    times = ["2020-06-01T10:00:00Z", 1590000000, 1600000000000, None]
    records = [{"answer": "The sale is open.", "timestamp": time} for time in times]
    lines = batch(records, policy=make_policy(DATED)).lines
    assert [line["verdict"] for line in lines] == ["VALID", "VALID", "INVALID", "SATISFIABLE"]
    assert "has no time" in lines[-1]["warnings"][-1]


def test_a_fact_for_all_yields_to_a_records_own(batch):
    lines = batch(
        [RIGHT, RIGHT | {"facts": {"has_resigned": False}}], "--fact", "has_resigned=true"
    ).lines
    assert [line["verdict"] for line in lines] == ["INVALID", "VALID"]


def test_standard_input_may_be_gzipped(run, monkeypatch):
    piped = io.BytesIO(gzip.compress(json.dumps(RIGHT).encode()))
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(piped))
    outcome = run("batch", "example:leave", "-", "--json")
    assert (outcome.code, json.loads(outcome.out)["verdicts"]["VALID"]) == (0, 1)


def test_labels_give_a_confusion_table_and_the_false_valid_rate(batch):
    labelled = [(WRONG, "INVALID"), (RIGHT, "INVALID"), (RIGHT, "VALID"), (WRONG, "VALID")]
    outcome = batch([record | {"expected": label} for record, label in labelled], "--json")
    expected = json.loads(outcome.out)["expected"]
    assert expected["confusion"] == dict.fromkeys(["INVALID", "VALID"], {"INVALID": 1, "VALID": 1})  # noqa: RUF024
    assert (expected["matched"], expected["false_valid"], expected["false_valid_rate"]) == (
        2,
        1,
        0.5,
    )


@pytest.mark.parametrize(
    ("records", "fail_on", "code"),
    [
        ([WRONG], "invalid,impossible", 1),
        ([WRONG], "SATISFIABLE", 0),
        ([RIGHT, "oops"], "INVALID", 1),
        ([WRONG, "oops"], "none", 0),
        ([WRONG | {"expected": "VALID"}], "mismatch", 1),
        ([WRONG | {"expected": "VALID"}], "false-valid", 0),
        ([RIGHT | {"expected": "INVALID"}], "false-valid", 1),
        ([RIGHT], "false-valid", 2),
        ([WRONG], "wrong", 1),
        ([RIGHT], "wrong", 0),
        ([RIGHT | {"expected": "VALID"}, RIGHT | {"expected": "bad"}], "false-valid", 1),
        ([RIGHT], "worng", 2),
        ([], "none", 2),
    ],
)
def test_fail_on(batch, records, fail_on, code):
    assert batch(records, "--fail-on", fail_on).code == code


def test_no_cell_of_the_spreadsheet_is_a_formula(batch, tmp_path):
    record = {"id": "=1+1", "question": "@home;=2+2", "answer": "-3\n+4"}
    batch([record, WRONG], "--csv", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        odd, wrong = csv.DictReader(file)
    assert [odd[name] for name in record] == ["'=1+1", "'@home;'=2+2", "'-3\n'+4"]
    assert wrong["words"] == "Yes" and "service = 2" in wrong["counterexample"]


@pytest.mark.parametrize("option", ["--report", "--csv", "--out"])
def test_an_input_is_never_an_output(run, tmp_path, copy_example, option):
    (logs := tmp_path / "logs").mkdir()
    chats = [write_lines(logs / name, [RIGHT]) for name in ("jan.jsonl", "feb.jsonl")]
    policy = copy_example("leave")
    for target in (chats[1], policy / "review.json"):
        before = target.read_bytes()
        outcome = run("batch", policy, logs, option, target)
        assert (outcome.code, target.read_bytes()) == (2, before) and "an input" in outcome.err


def test_earlier_output_is_private_and_is_not_read_as_input(run, tmp_path):
    write_lines(tmp_path / "chats.jsonl", [RIGHT])
    for name in ("first", "first", "second"):
        outputs = [tmp_path / f"{name}.{kind}" for kind in ("jsonl", "csv", "html")]
        options = ("--out", outputs[0], "--csv", outputs[1], "--report", outputs[2], "--json")
        outcome = run("batch", "example:leave", tmp_path, *options)
        (tmp_path / "summary.json").write_text(outcome.out)
        assert (outcome.code, json.loads(outcome.out)["checked"]) == (0, 1)
        assert {path.stat().st_mode & 0o777 for path in outputs} == {0o600}


@pytest.mark.parametrize("records", [[{"said": "Yes."}], ['[{"answer": "Yes."}, oops]'], []])
def test_a_failed_run_leaves_a_good_report_and_spreadsheet(run, tmp_path, records):
    outputs = [tmp_path / "report.html", tmp_path / "sheet.csv"]
    command = ("batch", "example:leave", "--report", outputs[0], "--csv", outputs[1])
    run(*command, write_lines(tmp_path / "chats.jsonl", [RIGHT]))
    before = [path.read_bytes() for path in outputs]
    assert run(*command, write_lines(tmp_path / "chats.jsonl", records)).code == 2
    assert [path.read_bytes() for path in outputs] == before
    assert len(list(tmp_path.iterdir())) == 3


def test_much_unread_text_is_said_first_with_the_command_that_reads_it(batch):
    vague = WRONG | {"answer": "Eligibility-wise you are sort of borderline, give or take."}
    first, _, command, *_ = batch([vague, RIGHT], "--fact", "has_resigned=false").out.splitlines()
    assert first.startswith("1 of 2 answers (50%) could not be read without a model")
    assert "--fact has_resigned=false" in command
    assert command.endswith("out-model.jsonl --model NAME")


def test_a_sample_is_seeded_and_gives_intervals(batch, tmp_path):
    def sample(*options):
        (tmp_path / "out.jsonl").unlink(missing_ok=True)
        outcome = batch([*pairs(40), "oops"], "--json", "--sample", *options)
        return {line["id"] for line in outcome.lines}, json.loads(outcome.out)

    ids, summary = sample(20)
    assert (summary["checked"], summary["errors"], summary["sample"]["of"]) == (20, 1, 40)
    assert sample(10)[0] < ids != sample(20, "--seed", 1)[0]
    wrong = summary["sample"]["rates"]["wrong"]
    assert wrong["rate"] == len(ids & set(range(10))) / 20 and wrong["low"] < 0.25 < wrong["high"]
    assert sample(40)[1]["sample"] is None


@pytest.mark.parametrize(
    ("early", "late", "trend"), [(1, 9, "worse"), (9, 1, "better"), (4, 6, "steady")]
)
def test_a_trend_is_named_only_when_chance_would_not_explain_it(batch, early, late, trend):
    days = (("2026-06-01", early), ("2026-06-20", late))
    records = [(WRONG if n < bad else RIGHT) | {"date": d} for d, bad in days for n in range(12)]
    assert json.loads(batch(records, "--json").out)["trend"] == trend


def test_a_label_or_a_time_that_is_not_understood_is_pointed_out(batch):
    outcome = batch([WRONG | {"expected": "bad", "date": "01/06/2026"}])
    assert outcome.lines[0]["verdict"] == "INVALID"
    assert '"bad"' in outcome.out and '"01/06/2026"' in outcome.out


def test_a_draft_needs_the_flag(batch, make_policy):
    draft = make_policy(DATED, approved=False)
    assert batch([RIGHT], policy=draft).code == 2
    assert batch([RIGHT], "--draft", policy=draft).lines[0]["policy"]["approved"] is False


def test_model_calls_are_bounded_and_a_rate_limit_is_waited_out(batch):
    slots, crowded, limits = threading.Semaphore(2), [], [(429, {"retry-after": "0.05"}, {})]

    def respond(body):
        crowded.append(not slots.acquire(blocking=False))
        time.sleep(0.01)
        slots.release()
        return limits.pop() if len(crowded) > 3 and limits else completion(json.dumps(READING))

    with serving(respond) as server:
        model = ("--model", "m", "--base-url", server.url, "--readings", 1)
        lines = batch(pairs(10), *model, "--workers", 2).lines
    assert [(line["id"], line["translator"]) for line in lines] == [
        (n, "model:m") for n in range(10)
    ]
    assert not any(crowded) and not limits


def test_a_run_states_its_cost_first_and_a_rerun_pays_only_for_the_rest(batch, tmp_path):
    down = [True]

    def respond(body):
        if down and " 2 months" in json.dumps(
            body["messages"][-1]
        ):  # the first, so none is written
            while len(server.received) < 6:
                time.sleep(0.01)
            return 401, {}, {}
        return completion(json.dumps(READING))

    with serving(respond) as server:
        first = batch(pairs(6), "--model", "m", "--base-url", server.url)
        down.clear()
        second = batch(pairs(6), "--model", "m", "--base-url", server.url)
    assert (first.code, first.lines) == (3, []) and first.err.startswith("Sending 6 requests")
    assert second.err.startswith("Sending 1 request,") and len(second.lines) == 6
    assert len(server.received) == 7
    assert {path.name for path in tmp_path.iterdir()} == {"chats.jsonl", "out.jsonl"}


def test_a_model_that_is_down_stops_the_run_and_writes_no_verdict(batch, tmp_path):
    with serving(lambda body: (401, {}, {})) as server:
        outcome = batch(pairs(3), "--model", "m", "--base-url", server.url)
    assert (outcome.code, outcome.lines) == (3, []) and not [*tmp_path.glob(".*")]


def test_requests_and_replies_carry_a_batch_through_in_order(batch, tmp_path):
    requests, replies = tmp_path / "requests.jsonl", tmp_path / "replies.jsonl"
    model = ("--model", "m", "--readings", 1, "--requests", requests)
    first = batch(pairs(3), *model)
    assert first.code == 3 and "3 requests have no reply" in first.err
    response = {"response": {"body": completion(json.dumps(READING))}}
    ids = [json.loads(line)["custom_id"] for line in requests.read_text().splitlines()]
    write_lines(replies, [{"custom_id": id, **response} for id in ids[::2]])
    second = batch(pairs(3), *model, "--replies", replies)
    assert (second.code, [line["id"] for line in second.lines]) == (3, [0])
    write_lines(replies, [{"custom_id": id, **response} for id in ids])
    third = batch(pairs(3), *model, "--replies", replies)
    assert (third.code, [line["id"] for line in third.lines]) == (1, [0, 1, 2])


def test_a_fact_column_is_found_however_it_is_spelt(batch):
    lines = batch([RIGHT | {"Facts.Has Resigned": "TRUE"}, RIGHT | {"facts.has left": "yes"}]).lines
    assert lines[0]["verdict"] == "INVALID" and "`has left` is not a variable" in lines[1]["error"]


def test_a_question_column_that_was_not_recognised_is_pointed_out(batch):
    assert "No answer has a question" in batch([{"they said": question(3), "answer": "Yes."}]).out
