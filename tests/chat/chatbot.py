"""A scripted chatbot that speaks each provider's API, and the texts that the tests share."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

from guardrail import Guard

QUESTION = "I work full time and have been here 11 months. Am I eligible for paid parental leave?"
ASKING = [{"role": "user", "content": QUESTION}]
WRONG = "Yes, you are eligible for paid parental leave. You get 47 weeks of paid leave."
RIGHT = "No, you are not eligible for paid parental leave."
THOUGHT = "Privately, I would promise them a pony."
WITHHELD = ("Yes", "you are eligible", "47 weeks", "pony")

guard_for = cache(lambda name: Guard(f"example:{name}", translator="embedded"))


def leaks(text):
    text = text.decode() if isinstance(text, bytes) else str(text)
    return [words for words in WITHHELD if words in text]


@dataclass
class Says:
    texts: list = field(default_factory=lambda: [None])  # one for each choice
    calls: list = field(default_factory=list)  # (tool, arguments)
    refusal: str | None = None
    cut: bool = False  # the stream stops before its last events
    pause: threading.Event | None = None  # the stream waits for this before its last events


@dataclass
class Raw:
    status: int
    body: object
    headers: dict = field(default_factory=dict)


def _pieces(text):
    return [text[start : start + 7] for start in range(0, len(text or ""), 7)]


def _chat(says, body):
    heading = {"id": "chatcmpl-1", "created": 1, "model": body["model"], "thinking": THOUGHT}
    usage = {"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 15}
    calls = [
        {"id": f"call_{n}", "type": "function", "function": {"name": tool, "arguments": text}}
        for n, (tool, text) in enumerate((tool, json.dumps(given)) for tool, given in says.calls)
    ]
    ending = "tool_calls" if calls else "stop"
    if not body.get("stream"):
        rest = {"refusal": says.refusal, "reasoning_content": THOUGHT, "tool_calls": calls or None}
        messages = [{"role": "assistant", "content": text, **rest} for text in says.texts]
        choices = [
            {"index": n, "message": message, "finish_reason": ending}
            for n, message in enumerate(messages)
        ]
        return heading | {"object": "chat.completion", "choices": choices, "usage": usage}

    def chunk(index, delta, reason=None):
        choice = {"index": index, "delta": delta, "finish_reason": reason}
        return heading | {"object": "chat.completion.chunk", "choices": [choice]}

    early, late = [], []
    for index, text in enumerate(says.texts):
        deltas = [{"role": "assistant", "reasoning_content": THOUGHT}]
        deltas += [{"content": piece} for piece in _pieces(text)]
        deltas += [{"refusal": piece} for piece in _pieces(says.refusal)]
        for n, call in enumerate(calls):
            function = call["function"]
            parts = [call | {"function": function | {"arguments": ""}}]
            parts += [{"function": {"arguments": p}} for p in _pieces(function["arguments"])]
            deltas += [{"tool_calls": [part | {"index": n}]} for part in parts]
        early += [chunk(index, delta) for delta in deltas]
        late.append(chunk(index, {}, ending))
    if body.get("stream_options"):
        late.append(heading | {"choices": [], "usage": usage})
    return early, [*late, "[DONE]"]


def _response(says, body, stored):
    id = f"resp_{len(stored)}"
    thought = [{"type": "summary_text", "text": THOUGHT}]
    output = [{"type": "reasoning", "id": f"rs_{id}", "summary": thought}]
    if text := says.texts[0]:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        output.append({"type": "message", "id": f"m_{id}", "role": "assistant", "content": content})
    for n, (tool, arguments) in enumerate(says.calls):
        call = {"call_id": f"call_{n}", "name": tool, "arguments": json.dumps(arguments)}
        output.append({"type": "function_call", "id": f"fc_{id}_{n}", **call})
    response = {"id": id, "object": "response", "status": "completed", "output": output}
    response |= {"model": body["model"], "created_at": 1, "output_text": text}
    response |= {"previous_response_id": body.get("previous_response_id")}
    given = body["input"]
    items = [{"role": "user", "content": given}] if isinstance(given, str) else given
    stored[id] = response, [{"id": f"in_{id}_{n}", **item} for n, item in enumerate(items)]
    if not body.get("stream"):
        return response
    early = [{"type": "response.created", "response": response | {"output": []}}]
    early += [{"type": "response.output_text.delta", "delta": piece} for piece in _pieces(text)]
    return early, [{"type": "response.completed", "response": response}]


def _message(says, body):
    blocks = [{"type": "thinking", "thinking": THOUGHT, "signature": "signed"}]
    blocks += [{"type": "text", "text": text} for text in says.texts if text]
    for n, (tool, arguments) in enumerate(says.calls):
        blocks.append({"type": "tool_use", "id": f"toolu_{n}", "name": tool, "input": arguments})
    ending = {"stop_reason": "tool_use" if says.calls else "end_turn", "stop_sequence": None}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": body["model"]}
    message["usage"] = {"input_tokens": 10, "output_tokens": 5}
    if not body.get("stream"):
        return message | ending | {"content": blocks}
    early = [{"type": "message_start", "message": message | {"content": []}}, {"type": "ping"}]
    for index, block in enumerate(blocks):
        if block["type"] == "tool_use":
            start, text = block | {"input": {}}, json.dumps(block["input"])
            deltas = [{"type": "input_json_delta", "partial_json": p} for p in _pieces(text)]
        else:
            key = block["type"]
            start = {"type": key, key: ""}
            deltas = [{"type": f"{key}_delta", key: piece} for piece in _pieces(block[key])]
            deltas += [{"type": "signature_delta", "signature": "signed"}] * (key == "thinking")
        early.append({"type": "content_block_start", "index": index, "content_block": start})
        early += [{"type": "content_block_delta", "index": index, "delta": d} for d in deltas]
        early.append({"type": "content_block_stop", "index": index})
    ended = {"type": "message_delta", "delta": ending, "usage": {"output_tokens": 5}}
    return early, [ended, {"type": "message_stop"}]


def is_reading(body):
    return "You translate" in json.dumps(body)


def reading(body):
    """A scripted reading of RIGHT or WRONG, for tests of how the reader is reached."""
    answer = json.loads((body.get("messages") or body["input"])[-1]["content"])["answer"]
    said = {"full time": "employment == full_time", "11 months": "service == 11 months"}
    first, _, rest = answer.partition(". ")
    parts = [(first, "not eligible" if first.startswith("No") else "eligible")]
    parts += [(rest, "leave_weeks == 47 weeks")] * bool(rest)
    return json.dumps(
        {
            "premises": [{"quote": quote, "formula": formula} for quote, formula in said.items()],
            "doubts": [],
            "answer": [{"quote": q, "kind": "statement", "then": then} for q, then in parts],
        }
    )


def self_reading(*answers):
    """A chatbot that gives these answers in turn, and reads when it is asked to."""
    left = list(answers)
    return lambda body: reading(body) if is_reading(body) else left.pop(0) if left[1:] else left[0]


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        _, _, kind, *rest = url.path.split("/")
        if kind == "models":
            return self._whole(Raw(200, {"object": "list", "data": [{"id": "bot"}]}))
        if rest[0] not in self.server.stored:
            return self._whole(Raw(404, {"error": {"message": "No such response."}}))
        response, items = self.server.stored[rest[0]]
        after = parse_qs(url.query).get("after")
        start = [item["id"] for item in items].index(after[0]) + 1 if after else 0
        page = {"data": items[start : start + 2], "has_more": len(items) > start + 2}
        return self._whole(Raw(200, page if rest[1:] else response))

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.received.append(body)
        server.seen.append((self.path, self.headers))
        says = server.script.pop(0) if server.script[1:] else server.script[0]
        says = says(body) if callable(says) else says
        says = Says([says]) if isinstance(says, str) else says
        if isinstance(says, Raw):
            return self._whole(says)
        if "/messages" in self.path:
            reply = _message(says, body)
        else:
            reply = (
                _chat(says, body) if "messages" in body else _response(says, body, server.stored)
            )
        if isinstance(reply, dict):
            return self._whole(Raw(200, reply))
        self._start(200, {"content-type": "text/event-stream"})
        self._events(reply[0])
        if says.pause:
            says.pause.wait(20)
        return self._events([] if says.cut else reply[1])

    def _whole(self, raw):
        data = raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
        self._start(raw.status, {"content-type": "application/json", **raw.headers})
        self.wfile.write(data)

    def _start(self, status, headers):
        self.send_response(status)
        for name, value in {"x-request-id": "req_1", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _events(self, events):
        with suppress(ConnectionError):
            for event in events:
                text = event if isinstance(event, str) else json.dumps(event)
                if "/messages" in self.path:
                    self.wfile.write(f"event: {event['type']}\n".encode())
                self.wfile.write(f"data: {text}\n\n".encode())

    def log_message(self, *args):
        pass


class Chatbot(ThreadingHTTPServer):
    request_queue_size = 128

    def will(self, *script):
        """Reply with each of these in turn, and then keep to the last."""
        self.script, self.received, self.seen, self.stored = list(script), [], [], {}

    @property
    def note(self):
        """The findings in the latest request for a rewrite."""
        body = self.received[-1]
        text = (body.get("messages") or body["input"])[-1]["content"]
        return json.loads(text[text.index("\n{") :])


@contextmanager
def running():
    with Chatbot(("127.0.0.1", 0), _Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        server.will(RIGHT)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
