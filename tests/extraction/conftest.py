import json
from contextlib import ExitStack

import pytest

from tests.models.server import completion, serving


@pytest.fixture
def extract(run, tmp_path):
    """Extract a text into tmp_path/out. The model gives the replies in turn, or calls the one."""

    def invoke(text, *replies, flags=(), name="pets.md", self_test=False):
        queue = list(replies)

        def respond(body):
            reply = queue[0](body) if callable(queue[0]) else queue.pop(0)
            if isinstance(reply, tuple) or "choices" in reply:
                return reply
            return completion(reply if isinstance(reply, str) else json.dumps(reply))

        (tmp_path / name).write_text(text, encoding="utf-8")
        server = stack.enter_context(serving(respond))
        model = ("--model", "m", "--base-url", server.url, *["--no-self-test"] * (not self_test))
        done = run("extract", tmp_path / name, "--out", tmp_path / "out", *model, *flags)
        done.asked = [body["messages"][-1]["content"] for body in server.received]
        done.folder = tmp_path / "out"
        return done

    with ExitStack() as stack:
        yield invoke
