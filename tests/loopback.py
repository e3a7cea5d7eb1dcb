"""A scripted OpenAI-compatible server on 127.0.0.1, so that tests go through the real LiteLLM.

    with Loopback("first reply", Failure(429, retry_after=0), "second reply") as server:
        cellcite.open(path, **server.settings, reasoner="planner").ask("...")
    server.prompts  # what was sent

The steps are used in order and the last one repeats. A step may be a function of the prompt.
"""

import json
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Lock, Thread


@dataclass(frozen=True)
class Failure:
    """An HTTP error."""

    status: int
    message: str = "It went wrong."
    retry_after: object = None


@dataclass(frozen=True)
class Cut:
    """A reply that ran out of room."""

    text: str


@dataclass(frozen=True)
class Hang:
    """No reply for as long as the server runs."""


class Loopback:
    """A step is a reply's text, a dict or list to send as JSON text, raw bytes, or one of the above."""

    def __init__(self, *steps, model="openai/scripted"):
        self.steps = list(steps)
        self.prompts = []  # each request's messages as one text
        self.requests = []  # each request's JSON
        self.keys = []  # each request's Authorization header
        self._lock, self._closing = Lock(), Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        self.api_base = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.settings = {"model": model, "api_base": self.api_base}
        self.flags = ["--model", model, "--api-base", self.api_base]

    def __enter__(self):
        Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def _next(self, request, key):
        prompt = "\n".join(message["content"] for message in request["messages"])
        with self._lock:
            self.prompts.append(prompt)
            self.requests.append(request)
            self.keys.append(key)
            step = self.steps.pop(0) if len(self.steps) > 1 else self.steps[0]
        return prompt, step(prompt) if callable(step) else step


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        script = self.server.script
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt, step = script._next(request, self.headers["Authorization"])
        match step:
            case Hang():
                script._closing.wait()
            case Failure(status, message, retry_after):
                self._send(status, json.dumps({"error": {"message": message}}).encode(), retry_after)
            case bytes():
                self._send(200, step)
            case Cut(text):
                self._send(200, _completion(request, prompt, text, "length"))
            case _:
                text = step if isinstance(step, str) else json.dumps(step)
                self._send(200, _completion(request, prompt, text, "stop"))

    def _send(self, status, body, retry_after=None):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if retry_after is not None:
            self.send_header("Retry-After", str(retry_after))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def _completion(request, prompt, text, finish_reason):
    asked, said = len(prompt.encode()) // 4, len(text.encode()) // 4
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", "content": text}}
    usage = {"prompt_tokens": asked, "completion_tokens": said, "total_tokens": asked + said}
    head = {"id": "1", "object": "chat.completion", "created": 0, "model": request["model"]}
    return json.dumps(head | {"choices": [choice], "usage": usage}).encode()
