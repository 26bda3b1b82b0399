"""The cost of serving: added latency, throughput against direct calls, and memory under load.

    python -m benchmarks.serving [--requests 10000] [--clients 64]

`guardrail serve` runs in a process of its own. The clients, and a chatbot that answers at once,
share this one; they speak HTTP by hand, so as to take little of the machine from the server.
Every reply is compared with the result of calling `Guard` on the same corpus item.
"""

from __future__ import annotations

import argparse
import asyncio
import json
import os
import re
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, islice
from typing import Any, NamedTuple

import psutil

from benchmarks import corpus
from guardrail import Guard

POLICIES = ("leave", "refunds", "expenses")
WARM_UP, ALONE, COMPARED = 130, 300, 576
ONE_THREAD = "Guard, 1 thread"
Json = dict[str, Any]


def make_records(count: int) -> list[Json]:
    """The corpus, over and over, with a reference that makes each question distinct."""
    items = [item for item in corpus.load("dev") if item.policy in POLICIES and item.question]
    return [
        {
            "id": number,
            "item": item.id,
            "policy": item.policy,
            "question": f"{item.question} My reference is R{number}.",
            "answer": item.answer,
            "facts": item.facts,
        }
        for number, item in enumerate(islice(cycle(items), count))
    ]


def as_chat(record: Json) -> Json:
    return {
        "model": str(record["id"]),  # tells the chatbot which answer to give
        "messages": [{"role": "user", "content": record["question"]}],
        "guardrail": {"policy": record["policy"], "facts": record["facts"]},
    }


async def read_http(reader: asyncio.StreamReader) -> tuple[bytes, Json]:
    head = await reader.readuntil(b"\r\n\r\n")
    length = int(re.search(rb"content-length: (\d+)", head, re.IGNORECASE)[1])
    return head, json.loads(await reader.readexactly(length))


