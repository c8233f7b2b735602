"""Keeps a projection in step with a stage's committed rows.

A write to the rows marks its subject dirty in the same batch. Marks carry a generation. A pass starts a new generation,
updates the subjects of the older ones, and only then clears those, so a crash or a later write loses no update.
"""

import heapq
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from math import inf
from pathlib import Path
from threading import Event
from time import monotonic

from anchorline.contracts.shapes import Projection, Shard
from anchorline.contracts.store import Change, past
from anchorline.runtime.rocks import Database, Namespace

SOON, BULK = b"s", b"b"
WAIT_SECONDS = {SOON: 10.0, BULK: 60.0}
WAIT_PER_SECOND_OF_WORK = {SOON: 2, BULK: 10}
"""A page's anchors change with each new inlink, so bulk passes get a tenth of the time at most."""

REMEMBERED_MARKS = 100_000
_GENERATION_BYTES = 6
_KEYS_PER_BATCH = 10_000


class Abandoned(Exception):
    """A pass was stopped. Its marks remain."""


class Projector:
    def __init__(self, database: Database, marks: Namespace, shard: Shard, start: Callable[[Path], Projection]) -> None:
        self.marks = marks
        self._database = database
        self._shard = shard
        self._generations = {kind: list(self._stored_generations(kind)) for kind in WAIT_SECONDS}
        self._due = {kind: monotonic() if self._generations[kind] else inf for kind in WAIT_SECONDS}
        self._wait = dict(WAIT_SECONDS)
        self._remembered: dict[bytes, set[bytes]] = {kind: set() for kind in WAIT_SECONDS}
        for kind in WAIT_SECONDS:
            self._next_generation(kind)
        self.abandon = Event()
        building = shard.folder.with_suffix(".new")
        if not shard.folder.exists():
            building.mkdir(parents=True, exist_ok=True)
            self._projection = start(building)
            self._mark_everything()
            building.rename(shard.folder)
        self._projection = start(shard.folder)

    @property
    def due(self) -> float:
        """When the next pass should start, on the monotonic clock."""
        return min(self._due.values())

    @property
    def dirty(self) -> bool:
        return self.due < inf

    def mark(self, changes: list[Change]) -> list[Change]:
        marks: list[Change] = []
        touched = self._projection.touched([key for key, _ in changes])
        for kind, subjects in zip((SOON, BULK), touched, strict=True):
            remembered = self._remembered[kind]
            if fresh := subjects - remembered:
                if len(remembered) > REMEMBERED_MARKS:
                    remembered.clear()
                remembered |= fresh
                generation = self._generations[kind][-1]
                marks += [(generation + subject, b"") for subject in fresh]
                self._due[kind] = min(self._due[kind], monotonic() + self._wait[kind])
        return marks

    def begin_pass(self, everything: bool) -> Callable[[], None]:
        """Call this between commits. The result blocks, may run on another thread, and must end before the next."""
        kinds = (BULK, SOON) if everything or self._due[BULK] <= monotonic() else (SOON,)
        generations = [generation for kind in kinds for generation in self._generations[kind]]
        for kind in kinds:
            self._next_generation(kind)
            del self._generations[kind][:-1]
            self._remembered[kind].clear()
            self._due[kind] = inf

        def work() -> None:
            started = monotonic()
            self._projection.update(self._shard.backend, self._subjects(generations))
            for generation in generations:
                self._database.clear(self.marks, generation, past(generation))
            self._database.sync()
            kind = kinds[0]
            self._wait[kind] = max(WAIT_SECONDS[kind], WAIT_PER_SECOND_OF_WORK[kind] * (monotonic() - started))

        return work

    def _subjects(self, generations: list[bytes]) -> Iterator[bytes]:
        scans = [self.marks.scan(generation, past(generation)) for generation in generations]
        subjects = [(key[1 + _GENERATION_BYTES :] for key, _ in scan) for scan in scans]
        for subject, _ in groupby(heapq.merge(*subjects)):
            if self.abandon.is_set():
                raise Abandoned
            yield subject

    def _stored_generations(self, kind: bytes) -> Iterator[bytes]:
        start = kind
        while found := next(self.marks.scan(start, past(kind)), None):
            generation = found[0][: 1 + _GENERATION_BYTES]
            yield generation
            start = past(generation)

    def _next_generation(self, kind: bytes) -> None:
        generations = self._generations[kind]
        number = int.from_bytes(generations[-1][1:]) + 1 if generations else 0
        generations.append(kind + number.to_bytes(_GENERATION_BYTES))

    def _mark_everything(self) -> None:
        rows = self._shard.backend.scan(b"", past(b""))
        while keys := [(key, None) for key, _ in islice(rows, _KEYS_PER_BATCH)]:
            self._database.write([(self.marks, self.mark(list(keys)))])
