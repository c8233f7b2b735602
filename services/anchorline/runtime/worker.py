"""A pool's child process: `worker MODULE:FUNCTION PARTITIONS CPU_SECONDS SOCKET`. It ends when its parent does."""

import gc
import logging
import resource
import signal
import socket
import sys
from contextlib import suppress
from pkgutil import resolve_name

from anchorline.contracts.shapes import Message, Outbox, Transform
from anchorline.runtime.frames import LENGTH_BYTES, frame, unpack

MAX_MEMORY_BYTES = 2 * 2**30

log = logging.getLogger("anchorline")


def serve(transform: Transform, partitions: int, cpu_seconds: float, parent: socket.socket) -> None:
    incoming = parent.makefile("rb")
    parent.sendall(b"".join(frame([])))
    while size := int.from_bytes(incoming.read(LENGTH_BYTES)):
        data = incoming.read(size)
        if len(data) < size:
            return
        sent: list[Message] = []
        for message in unpack(data):
            # SIGPROF kills the process, even inside a library's own loop.
            signal.setitimer(signal.ITIMER_PROF, cpu_seconds)
            outbox = Outbox(partitions)
            try:
                transform.apply(message.record, outbox)
            except Exception as error:
                log.warning("gave up on a record: %a", error)
                outbox = Outbox(partitions)
                transform.give_up(message.record, outbox)
            sent += outbox.take()
        signal.setitimer(signal.ITIMER_PROF, 0)
        parent.sendall(b"".join(frame(sent)))


def main(start: str, partitions: str, cpu_seconds: str, descriptor: str) -> None:
    transform = resolve_name(start)()
    with suppress(ValueError, OSError):  # A lower limit is in force, or the system has no such limit.
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    gc.freeze()
    gc.set_threshold(20_000)
    with suppress(ConnectionError):
        serve(transform, int(partitions), float(cpu_seconds), socket.socket(fileno=int(descriptor)))


if __name__ == "__main__":
    main(*sys.argv[1:])
