"""Queues that are ordered by time, and one of them for small jobs."""

from enum import IntEnum
from itertools import takewhile
from math import inf
from typing import Any, TypeVar

from anchorline.contracts.keys import TIME_BYTES, key_time, time_key
from anchorline.contracts.store import Queue, Store

V = TypeVar("V")


def first_due(queue: Queue[Any], group: bytes = b"") -> float:
    return next((key_time(key[len(group) :]) for key, _ in queue.front(1, group)), inf)


def due_in(queue: Queue[V], now: float, limit: int, group: bytes = b"") -> list[tuple[bytes, V]]:
    if first_due(queue, group) > now:
        return []
    last, rows = group + time_key(now), queue.rest(group)
    return [row for _, row in zip(range(limit), takewhile(lambda row: row[0][: len(last)] <= last, rows), strict=False)]


class Job(IntEnum):
    SERVE_POOL = 1
    RENEW_HUB = 2
    RELEASE_OFFERS = 3
    CHECK_KEY = 4
    CHASE_RECEIPTS = 5


class Timers:
    """A timer is never cancelled, so its job first sees whether it is still needed."""

    def __init__(self, store: Store) -> None:
        self._queue = Queue(store, b"T", Job)

    def set(self, at: float, job: Job, subject: bytes) -> None:
        self._queue.put(time_key(at) + job.to_bytes() + subject, job)

    def next_due(self) -> float:
        return first_due(self._queue)

    def take(self, now: float, limit: int) -> list[tuple[Job, bytes]]:
        due = due_in(self._queue, now, limit)
        for key, _ in due:
            self._queue.delete(key)
        return [(job, key[TIME_BYTES + 1 :]) for key, job in due]
