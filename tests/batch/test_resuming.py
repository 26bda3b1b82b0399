import pytest

from guardrail.batch.checking import Checker
from guardrail.batch.results_file import open_results
from tests.batch.chats import pairs, said

TALK = {"messages": [said("user", "Hello"), said("assistant", "Hi."), said("assistant", "Yes?")]}
RECORDS = ["oops", *pairs(2), TALK]


def test_a_file_cut_at_any_point_is_completed_without_checking_twice(batch, tmp_path, monkeypatch):
    out, summary = tmp_path / "out.jsonl", batch(RECORDS).out
    whole, checked, line = out.read_bytes(), [], Checker.line
    monkeypatch.setattr(Checker, "line", lambda *given: checked.append(1) or line(*given))
    last = whole.rindex(b"\n", 0, -1) + 1
    for cut, left in ((5, 5), (last, 1), (last + 3, 1), (len(whole) - 1, 1), (len(whole), 0)):
        out.write_bytes(whole[:cut])
        checked.clear()
        assert batch(RECORDS).out == summary
        assert (out.read_bytes(), len(checked)) == (whole, left)


@pytest.mark.parametrize(
    ("records", "options", "policy", "cause"),
    [
        (pairs(3), (), "example:refunds", "another policy"),
        (pairs(2), (), "example:leave", "another input"),
        ([*pairs(2), pairs(3)[2] | {"answer": "No."}], (), "example:leave", "chats.jsonl:3"),
        (pairs(3), ("--fact", "has_resigned=true"), "example:leave", "other options"),
        (pairs(3), ("--model", "m"), "example:leave", "another translator"),
    ],
)
def test_other_results_are_refused_and_left_alone(batch, records, options, policy, cause):
    before = batch(pairs(3)).lines
    outcome = batch(records, *options, policy=policy)
    assert (outcome.code, outcome.lines) == (2, before) and cause in outcome.err


@pytest.mark.parametrize("content", ['{"precious": 1}\n', '{"precious": 1}'])
def test_another_kind_of_file_is_never_overwritten(batch, tmp_path, content):
    (tmp_path / "out.jsonl").write_text(content)
    outcome = batch(pairs(1))
    assert (outcome.code, outcome.lines) == (2, [{"precious": 1}])


def test_a_log_that_has_grown_is_carried_on(batch):
    batch(pairs(2))
    assert [line["id"] for line in batch(pairs(4)).lines] == [0, 1, 2, 3]


def test_naming_the_column_after_a_failed_try_starts_afresh(batch):
    first = batch([{"said": "Yes."}])
    assert first.code == 2 and "--column answer=said" in first.err
    assert "verdict" in batch([{"said": "Yes."}], "--column", "answer=said").lines[0]


def test_two_runs_cannot_share_a_file(batch, tmp_path):
    with open_results(tmp_path / "out.jsonl"):
        assert "another run is writing" in batch(pairs(1)).err
