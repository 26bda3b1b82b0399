"""The proxy under load with reloads and a failing reader, and the speed of `replay` on its log.

    python -m benchmarks.operating [--requests 10000] [--clients 64] [--lines 100000]

The chatbot and its readings are scripted: this measures the handling of failures, not reading.
Two versions of the policy take turns, and each reply is held to the version that it names.
"""

from __future__ import annotations

import argparse
import asyncio
import json
import random
import re
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
from openai import OpenAI

from benchmarks.natural import approve
from guardrail import Guard
from guardrail.chat.handling import FALLBACK
from guardrail.policy.loading import policy_folder

COMMAND = [sys.executable, "-m", "guardrail"]
QUESTION = "I work full time and have been here {} months. Am I eligible for paid parental leave?"
ANSWERS = ("No, you are not eligible.", "Yes, you are eligible.")


def reply_to(body: dict, luck: random.Random) -> tuple[int, str]:
    if "response_format" not in body:
        return 200, ANSWERS[int(body["user"])]
    if luck.random() < 0.1:
        return luck.choice([(500, ""), (429, ""), (200, "not JSON"), (200, "")])
    data = json.loads(body["messages"][1]["content"])
    months = re.search(r"\d+ months", data["conversation"][0]["user"])[0]
    said = {"full time": "employment == full_time", months: f"service == {months}"}
    then = "eligible" if data["answer"].startswith("Yes") else "not eligible"
    premises = [{"quote": quote, "formula": formula} for quote, formula in said.items()]
    answer = [{"quote": data["answer"], "kind": "statement", "then": then}]
    return 200, json.dumps({"premises": premises, "doubts": [], "answer": answer})


async def chatbot(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    luck = random.Random(id(writer))
    try:
        while head := await reader.readuntil(b"\r\n\r\n"):
            size = int(re.search(rb"(?i)content-length: (\d+)", head)[1])
            status, text = reply_to(json.loads(await reader.readexactly(size)), luck)
            data = json.dumps({"choices": [{"message": {"content": text}}]}).encode()
            writer.write(
                b"HTTP/1.1 %d X\r\ncontent-length: %d\r\n\r\n%s" % (status, len(data), data)
            )
    except (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
        writer.close()


def versions(scratch: Path) -> dict[str, tuple[Path, int]]:
    """By digest: the folder, and the months of service that it asks for."""
    found = {}
    for months in (12, 6):
        folder = shutil.copytree(policy_folder("example:leave"), scratch / f"after-{months}")
        text = (folder / "policy.yaml").read_text().replace("service >= 12", f"service >= {months}")
        (folder / "policy.yaml").write_text(text)
        found[Guard(approve(folder)).policy.digest] = folder, months
    return found


async def under_load(scratch: Path, requests: int, clients: int) -> None:
    known, counts, log = versions(scratch), Counter[str](), scratch / "load.jsonl"
    live = shutil.copytree(next(iter(known.values()))[0], scratch / "live")
    upstream = await asyncio.start_server(chatbot, "127.0.0.1", 0, backlog=1024)
    address = f"http://127.0.0.1:{upstream.sockets[0].getsockname()[1]}/v1"
    options = ["--port=0", f"--upstream={address}", "--rewrites=0", f"--log={log}"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    server = subprocess.Popen([*COMMAND, "serve", str(live), *options], **pipes)
    url, numbers = server.stdout.readline().split()[-1], iter(range(requests))

    async def customer() -> None:
        async with httpx2.AsyncClient(timeout=120, verify=False) as http:
            for number in numbers:
                months, yes = 2 + number % 17, number % 2
                messages = [{"role": "user", "content": QUESTION.format(months)}]
                body = {"model": "bot", "messages": messages, "user": str(yes)}
                reply = (await http.post(f"{url}/v1/chat/completions", json=body)).json()
                report, text = reply["guardrail"], reply["choices"][0]["message"]["content"]
                right = (months >= known[report["policy"]["digest"]][1]) == bool(yes)
                decided = report["verdict"] in ("VALID", "INVALID")
                counts[report["verdict"] if decided else "not read"] += 1
                counts["mixed up"] += decided and (report["verdict"] == "VALID") != right
                counts["unchecked delivered"] += text != FALLBACK and not (decided and right)

    async def reloading() -> None:
        async with httpx2.AsyncClient(timeout=120, verify=False) as http:
            for turn in range(1, 10**9):
                began = time.monotonic()
                shutil.copytree([*known.values()][turn % 2][0], live, dirs_exist_ok=True)
                outcome = (await http.post(f"{url}/reload")).json()["policies"]["leave"]
                counts[outcome["status"]] += 1
                await asyncio.sleep(began + 1 - time.monotonic())

    try:
        began, reloads = time.monotonic(), asyncio.create_task(reloading())
        await asyncio.gather(*(customer() for _ in range(clients)))
        reloads.cancel()
        print(f"{requests:,} requests in {time.monotonic() - began:.0f} s: {dict(counts)}")
    finally:
        server.terminate()
        server.wait()
    subprocess.run([*COMMAND, "verify", str(log)], check=True)


def cost(*arguments: object) -> tuple[float, int]:
    """A command's CPU seconds, and the most memory that any command has yet taken, in MB."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), after.ru_maxrss // 1024


def replaying(scratch: Path, lines: int) -> None:
    """A log of 2,000 exchanges, with up to 600 different readings, repeated to the length asked."""
    log, luck = scratch / "seed.jsonl", random.Random(0)

    def answer(request: httpx2.Request) -> httpx2.Response:
        return httpx2.Response(
            200, json={"choices": [{"message": {"content": luck.choice(ANSWERS)}}]}
        )

    connection = httpx2.Client(transport=httpx2.MockTransport(answer))
    plain = OpenAI(base_url="http://127.0.0.1:9/v1", api_key="none", http_client=connection)
    client = Guard("example:leave", translator="embedded").wrap(plain, log=log, observe=True)
    for _ in range(2000):
        messages = [{"role": "user", "content": QUESTION.format(luck.randint(2, 301))}]
        client.chat.completions.create(model="bot", messages=messages)
    seed, candidate = log.read_text(), [*versions(scratch / "again").values()][1][0]
    for size in (lines // 10, lines):
        with (long := scratch / f"{size}.jsonl").open("w") as file:
            file.writelines(
                seed.replace('"request":"', f'"request":"{n}') for n in range(size // 2000)
            )
        seconds, memory = cost("replay", candidate, long, "--json")
        print(f"replay of {size:,} lines: {seconds:.1f} s of CPU, {memory} MB")
    afresh, _ = cost("batch", candidate, scratch / f"{lines // 10}.jsonl", "--workers=1")
    print(f"batch of {lines // 10:,}: {afresh:.1f} s, {afresh * 10 / seconds:.1f} times a line")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("requests", 10_000), ("clients", 64), ("lines", 100_000)):
        parser.add_argument(f"--{name}", type=int, default=default)
    given = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if given.lines:
            replaying(Path(scratch), given.lines)
        if given.requests:
            asyncio.run(under_load(Path(scratch), given.requests, given.clients))


if __name__ == "__main__":
    main()
