"""A scripted OpenAI-compatible endpoint on the loopback interface."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(text, finish_reason="stop", **message):
    return {
        "choices": [{"finish_reason": finish_reason, "message": {"content": text, **message}}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 3},
    }


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


@contextmanager
def serving(respond):
    """`respond(body)` gives a JSON body, or (status, headers, JSON body or chunks of bytes)."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["content-length"])))
            server.received.append(body)
            server.heads.append((self.path, self.headers))
            answer = respond(body)
            status, headers, content = answer if isinstance(answer, tuple) else (200, {}, answer)
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in {"content-type": "application/json", **headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                for chunk in (
                    [json.dumps(content).encode()] if isinstance(content, dict) else content
                ):
                    self.wfile.write(chunk)

        def log_message(self, *args):
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        server.received, server.heads = [], []
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
