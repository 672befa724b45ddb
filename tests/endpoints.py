"""A fake OpenAI-compatible endpoint on loopback, which records its calls and misbehaves when told to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


def completion(content):
    text = content if isinstance(content, str) else json.dumps(content)
    return json.dumps({"choices": [{"message": {"content": text}}]}).encode()


def saying(verdict, quote=None, control="absent"):
    """A model that gives every idea this verdict, and by default quotes the whole response."""

    def reply(asked):
        verdicts = dict.fromkeys(asked["ideas"], verdict) | {str(len(asked["ideas"])): control}
        quoted = asked["response"] if quote is None else quote
        return completion({number: {"verdict": each, "quote": quoted} for number, each in verdicts.items()})

    return reply


class FakeEndpoint(ThreadingHTTPServer):
    """`reply` takes the user's message, and gives a body, or (status, headers, the body's pieces)."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.reply, self.calls, self.headers = saying("stated"), [], []
        self.closing = threading.Event()

    @property
    def responses(self):
        return [json.loads(call["messages"][-1]["content"]).get("response") for call in self.calls]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        call = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append(call | {"path": self.path})
        self.server.headers.append(dict(self.headers))
        reply = self.server.reply(json.loads(call["messages"][-1]["content"]))
        status, headers, pieces = (200, {}, [reply]) if isinstance(reply, bytes) else reply
        with suppress(OSError):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            for piece in pieces:
                self.wfile.write(piece)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def fake():
    with FakeEndpoint() as server:
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()
