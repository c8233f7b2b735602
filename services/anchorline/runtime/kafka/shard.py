"""One partition of a stage, from its assignment to its revocation."""

import logging
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from time import monotonic
from typing import Any

from msgspec import msgpack

from anchorline.contracts.store import Change
from anchorline.runtime.kafka.changelog import Copy
from anchorline.runtime.kafka.inputs import Input
from anchorline.runtime.kafka.member import Member
from anchorline.runtime.kafka.scanning import Scanner
from anchorline.runtime.seats import SeatedStage

OFFSETS_KEY = b"\0"
"""The input offsets are a row too, since a broker forgets the offsets of a group that has been empty for a week."""

TICK_SECONDS = 0.1

log = logging.getLogger("anchorline")


class OwnedShard:
    def __init__(self, member: Member, copy: Copy, committed: dict[str, int], starts: dict[str, int]) -> None:
        self._member = member
        self.copy = copy
        self.partition = copy.place[1]
        self.offsets = starts | committed
        self._forgotten = set(starts) - set(committed)
        self.seat: SeatedStage | None = None
        self.indexed = False
        """Whether the projection has caught up with what was restored."""
        self.hurried = False
        """Whether the projection is to be brought up to date at once."""

    def restore(self, scanner: Scanner) -> Generator[None, None, None]:
        started, replayed = monotonic(), 0
        with closing(self.copy.restore(scanner)) as slices:
            for count in slices:
                replayed += count
                yield
        stored = self.copy.stored
        for topic, offset in msgpack.decode(stored.rows.get(OFFSETS_KEY) or b"\x80").items():
            if topic in self._forgotten:
                self.offsets[topic] = max(self.offsets[topic], offset)
        self.indexed = stored.projector is None or not stored.projector.dirty
        self.hurried = not self.indexed
        self.seat = self._new_seat()
        log.info("partition %d: restored %d records in %.2f s", self.partition, replayed, monotonic() - started)

    def work(self, records: Sequence[tuple[Input, Any]], clock: Callable[[], float]) -> None:
        """Run the stage on its overlay. Nothing is committed."""
        assert self.seat
        stage = self.seat.stage
        self.seat.hear_projection(clock())
        if records:
            now = clock()
            try:
                stage.process([record for _, record in records], now)
            except Exception as bug:
                log.exception("a stage failed")
                raise self._member.inputs.fatal(self._culprit(records, now), f"{bug!r}") from bug
        deadline = monotonic() + TICK_SECONDS
        while stage.next_due() <= (now := clock()) and monotonic() < deadline:
            stage.tick(now)

    def changes(self, advanced: bool) -> list[Change]:
        assert self.seat
        return self.seat.store.changes() + ([(OFFSETS_KEY, msgpack.encode(self.offsets))] if advanced else [])

    def _new_seat(self) -> SeatedStage:
        return SeatedStage(self.copy.stored, self._member.partitions, alone=False)

    def _culprit(self, records: Sequence[tuple[Input, Any]], now: float) -> Input:
        """Replay the batch one record at a time, on a stage that is then thrown away."""
        stage = self._new_seat().stage
        for input, record in records:
            try:
                stage.process([record], now)
            except Exception:
                return input
        return records[0][0]
