"""`guardrail batch` against a plain loop over `Guard.check`, and as its input grows.

    python -m benchmarks.batch [--sizes 10000 100000] [--keep DIR]
    python -m benchmarks.batch --endpoint [--sizes 480] [--workers 16]

No two records are the same. The batch is timed as a whole command, with its start and its report;
the loop is timed once it is warm, on the first size. Memory is the peak sum over all processes.
On two cores the default sizes take about 20 minutes, and `--sizes 3000 10000` about 3.

`--endpoint` runs with a model, here and on two Dask workers, against a loopback endpoint that takes
a second over each scripted reply. It gives the share of the throughput that the limit allows.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from guardrail import Guard
from tests.models.server import completion, serving

POLICY = "example:leave"
LATENCY = 1
JOBS = ["I work full time", "I am part time", "I'm a contractor", "I am a full-time employee"]
ANSWERS = [
    "Yes, you are eligible.",
    "No, you are not eligible yet.",
    "You need at least {months} months of service to qualify.",
    "You can take up to {weeks} weeks of paid leave.",
    "Yes. Your case number is {case}.",
    "You are eligible. The payroll office opens at {weeks} past nine.",
]


def records(count):
    chance = random.Random(0)
    for case in range(count):
        question = (
            f"This is about ticket {case}. {chance.choice(JOBS)} and have been here "
            f"{chance.randrange(1, 200)} months. Am I eligible for parental leave?"
        )
        numbers = {"months": chance.randrange(6, 18), "weeks": chance.randrange(2, 30)}
        answer = chance.choice(ANSWERS).format(case=case, **numbers)
        yield {"id": case, "question": question, "answer": answer}


def plain_loop(count):
    guard = Guard(POLICY)
    guard.check("Am I eligible?", "Yes.")
    start, used = time.perf_counter(), time.process_time()
    for record in records(count):
        guard.check(record["question"], record["answer"])
    return time.perf_counter() - start, time.process_time() - used


def prepared(count, folder):
    chats, out = folder / f"chats-{count}.jsonl", folder / f"results-{count}.jsonl"
    with chats.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record) + "\n" for record in records(count))
    out.unlink(missing_ok=True)
    command = [sys.executable, "-m", "guardrail", "batch", POLICY, chats, "--out", out]
    return [*command, "--report", folder / f"report-{count}.html", "--fail-on", "none"], out


def busy(command, limit):
    """The shares of the limit from first request to last reply, and over the whole command."""
    spans = []

    def respond(body):
        start = time.perf_counter()
        time.sleep(LATENCY)
        spans.append((start, time.perf_counter()))
        answer = json.loads(body["messages"][1]["content"])["answer"]
        claim = {"quote": answer, "kind": "statement", "then": "eligible"}
        clause = claim if answer == ANSWERS[0] else {"quote": answer, "kind": "hedged"}
        return completion(json.dumps({"premises": [], "doubts": [], "answer": [clause]}))

    with serving(respond) as server:
        model = ["--model", "m", "--base-url", server.url, "--workers", str(limit)]
        start = time.perf_counter()
        subprocess.run([*command, *model], stdout=subprocess.DEVNULL, check=True)
        whole = time.perf_counter() - start
    least, sending = len(spans) * LATENCY / limit, spans[-1][1] - min(spans)[0]
    most = max(sum(a <= moment < b for a, b in spans) for moment, _ in spans)
    return (
        f"{len(spans):,} requests, {most} at once at most; {least / sending:.1%} of the limit "
        f"while sending, {least / whole:.1%} over the whole command"
    )


def endpoint(count, limit, folder):
    from distributed import LocalCluster

    print("local:", busy(prepared(count, folder)[0], limit), flush=True)
    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **private) as cluster:
        command = [*prepared(count, folder)[0], "--scheduler", cluster.scheduler_address]
        print("Dask: ", busy(command, limit))


def batch(count, folder):
    """Seconds, CPU seconds and peak bytes."""
    command, out = prepared(count, folder)
    start, peak, used = time.perf_counter(), 0, {}
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
            used |= {member.pid: sum(member.cpu_times()[:2]) for member in family}
        time.sleep(0.2)
    seconds = time.perf_counter() - start
    with out.open("rb") as file:
        if process.returncode or sum(b'"verdict"' in line for line in file) != count:
            sys.exit("the batch did not check every record")
    return seconds, sum(used.values()), peak


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+")
    parser.add_argument("--endpoint", action="store_true")
    parser.add_argument("--workers", type=int, default=16)
    parser.add_argument("--keep", type=Path, help="leave the results and reports in this folder")
    options = parser.parse_args()
    options.sizes = options.sizes or ([480] if options.endpoint else [10_000, 100_000])
    first = options.sizes[0]
    if options.endpoint:
        with tempfile.TemporaryDirectory() as temporary:
            return endpoint(first, options.workers, Path(temporary))
    loop, used = plain_loop(first)
    print(f"{'':6}{'records':>9}{'seconds':>9}{'a second':>10}{'CPU ms each':>13}{'peak MB':>9}")
    print(f"{'loop':6}{first:9,}{loop:9.1f}{first / loop:10.0f}{1000 * used / first:13.2f}")
    with tempfile.TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        for count in options.sizes:
            seconds, used, peak = batch(count, folder)
            print(
                f"{'batch':6}{count:9,}{seconds:9.1f}{count / seconds:10.0f}"
                f"{1000 * used / count:13.2f}{peak / 2**20:9.0f}"
                f"   {count / seconds / (first / loop):.2f} times the loop",
                flush=True,
            )
    return None


if __name__ == "__main__":
    main()