def write_http(writer: asyncio.StreamWriter, start: str, body: Json) -> None:
    data = json.dumps(body, default=str).encode()
    writer.write(f"{start}\r\nHost: x\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data)


async def chatbot(
    records: Sequence[Json], reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    try:
        while True:
            number = int((await read_http(reader))[1]["model"])
            choice = {"message": {"content": records[number]["answer"]}}
            write_http(writer, "HTTP/1.1 200 OK", {"id": number, "choices": [choice]})
    except (asyncio.IncompleteReadError, asyncio.CancelledError, ConnectionError):
        writer.close()


@dataclass
class Tally:
    seconds: float = 0
    cpu: float = 0
    latencies: list[float] = field(default_factory=list)
    errors: int = 0
    mixed_up: int = 0

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    @contextmanager
    def timing(self, process: psutil.Process) -> Iterator[None]:
        began, used = time.perf_counter(), sum(process.cpu_times()[:2])
        yield
        self.seconds += time.perf_counter() - began
        self.cpu += sum(process.cpu_times()[:2]) - used


class Server(NamedTuple):
    port: int
    process: psutil.Process


async def load(
    tally: Tally, to: Server, path: str, records: Sequence[Json], clients: int, expected: Json
) -> None:
    pending = iter(records)

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", to.port)
        for record in pending:
            began = time.perf_counter()
            body = record if path == "/check" else as_chat(record)
            write_http(writer, f"POST {path} HTTP/1.1", body)
            head, reply = await read_http(reader)
            tally.latencies.append(time.perf_counter() - began)
            if not head.startswith(b"HTTP/1.1 200"):
                tally.errors += 1
            else:
                got = reply["id"], reply.get("guardrail", reply)["verdict"]
                tally.mixed_up += got != (record["id"], expected[record["item"]])
        writer.close()

    with tally.timing(to.process):
        await asyncio.gather(*(client() for _ in range(clients)))


def direct(tally: Tally, records: Sequence[Json], threads: int, check: Callable) -> None:
    def timed(record: Json) -> None:
        began = time.perf_counter()
        check(record)
        tally.latencies.append(time.perf_counter() - began)

    with tally.timing(psutil.Process()), ThreadPoolExecutor(threads) as pool:
        list(pool.map(timed, records))


def checker(expected: Json) -> Callable[[Json], None]:
    """Each has guards of its own, so that none gains from another's caches."""
    guards = {name: Guard(f"example:{name}") for name in POLICIES}

    def check(record: Json) -> None:
        guard, texts = guards[record["policy"]], (record["question"], record["answer"])
        expected[record["item"]] = guard.check(*texts, facts=record["facts"]).verdict

    return check


@contextmanager
def server(chatbot_port: int) -> Iterator[Server]:
    command = [
        sys.executable,
        "-m",
        "guardrail",
        "serve",
        "--translator=embedded",
        *(f"example:{p}" for p in POLICIES),
    ]
    command += ["--port", "0", "--rewrites", "0", "--upstream", f"http://127.0.0.1:{chatbot_port}"]
    environment = os.environ | {"GUARDRAIL_API_KEY": "", "GUARDRAIL_UPSTREAM_KEY": ""}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process:
        try:
            port = int(process.stdout.readline().rpartition(":")[2])
            yield Server(port, psutil.Process(process.pid))
        finally:
            process.terminate()


async def measure(requests: int, clients: int) -> None:
    records, expected = make_records(WARM_UP + ALONE + COMPARED + requests), {}
    pending = iter(records)
    warm, alone, compared = (list(islice(pending, size)) for size in (WARM_UP, ALONE, COMPARED))
    bot = await asyncio.start_server(partial(chatbot, records), "127.0.0.1", 0, backlog=1024)
    threads = os.cpu_count() or 1
    calls = {ONE_THREAD: 1, f"Guard, {threads} threads": threads}
    checks = {name: checker(expected) for name in calls}
    bot_port = bot.sockets[0].getsockname()[1]
    with server(bot_port) as checking, server(bot_port) as proxying:
        routes = {"/check": checking, "/v1/chat/completions": proxying}

        async def in_turns(part: Sequence[Json], size: int, clients: int) -> dict[str, Tally]:
            """So that a busy spell on the machine falls on all of them alike."""
            tallies: dict[str, Tally] = defaultdict(Tally)
            for block in (part[start : start + size] for start in range(0, len(part), size)):
                for name in calls if clients > 1 else [ONE_THREAD]:
                    direct(tallies[name], block, calls[name], checks[name])
                for path, served in routes.items():
                    await load(tallies[path], served, path, block, clients, expected)
            return tallies

        await in_turns(warm, WARM_UP, clients)
        print_latency(await in_turns(alone, 20, 1))
        print_throughput(await in_turns(compared, 3 * clients, clients), clients)
        tally, memory, rest = Tally(), [], list(pending)
        for tenth, path in enumerate(list(routes) * 5):
            await load(tally, proxying, path, rest[tenth::10], clients, expected)
            memory.append(f"{proxying.process.memory_info().rss / 2**20:.0f}")
    bot.close()
    print(f"{clients} clients, {len(rest)} requests to one server, half of them to each route")
    print(f"  {tally.errors} errors, {tally.mixed_up} mixed up")
    print(f"  MB after each tenth: {', '.join(memory)}")


def print_latency(tallies: dict[str, Tally]) -> None:
    print(f"One client, {ALONE} requests: p50 and p99 in ms, and what serving adds to each request")
    for name, tally in tallies.items():
        print(f"  {name:22} {percentiles(tally.latencies)}", end="")
        pairs = zip(tally.latencies, tallies[ONE_THREAD].latencies, strict=True)
        added = percentiles([served - called for served, called in pairs])
        print("" if name == ONE_THREAD else f"   added {added}")


def print_throughput(tallies: dict[str, Tally], clients: int) -> None:
    best = max(tally.rate for name, tally in tallies.items() if name.startswith("Guard"))
    print(f"{clients} clients, {COMPARED} requests")
    for name, tally in tallies.items():
        print(
            f"  {name:22} {tally.rate:6.1f} a second, {tally.rate / best:4.0%} of the best direct; "
            f"{tally.cpu / COMPARED * 1000:.1f} ms of CPU each; "
            f"{tally.errors} errors, {tally.mixed_up} mixed up",
            flush=True,
        )


def percentiles(seconds: Sequence[float]) -> str:
    cuts = statistics.quantiles(seconds, n=100, method="inclusive")
    return f"{cuts[49] * 1000:6.1f} {cuts[98] * 1000:6.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--requests", type=int, default=10_000)
    parser.add_argument("--clients", type=int, default=64)
    options = parser.parse_args()
    asyncio.run(measure(options.requests, options.clients))


if __name__ == "__main__":
    main()
