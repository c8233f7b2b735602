"""The event loop of an embedded crawl: fetcher, filter, stages and index, until the work drains."""

import asyncio
from contextlib import suppress
from math import inf
from threading import Event
from time import monotonic, time

from anchorline.contracts.shapes import Fetcher, Message
from anchorline.pipeline import FETCHER
from anchorline.runtime.embedded.cascade import Cascade
from anchorline.runtime.embedded.filtering import Filtering
from anchorline.runtime.pool import Worker

MAX_SLEEP_SECONDS = 0.1
"""How soon the loop sees that it is asked to stop."""

GATHER_PER_SECOND_OF_WORK = 1.0
MAX_GATHER_SECONDS = 0.05
"""After a step, results gather for a moment: a larger batch costs less for each page."""


class Engine:
    def __init__(self, cascade: Cascade, workers: list[Worker], partitions: int, resumed: bool) -> None:
        self._cascade = cascade
        self._workers = workers
        self._partitions = partitions
        self._resumed = resumed
        self._results: list[Message] = []
        self._woken = asyncio.Event()
        self._indexing: asyncio.Task[None] | None = None
        self._stopping = Event()
        self._aborting = Event()

    def stop(self) -> None:
        """Fetch no more, but rank and index what is there. Safe to call from any thread, as is `abort`."""
        self._stopping.set()

    def abort(self) -> None:
        """End as soon as possible. The next crawl picks up the rest."""
        self._aborting.set()
        for projector in self._cascade.projectors:
            projector.abandon.set()

    async def run(self) -> None:
        filtering = Filtering(self._workers, self._receive)
        fetcher = FETCHER.start(filtering.put, self._partitions)
        for partition in range(self._partitions if self._resumed else 0):
            fetcher.adopt(partition)
        try:
            async with asyncio.TaskGroup() as tasks:
                fetching, filters = tasks.create_task(fetcher.run()), tasks.create_task(filtering.run())
                await asyncio.sleep(0)  # A task that has not begun cannot clean up.
                await self._work(tasks, fetcher, fetching, filtering)
                fetching.cancel()
                filters.cancel()
        finally:
            self.abort()
            for worker in self._workers:
                worker.stop()

    async def _work(
        self, tasks: asyncio.TaskGroup, fetcher: Fetcher, fetching: asyncio.Task[None], filtering: Filtering
    ) -> None:
        cascade = self._cascade
        while not self._aborting.is_set():
            if self._stopping.is_set() and not fetching.cancelling():
                fetching.cancel()
                cascade.stop_fetching()
            started = monotonic()
            self._woken.clear()
            results, self._results = self._results, []
            if results or cascade.next_due() <= time():
                for request in cascade.step(results, time()):
                    fetcher.accept(request.record, request.partition)
            drained = not filtering.unanswered and cascade.drained(time())
            if not self._index(tasks, drained) and drained:
                return
            if results and filtering.unanswered:
                await asyncio.sleep(min(MAX_GATHER_SECONDS, GATHER_PER_SECOND_OF_WORK * (monotonic() - started)))
            with suppress(TimeoutError):
                async with asyncio.timeout(min(MAX_SLEEP_SECONDS, cascade.next_due() - time())):
                    await self._woken.wait()
            await asyncio.sleep(0)

    def _receive(self, results: list[Message]) -> None:
        self._results += results
        self._woken.set()

    def _index(self, tasks: asyncio.TaskGroup, everything: bool) -> bool:
        """Start a pass if one is due, and say whether one is running."""
        if self._indexing is None or self._indexing.done():
            projector = min(self._cascade.projectors, key=lambda projector: projector.due)
            if projector.due >= (inf if everything else monotonic()):
                return False
            self._indexing = tasks.create_task(asyncio.to_thread(projector.begin_pass(everything)))
            self._indexing.add_done_callback(lambda _: self._woken.set())
        return True
