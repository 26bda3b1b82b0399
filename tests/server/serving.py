"""The real server on a loopback port: in a thread, or as the command in a process of its own."""

import os
import re
import subprocess
import sys
import threading
from contextlib import contextmanager

from guardrail.chat.handling import Handling
from guardrail.chat.judge import Judge
from guardrail.chat.log import DecisionLog
from guardrail.server.app import build_app
from guardrail.server.running import listen, server_for, url_of
from guardrail.server.upstream import Upstream
from tests.chat.chatbot import guard_for


@contextmanager
def served(
    *names,
    guards=None,
    upstream=None,
    key=None,
    its_key=None,
    queue=64,
    log=None,
    timeout=20,
    shadow=None,
    **how,
):
    guards = guards or {name: guard_for(name) for name in names or ["leave"]}
    kept = DecisionLog(log)
    judges = {n: Judge(g.pipeline, Handling(**how), kept, shadow=shadow) for n, g in guards.items()}
    chatbot = upstream and Upstream(upstream, its_key, timeout, lend_callers_key=key is None)
    app = build_app(judges, chatbot, key=key, capacity=queue, threads=2)
    server = server_for(app)
    with listen("127.0.0.1", 0, keyed=False) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield url_of(listener)
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def command(*arguments, **environment):
    with subprocess.Popen(
        [sys.executable, "-m", "guardrail", "serve", "--port", "0", *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | environment,
    ) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Serving"), line
            yield process, re.search(r"http://\S+", line)[0]
        finally:
            process.kill()
