"""A data folder, open for writing."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from time import time

import uvloop

from anchorline.contracts.shapes import Message, Outbox
from anchorline.contracts.submissions import Arrival, Receipt, Submission
from anchorline.contracts.topics import RECEIPTS
from anchorline.pipeline import FILTER, INTAKE
from anchorline.runtime.embedded.cascade import Cascade
from anchorline.runtime.embedded.engine import Engine
from anchorline.runtime.embedded.shards import FolderShards
from anchorline.runtime.folder import Folder
from anchorline.runtime.pool import Worker, default_workers
from anchorline.runtime.rocks import Database

WATCH_SECONDS = 0.25


class FolderWriter:
    def __init__(self, folder: Folder, database: Database, partitions: int, workers: int | None, resumed: bool) -> None:
        self.shards = FolderShards(folder, database, partitions)
        self._cascade = Cascade(database, folder.indexes, partitions)
        self._workers = workers or default_workers()
        self._resumed = resumed
        self._cascade.catch_up(time())  # Commands that a killed crawl had stored must show in reads.

    def submit(self, submissions: list[Submission]) -> list[Receipt]:
        """The next crawl fetches those that are accepted."""
        intake, outbox = INTAKE.start(), Outbox(self.shards.partitions)
        for number, submission in enumerate(submissions):
            intake.apply(Arrival(0, number, b"", b"", time(), submission), outbox)
        sent = outbox.take()
        self._cascade.submit(sent)
        return [message.record for message in sent + self._cascade.catch_up(time()) if message.topic is RECEIPTS]

    def crawl(self, commands: list[Message], watch: Callable[[bool], None]) -> None:
        """Work until drained. `watch` is called on this thread, with whether the crawl is stopping.

        After a KeyboardInterrupt it ranks and indexes what was fetched, unless another comes, and then raises it.
        """
        watch(False)
        self._cascade.submit(commands)
        partitions = self.shards.partitions
        workers = [Worker(FILTER.start, partitions) for _ in range(self._workers)]
        engine = Engine(self._cascade, workers, partitions, self._resumed)
        # A thread of its own keeps the loop apart from the caller's signals, callbacks and event loop.
        with ThreadPoolExecutor(1, "anchorline") as thread:
            running = thread.submit(uvloop.run, engine.run())
            try:
                try:
                    while not wait([running], WATCH_SECONDS).done:
                        watch(False)
                except KeyboardInterrupt:
                    engine.stop()
                    while not running.done():
                        watch(True)
                        wait([running], WATCH_SECONDS)
                    _raise_first(running.exception())
                    watch(True)
                    raise
            finally:
                engine.abort()
        _raise_first(running.exception())
        watch(False)


@contextmanager
def write_folder(folder: Folder, partitions: int | None, workers: int | None) -> Iterator[FolderWriter]:
    with folder.writing(partitions) as label:
        resumed = folder.state.exists()
        with closing(Database(folder.state)) as database:
            yield FolderWriter(folder, database, label.partitions, workers, resumed)


def _raise_first(error: BaseException | None) -> None:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if error:
        raise error
