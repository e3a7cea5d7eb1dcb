"""A server of the benchmark's own, in its own process on a free port of 127.0.0.1, and its client."""

import json
import socket
import subprocess
import time
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import psutil
from clock import PYTHON, Cost

from cellcite.addin.server.options import Options

_NO_RATE_LIMIT = 1_000_000


class Server:
    def __init__(self, process: psutil.Process, port: int, token: str) -> None:
        self.process = process
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.headers = {"Authorization": f"Bearer {token}"}

    def send(self, route: str, body: bytes, **headers: str) -> tuple[int, bytes]:
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=600)) as connection:
            connection.request("POST", f"/api/{route}", body, self.headers | headers)
            reply = connection.getresponse()
            return reply.status, reply.read()

    def post(self, route: str, **fields: Any) -> Any:
        """The JSON of the reply, or the bytes of a file."""
        status, reply = self.send(route, json.dumps(fields).encode())
        if status != 200:
            raise RuntimeError(f"/api/{route} gave {status}: {reply[:300]!r}")
        return json.loads(reply) if reply.startswith(b"{") else reply

    def timed(self, work: Callable[[], Any]) -> Cost:
        """The processor time is the server's, which the system counts in steps of 10 ms."""
        wall, cpu = time.perf_counter(), sum(self.process.cpu_times()[:2])
        work()
        return Cost(time.perf_counter() - wall, sum(self.process.cpu_times()[:2]) - cpu)

    @property
    def megabytes(self) -> float:
        return self.process.memory_info().rss / 2**20


def upload(path: Path) -> dict[str, str]:
    return {"name": path.name, "data": b64encode(path.read_bytes()).decode()}


@contextmanager
def serving(**limits: int) -> Iterator[Server]:
    """`limits` are fields of the server's `Options`. The rate limit is raised unless they set it."""
    with subprocess.Popen([*PYTHON, __file__], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        try:
            child.stdin.write(json.dumps({"requests_a_second": _NO_RATE_LIMIT} | limits).encode())
            child.stdin.close()
            server = Server(psutil.Process(child.pid), *json.loads(child.stdout.readline()))
            warming = {"name": "Sales", "rows": {"1": ["Region", "Q1"], "2": ["North", 1], "3": ["South", 2]}}
            server.post("ask", sheets=[warming], question="South in Q1?")
            yield server
        finally:
            child.terminate()


def _serve(options: Options) -> None:
    from cellcite.addin.cli.main import tune_process
    from cellcite.addin.server.asgi import serve

    tune_process()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        print(json.dumps([listener.getsockname()[1], options.token]), flush=True)
        serve(options, listener, None, 1)


if __name__ == "__main__":
    _serve(Options(**json.loads(input())))
