"""The socket in a data folder, through which commands and submissions reach the crawl that is writing to it.

A caller sends one frame of messages. The answer comes once they are stored, with the submissions' first receipts.
"""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from anchorline.contracts.shapes import Message
from anchorline.errors import AnchorlineError, Unavailable
from anchorline.runtime.folder import Folder
from anchorline.runtime.frames import LENGTH_BYTES, frame, unpack

ANSWER_SECONDS = 120.0


@asynccontextmanager
async def listening(folder: Folder, handle: Callable[[list[Message]], Awaitable[list[Message]]]) -> AsyncIterator[None]:
    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(asyncio.IncompleteReadError, ConnectionError):
            messages = unpack(await reader.readexactly(int.from_bytes(await reader.readexactly(LENGTH_BYTES))))
            writer.writelines(frame(await handle(messages)))
            await writer.drain()

    folder.socket.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        with _short_path(folder) as path:
            listener.bind(path)
        folder.socket.chmod(0o600)  # Nobody can connect before it listens.
        with closing(await asyncio.start_unix_server(serve, sock=listener)):
            try:
                yield
            finally:
                folder.socket.unlink(missing_ok=True)


def send(folder: Folder, messages: list[Message]) -> list[Message]:
    """Raises Unavailable where nothing listens, and so nothing was sent."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(ANSWER_SECONDS)
        try:
            with _short_path(folder) as path:
                connection.connect(path)
        except (FileNotFoundError, ConnectionRefusedError):
            raise Unavailable(f"the crawl in {folder.path} is starting or stopping; try again") from None
        with suppress(ConnectionError, TimeoutError), connection.makefile("rb") as answer:
            connection.sendall(b"".join(frame(messages)))
            if size := int.from_bytes(answer.read(LENGTH_BYTES)):
                return unpack(answer.read(size))
    raise AnchorlineError(f"the crawl in {folder.path} did not answer; it is safe to try again")


@contextmanager
def _short_path(folder: Folder) -> Iterator[str]:
    """A socket's path may have only about a hundred bytes."""
    with TemporaryDirectory() as scratch:
        (link := Path(scratch, "data")).symlink_to(folder.path.absolute())
        yield str(link / folder.socket.name)
