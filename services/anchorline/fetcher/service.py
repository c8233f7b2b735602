"""The fetcher's queues: one for each host, worked by as many tasks as the host allows connections."""

import asyncio
from collections import deque
from dataclasses import dataclass, field
from math import inf
from time import monotonic

from anchorline.contracts.records import FetchRequest
from anchorline.contracts.shapes import Emit, Message
from anchorline.contracts.topics import PAGES
from anchorline.fetcher.client import Client
from anchorline.fetcher.errand import Errand
from anchorline.fetcher.gates import Gates
from anchorline.fetcher.robots import Robots
from anchorline.fetcher.visit import Visit
from anchorline.urls.fingerprints import SITE_BYTES, fingerprint, partition_of


@dataclass(slots=True)
class Receipt:
    unanswered: int
    done: asyncio.Future[None]


@dataclass(slots=True)
class HostQueue:
    partition: int
    errands: deque[tuple[Errand, Receipt]] = field(default_factory=deque)
    workers: set[asyncio.Task[None]] = field(default_factory=set)


class HostQueues:
    def __init__(self, emit: Emit, partitions: int) -> None:
        self._emit = emit
        self._partitions = partitions
        self._gates = Gates()
        self._client = Client(self._gates)
        self._robots = Robots(self._client, self._gates)
        self._queues: dict[str, HostQueue] = {}
        self._adopted_at: dict[int, float] = {}
        self._loop = asyncio.get_running_loop()
        self._broken: asyncio.Future[None] = self._loop.create_future()

    def accept(self, record: FetchRequest, partition: int) -> asyncio.Future[None]:
        queue = self._queues.setdefault(record.host, HostQueue(partition))
        receipt = Receipt(len(record.leases), self._loop.create_future())
        now, adopted_at = monotonic(), self._adopted_at.get(partition, -inf)
        queue.errands.extend((Errand(record, lease, now, adopted_at), receipt) for lease in record.leases)
        connections = max([record.policy.per_host, *(rule.per_host or 0 for rule in record.policy.sites)])
        for _ in range(min(len(queue.errands), connections - len(queue.workers))):
            queue.workers.add(self._loop.create_task(self._work(record.host, queue)))
        return receipt.done

    def adopt(self, partition: int) -> None:
        self._adopted_at[partition] = monotonic()

    def allow_until(self, deadline: float) -> None:
        self._gates.allow_until(deadline)

    def drop(self, partition: int) -> None:
        for host, queue in list(self._queues.items()):
            if queue.partition == partition:
                del self._queues[host]
                queue.errands.clear()
                for worker in queue.workers:
                    worker.cancel()

    async def run(self) -> None:
        try:
            await self._broken
        finally:
            workers = [worker for queue in self._queues.values() for worker in queue.workers]
            for partition in {queue.partition for queue in self._queues.values()}:
                self.drop(partition)
            await asyncio.gather(*workers, return_exceptions=True)
            await self._client.close()

    async def _work(self, host: str, queue: HostQueue) -> None:
        try:
            while queue.errands:
                errand, receipt = queue.errands.popleft()
                page = await Visit(errand, self._client, self._robots, self._gates).page()
                # By the page's own part of its fingerprint, so that one large site keeps every filter busy.
                partition = partition_of(fingerprint(errand.lease.url)[SITE_BYTES:], self._partitions)
                await self._emit(Message(PAGES, partition, page))
                receipt.unanswered -= 1
                if not receipt.unanswered:
                    receipt.done.set_result(None)
        except Exception as bug:
            if not self._broken.done():
                self._broken.set_exception(bug)
        finally:
            queue.workers.discard(asyncio.current_task())
            if not queue.workers and self._queues.get(host) is queue:
                del self._queues[host]
