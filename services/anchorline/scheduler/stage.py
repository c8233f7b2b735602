"""The scheduler's stage. It only dispatches."""

from collections.abc import Sequence
from math import inf

from anchorline.contracts.records import Action, Claim, Command, Discoveries, Ranks, Visit
from anchorline.contracts.shapes import Seat
from anchorline.contracts.submissions import Receipt, Submitted
from anchorline.contracts.topics import ANY_PARTITION, RECEIPTS
from anchorline.scheduler.admission import Admission
from anchorline.scheduler.dispatch import Dispatch
from anchorline.scheduler.parts import HORIZON_SECONDS, Parts
from anchorline.scheduler.visits import Visits

RETRIES_PER_TICK = 2000


class Scheduler:
    def __init__(self, seat: Seat) -> None:
        self._outbox = seat.outbox
        self._parts = Parts(seat)
        self._admission = Admission(seat.store, self._parts)
        self._visits = Visits(self._parts, self._admission)
        self._dispatch = Dispatch(seat, self._parts)

    def process(self, records: Sequence[Visit | Discoveries | Ranks | Claim | Submitted | Command], now: float) -> None:
        for record in records:
            if isinstance(record, Visit):
                self._visits.record(record, now)
            elif isinstance(record, Discoveries):
                self._admission.discover(record, now)
            elif isinstance(record, Ranks):
                self._rerank(record, now)
            elif isinstance(record, Claim):
                self._parts.allowance.receive(record)
            elif isinstance(record, Submitted):
                refusal = self._admission.submit(record.url, now)
                self._outbox.send(
                    RECEIPTS, ANY_PARTITION, Receipt(record.id, record.key, record.url, not refusal, refusal, now)
                )
            else:
                self._obey(record, now)
        self._finish()

    def tick(self, now: float) -> None:
        self._dispatch.expire(now)
        self._parts.frontier.release_due(now, RETRIES_PER_TICK)
        self._admission.sweep(now)
        if self._admission.rules_in_force:
            self._dispatch.run(now)
        self._finish()

    def next_due(self) -> float:
        return min(self._next_work(), self._parts.leases.next_due())

    def busy(self, now: float) -> bool:
        return len(self._parts.leases) > 0 or self._next_work() < now + HORIZON_SECONDS

    def settle(self) -> bool:
        return False

    def _next_work(self) -> float:
        if self._admission.sweeping:
            return 0.0
        turn = self._dispatch.next_due() if self._admission.rules_in_force else inf
        return min(turn, self._parts.frontier.next_due())

    def _obey(self, command: Command, now: float) -> None:
        if command.action is Action.REFRESH:
            self._admission.refresh(now)
        elif command.action is Action.SEED:
            for url in command.urls:
                self._admission.seed(url, command.exempt, now)
        elif command.policy is not None:
            self._admission.set_policy(command.policy)

    def _rerank(self, ranks: Ranks, now: float) -> None:
        frontier = self._parts.frontier
        for key, rank in zip(ranks.keys, ranks.ranks, strict=True):
            row = frontier.row(key)
            row.rank = rank
            frontier.reorder(key, row, now)
            self._parts.notices.membership(row)

    def _finish(self) -> None:
        self._parts.frontier.save()
        self._parts.notices.send()
