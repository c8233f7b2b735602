"""The job that starts each epoch: it asks for new ranks, and plans every URL again, a slice at a time."""

from anchorline.contracts.store import Cell, Row, Store, after
from anchorline.scheduler.admission import Admission
from anchorline.scheduler.parts import Parts
from anchorline.scheduler.policy.turns import epoch_at
from anchorline.scheduler.urls import State

URLS_PER_TICK = 500


class Epoch(Row):
    ends_at: float = 0.0
    cursor: bytes | None = None


class Epochs:
    def __init__(self, store: Store, parts: Parts, admission: Admission) -> None:
        self._parts = parts
        self._admission = admission
        self._cell = Cell(store, b"E", Epoch)

    def next_due(self) -> float:
        epoch = self._cell.value
        return 0.0 if epoch.cursor is not None or self._parts.frontier.tally.unplanned else epoch.ends_at

    def tick(self, now: float) -> None:
        parts, epoch, policy = self._parts, self._cell.value, self._parts.seeds.policy
        if self.next_due() > now:
            return
        if epoch.cursor is None or parts.frontier.tally.unplanned:
            if 0 < epoch.ends_at <= now:
                parts.notices.order_ranks(policy)
            epoch.ends_at, epoch.cursor = (epoch_at(now, policy) + 1) * policy.epoch, b""
            parts.frontier.tally.unplanned = False
        rows = parts.frontier.urls.take(URLS_PER_TICK, start=epoch.cursor)
        for key, row in rows:
            if row.state is State.DONE and not (row.listed and row.slot):
                parts.plans.update(key, row, now)
            elif row.state is State.DROPPED:
                self._admission.place(key, row, now)
        epoch.cursor = after(rows[-1][0]) if len(rows) == URLS_PER_TICK else None
        self._cell.save()
