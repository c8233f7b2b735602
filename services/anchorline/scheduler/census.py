"""Histograms of a partition's URLs. Budgets and capacities span the crawl, so partitions send each other theirs."""

from math import inf

from anchorline.contracts.commands import Count
from anchorline.contracts.shapes import Seat
from anchorline.contracts.store import Queue, Table
from anchorline.contracts.topics import CENSUS

CACHED_BINS = 20_000
MIN_SECONDS = 2.0
SECONDS_PER_MESSAGE = 0.1

Histogram = dict[bytes, int]


class Census:
    """No histogram's name is the start of another's."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._bins = Table(seat.store, b"c", int, CACHED_BINS)
        self._theirs = Table(seat.store, b"C", Count)
        self._unsent = Queue(seat.store, b"D", bool)
        self._sent_at = 0.0
        self._others: dict[bytes, list[Histogram]] = {}

    def count(self, name: bytes, bin: bytes, step: int, shared: bool) -> None:
        if total := (self._bins.get(name + bin) or 0) + step:
            self._bins.put(name + bin, total)
        else:
            self._bins.delete(name + bin)
        if shared and self._seat.outbox.partitions > 1:
            self._unsent.put(name, True)

    def own(self, name: bytes) -> Histogram:
        return {key[len(name) :]: count for key, count in self._bins.scan(name)}

    def others(self, name: bytes) -> list[Histogram]:
        """By partition. This one's is empty."""
        if name not in self._others:
            counts = (self._theirs.get(name + number.to_bytes(2)) for number in range(self._seat.outbox.partitions))
            self._others[name] = [dict(zip(it.bins, it.counts, strict=True)) if it else {} for it in counts]
        return self._others[name]

    def receive(self, count: Count) -> None:
        self._theirs.put(count.name + count.partition.to_bytes(2), count)
        self._others.pop(count.name, None)

    def next_due(self) -> float:
        pause = max(MIN_SECONDS, SECONDS_PER_MESSAGE * self._seat.outbox.partitions**2)
        return self._sent_at + pause if self._unsent.front(1) else inf

    def hurry(self) -> bool:
        self._sent_at = 0.0
        return self.next_due() < inf

    def send(self, now: float) -> None:
        seat = self._seat
        for name, _ in list(self._unsent.rest()) if self.next_due() <= now else ():
            self._unsent.delete(name)
            self._sent_at = now
            own = self.own(name)
            for partition in range(seat.outbox.partitions):
                if partition != seat.partition:
                    seat.outbox.send(CENSUS, partition, Count(seat.partition, name, list(own), list(own.values())))
