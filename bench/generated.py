"""Serves a web that a function makes up as it is asked, from a process of its own."""

import asyncio
import multiprocessing
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import uvloop


class Answer(NamedTuple):
    body: bytes
    content_type: str = "text/html; charset=utf-8"
    status: int = 200


NOT_FOUND = Answer(b"", status=404)

Web = Callable[[str, str], Answer]
"""From a host, with its port, and a path."""


class _Connection(asyncio.Protocol):
    def __init__(self, web: Web) -> None:
        self._web = web
        self._received = b""

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        *requests, self._received = (self._received + data).split(b"\r\n\r\n")
        for request in map(bytes.decode, requests):
            answer = self._web(request.partition("Host: ")[2].partition("\r")[0], request.split(" ", 2)[1])
            head = f"HTTP/1.1 {answer.status} -\r\nContent-Type: {answer.content_type}\r\n"
            self._transport.write(f"{head}Content-Length: {len(answer.body)}\r\n\r\n".encode() + answer.body)


@contextmanager
def serve(web: Web, address: str = "127.0.0.1") -> Iterator[int]:
    """Gives the port."""

    async def run() -> None:
        server = await asyncio.get_running_loop().create_server(lambda: _Connection(web), sock=listener, backlog=4096)
        await server.serve_forever()

    with socket.create_server((address, 0), backlog=4096) as listener:
        process = multiprocessing.get_context("fork").Process(target=lambda: uvloop.run(run()))
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.kill()
            process.join()


LOCAL_NAMES = ["--resolve", "*.test=127.0.0.1", "--allow-network", "127.0.0.1"]
