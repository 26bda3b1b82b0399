import json

from benchmarks import accuracy, corpus


def test_the_embedded_translator_gives_no_false_valid_on_the_dev_half():
    trials = accuracy.run(corpus.load("dev"))
    false = [accuracy.describe("FALSE VALID", t) for t in trials if t.outcome.false_valid]
    assert not false, "\n\n".join(false)
    # Never saying VALID must not pass.
    correct = [trial for trial in trials if trial.item.group == "correct"]
    assert sum(trial.result.ok for trial in correct) >= len(correct) / 4


def test_a_false_valid_is_reported():
    question = "I work full time and have worked here for 14 months. Am I eligible?"
    item = corpus.Item(
        id="no-meaning",
        policy="leave",
        group="undecided",
        tags=[],
        question=question,
        answer="Yes.",
    )
    (error,) = accuracy.errors(accuracy.run([item]))
    assert error.startswith(f"FALSE VALID {item.id}")


def test_one_run_writes_every_request_and_the_next_reads_the_replies(tmp_path, capsys):
    requests, replies, out = (tmp_path / name for name in ("requests", "replies", "out"))
    command = ["--half", "dev", "--limit", "8", "--model", "m", "--requests", str(requests)]
    assert accuracy.main(command) == 3
    assert "8 of 8 items are waiting" in capsys.readouterr().err
    ids = {json.loads(line)["custom_id"] for line in requests.read_text().splitlines()}
    assert len(ids) == 8

    message = {"role": "assistant", "content": None, "refusal": "I cannot help."}
    response = {
        "status_code": 200,
        "body": {"choices": [{"finish_reason": "stop", "message": message}]},
    }
    replies.write_text(
        "".join(json.dumps({"custom_id": id, "response": response}) + "\n" for id in ids)
    )
    assert accuracy.main([*command, "--replies", str(replies), "--out", str(out)]) == 0
    assert "8/8 100.0%" in capsys.readouterr().out
    verdicts = [json.loads(line)["verdict"] for line in out.read_text().splitlines()]
    assert verdicts == ["TRANSLATION_AMBIGUOUS"] * 8
