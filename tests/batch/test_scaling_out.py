"""Real processes, killed for real. Each run must give the bytes of a run in one process."""

import json
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from guardrail.batch import cluster
from guardrail.cli import main
from tests.batch.chats import READING, pairs, write_lines
from tests.models.server import completion, serving

COUNT = 600


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    chats, out = write_lines(folder / "chats.jsonl", [*pairs(COUNT), "oops"]), folder / "out.jsonl"
    with pytest.raises(SystemExit):
        main(["batch", "example:leave", str(chats), "--out", str(out), "--workers", "1"])
    return chats, out.read_bytes()


@pytest.fixture
def start():
    def end(process):
        with suppress(psutil.NoSuchProcess):
            process.kill()
        process.wait()

    with ExitStack() as stack:

        def spawn(*args, cwd=None):
            command = [sys.executable, "-m", *map(str, args)]
            process = psutil.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL)
            stack.callback(end, process)
            return process

        yield spawn


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_killed_run_leaves_no_worker_and_resumes(local, start, run, tmp_path):
    (chats, whole), out = local, tmp_path / "out.jsonl"
    command = ("batch", "example:leave", chats, "--out", out)
    process = start("guardrail", *command, "--workers", 2)
    wait_for(lambda: out.exists() and out.stat().st_size)
    workers = process.children()
    process.kill()
    wait_for(lambda: all(map(has_ended, [process, *workers])))
    assert len(workers) >= 2 and out.stat().st_size < len(whole)
    assert run(*command, "--workers", 1).code == 1
    assert out.read_bytes() == whole


def test_dask_gives_the_same_lines_though_a_worker_is_killed(local, start, copy_example, tmp_path):
    distributed = pytest.importorskip("distributed")
    (chats, whole), out, card = local, tmp_path / "out.jsonl", tmp_path / "scheduler.json"
    private = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    start("dask", "scheduler", *private, "--port", 0, "--scheduler-file", card)
    wait_for(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]
    (elsewhere := tmp_path / "elsewhere").mkdir()
    alone = ("dask", "worker", address, *private, "--nthreads", 1, "--no-nanny")
    workers = [start(*alone, "--name", n, cwd=elsewhere) for n in ("first", "second")]
    copy_example("leave")  # the workers cannot find it from their folder
    with distributed.Client(address, set_as_default=False) as client:
        client.wait_for_workers(2, timeout=60)
        options = ("--out", out, "--scheduler", address)
        process = start("guardrail", "batch", "leave", chats, *options, cwd=tmp_path)
        wait_for(lambda: out.exists() and out.stat().st_size)
        workers[0].kill()
        assert out.stat().st_size < len(whole)
        assert process.wait(60) == 1
    assert out.read_bytes() == whole


def test_one_dask_thread_keeps_many_requests_open(batch):
    distributed = pytest.importorskip("distributed")
    together = threading.Barrier(4, timeout=20)

    def respond(body):
        together.wait()
        return completion(json.dumps(READING))

    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    one = distributed.LocalCluster(n_workers=1, threads_per_worker=1, **private)
    with one, serving(respond) as server:
        model = ("--model", "m", "--base-url", server.url, "--workers", 4)
        lines = batch(pairs(8), *model, "--scheduler", one.scheduler_address).lines
    assert [line["id"] for line in lines] == [*range(8)] and len(server.received) == 8


def test_a_cluster_with_no_worker_is_not_waited_for(batch, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "IDLE_SECONDS", 0.1)
    monkeypatch.setattr(cluster, "_POLL_SECONDS", 0.1)
    private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=0, scheduler_kwargs={"dashboard": False}, **private
    ) as empty:
        outcome = batch(pairs(1), "--scheduler", empty.scheduler_address)
    assert outcome.code == 3 and "has had no worker" in outcome.err
