import gzip
import json
import multiprocessing
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from guardrail.chat import chain
from guardrail.chat.chain import Chain

OLD = Path(__file__).parents[1] / "release" / "format1" / "decisions.jsonl"


def write(path, count=5):
    log = Chain(path)
    for number in range(count):
        log.append(b'{"number":%d}' % number)
    return path


@pytest.fixture
def log(tmp_path):
    return write(tmp_path / "log.jsonl")


def test_a_whole_log_gives_its_head(run, log):
    done = run("verify", log)
    assert done.code == 0
    assert json.loads(log.read_text().splitlines()[-1])["digest"] in done.out


@pytest.mark.parametrize(
    ("change", "line"),
    [
        (lambda lines: [*lines[:2], lines[2].replace('"number":2', '"number":7'), *lines[3:]], 3),
        (lambda lines: [*lines[:4], lines[4].replace('"number":4', '"number":7')], 5),
        (lambda lines: lines[:2] + lines[3:], 3),
        (lambda lines: lines[1:], 1),
        (lambda lines: [json.dumps(json.loads(line) | {"number": 7}) for line in lines], 1),
        (lambda lines: [lines[0], lines[2], lines[1], *lines[3:]], 2),
        (lambda lines: [*lines[:2], *lines[1:]], 3),
        (lambda lines: [*lines[:2], '{"number":9}', *lines[2:]], 3),
        (lambda lines: [*lines[:2], "{torn", *lines[2:]], 3),
        (lambda lines: ['{"number":9}', *lines], 1),
        (lambda lines: [*lines, '{"number":9}'], 6),
    ],
)
def test_tampering_is_found_at_its_line(run, log, change, line):
    log.write_text("\n".join(change(log.read_text().splitlines())) + "\n")
    done = run("verify", log, "--json")
    assert (done.code, json.loads(done.out)["problem"]["line"]) == (1, line)


def test_what_is_no_log_does_not_pass(run, tmp_path):
    (file := tmp_path / "notes.txt").write_text("Dear auditor,\nall is well.\n")
    assert run("verify", file).code == 2


def test_an_end_that_was_cut_off_shows_once_the_log_goes_on(run, log):
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:3]))
    assert run("verify", write(log, 1)).code == 1


def test_the_chain_goes_on_through_rotations_given_in_any_order(run, log):
    first = log.with_name("log.jsonl.2.gz")
    first.write_bytes(gzip.compress(log.read_bytes()))
    log.unlink()
    second = write(log).rename(log.with_name("log.jsonl.1"))
    write(log)
    assert json.loads(run("verify", log, second, first, "--json").out)["chains"][0]["to"] == 15
    assert run("verify", log, first).code == 1
    assert "earlier lines" in run("verify", log).out


def test_a_key_stops_a_forger_who_can_recompute_digests(run, tmp_path, monkeypatch):
    forged = write(tmp_path / "forged.jsonl")
    monkeypatch.setenv("GUARDRAIL_LOG_KEY", "secret")
    keyed = write(tmp_path / "keyed.jsonl")
    assert [run("verify", file).code for file in (keyed, forged, OLD)] == [0, 1, 1]
    monkeypatch.delenv("GUARDRAIL_LOG_KEY")
    assert "GUARDRAIL_LOG_KEY" in run("verify", keyed).err


def test_an_older_log_is_unchained_and_can_be_added_to(run, tmp_path):
    assert "2 lines are unchained" in run("verify", OLD).out
    grown = write(Path(shutil.copy(OLD, tmp_path)))
    found = json.loads(run("verify", grown, "--json").out)
    assert (found["ok"], found["lines"], found["unchained"]) == (True, 5, 2)


@pytest.mark.parametrize("rotated", [False, True])
@pytest.mark.parametrize("written", [0, 10, -1, None])
def test_a_crash_at_any_point_leaves_a_log_that_verifies(run, log, monkeypatch, written, rotated):
    before, note = log.read_bytes(), chain._note
    with monkeypatch.context() as crashing:
        crashing.setattr(
            chain, "_note", lambda file, state: "unsure" in state and note(file, state)
        )
        write(log, 1)
    log.write_bytes(before + log.read_bytes()[len(before) :][:written])
    files = [log.rename(log.with_name("log.1"))] if rotated else []
    assert run("verify", write(log, 2), *files).code == 0


def test_threads_and_processes_share_one_chain(run, log):
    others = [
        multiprocessing.get_context("fork").Process(target=write, args=(log, 30)) for _ in "ab"
    ]
    for process in others:
        process.start()
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(write, [log] * 4, [10] * 4))
    for process in others:
        process.join()
    assert json.loads(run("verify", log, "--json").out)["lines"] == 105
