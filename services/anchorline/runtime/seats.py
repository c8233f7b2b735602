"""One partition of one stage, with its rows and its projection. Both runtimes host stages through this."""

from pathlib import Path

from anchorline.contracts.shapes import Outbox, Seat, Shard
from anchorline.contracts.store import Change, Store
from anchorline.pipeline import StageService
from anchorline.runtime.projector import Projector
from anchorline.runtime.rocks import Database, Namespace

Writes = list[tuple[Namespace, list[Change]]]


def shard_of(database: Database, indexes: Path, service: StageService, partition: int) -> Shard:
    return Shard(_rows(database, service, partition), indexes / f"{service.name}-{partition}")


class StoredPartition:
    def __init__(self, database: Database, indexes: Path, service: StageService, partition: int) -> None:
        self.service = service
        self.partition = partition
        self.rows = _rows(database, service, partition)
        self.shard = shard_of(database, indexes, service, partition)
        self.projector = None
        if service.projection:
            marks = database.namespace(b"!" + self.rows.prefix)
            self.projector = Projector(database, marks, self.shard, service.projection)

    def writes(self, changes: list[Change]) -> Writes:
        """All that must reach the database, in one batch, for these changes to the stage's rows."""
        if self.projector and changes:
            return [(self.rows, changes), (self.projector.marks, self.projector.mark(changes))]
        return [(self.rows, changes)]


class SeatedStage:
    def __init__(self, stored: StoredPartition, partitions: int, alone: bool) -> None:
        self.stored = stored
        self.store = Store(stored.rows)
        self.outbox = Outbox(partitions)
        self.stage = stored.service.start(Seat(self.store, self.outbox, stored.partition, alone))


def _rows(database: Database, service: StageService, partition: int) -> Namespace:
    return database.namespace(service.code + partition.to_bytes(2))
