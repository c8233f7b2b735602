"""The last pages that a crawl with a topic has read, in order."""

from anchorline.contracts.store import Cell, Row, Store, Table

KEPT_STEPS = 10_000


class Step(Row):
    url: str
    relevance: float


class Trail:
    def __init__(self, store: Store) -> None:
        self._steps = Table(store, b"J", Step)
        self._count = Cell(store, b"9", int)

    def add(self, step: Step) -> None:
        self._count.value += 1
        self._count.save()
        self._steps.put((self._count.value % KEPT_STEPS).to_bytes(4), step)

    def since(self, count: int) -> tuple[int, list[Step]]:
        """How many there have been, and those after the first `count`."""
        numbers = range(max(count, self._count.value - KEPT_STEPS) + 1, self._count.value + 1)
        return self._count.value, [step for at in numbers if (step := self._steps.get((at % KEPT_STEPS).to_bytes(4)))]
