"""URLs in the order of a score, under a capacity that spans the crawl.

Each partition works out from the census who is over the capacity, lowest first and then by partition, and gives up its
own. All come to the same answer, and one that has already acted changes nobody else's.
"""

from math import log2

from anchorline.contracts.shapes import Seat
from anchorline.contracts.store import Cell, Queue
from anchorline.scheduler.census import Census

LEVELS_PER_DOUBLING = 8
ABSENT, LOWEST, SAFE = 0, 1, 0xFFFF
"""A URL on the top level is never given up."""

_LEVEL_BYTES = 2


def level_of(score: float) -> int:
    return 0x8000 + round(LEVELS_PER_DOUBLING * log2(score)) if score else LOWEST


class Ladder:
    def __init__(self, seat: Seat, census: Census, name: bytes, size_prefix: bytes) -> None:
        self._partition = seat.partition
        self._census = census
        self._name = b"\xf0" + name  # No site's key starts so high.
        self._rungs = Queue(seat.store, name, bool)
        self._size = Cell(seat.store, size_prefix, int)

    def __len__(self) -> int:
        return self._size.value

    def move(self, key: bytes, old: int, new: int) -> None:
        if old == new:
            return
        for level, step in ((old, -1), (new, 1)):
            if level != ABSENT:
                rung = level.to_bytes(_LEVEL_BYTES)
                if step > 0:
                    self._rungs.put(rung + key, True)
                else:
                    self._rungs.delete(rung + key)
                self._census.count(self._name, rung, step, shared=True)
                self._size.value += step
        self._size.save()

    def admits(self, level: int, capacity: int) -> bool:
        """Whether there is room, or a lower URL to make way."""
        if self._total() < capacity or level == SAFE:
            return True
        rung = level.to_bytes(_LEVEL_BYTES)
        lowest = [key[:_LEVEL_BYTES] for key, _ in self._rungs.front(1)]
        return any(other < rung for others in (lowest, *self._census.others(self._name)) for other in others)

    def surplus(self, capacity: int, limit: int) -> list[bytes]:
        excess, own_excess = self._total() - capacity, 0
        if excess <= 0:
            return []
        histograms = list(self._census.others(self._name))
        histograms[self._partition] = self._census.own(self._name)
        rungs = ((rung, at, count) for at, histogram in enumerate(histograms) for rung, count in histogram.items())
        for rung, partition, count in sorted(rungs):
            if excess <= 0 or int.from_bytes(rung) == SAFE:
                break
            own_excess += min(count, excess) if partition == self._partition else 0
            excess -= count
        return [key[_LEVEL_BYTES:] for key, _ in self._rungs.front(min(own_excess, limit))] if own_excess else []

    def _total(self) -> int:
        return len(self) + sum(sum(histogram.values()) for histogram in self._census.others(self._name))
