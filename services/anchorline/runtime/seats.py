"""One partition of one stage, with its rows and its projection. Both runtimes host stages through this."""

from pathlib import Path

from anchorline.contracts.shapes import Duty, Outbox, Seat, Shard
from anchorline.contracts.store import Change, Store
from anchorline.pipeline import StageService
from anchorline.runtime.projector import Projector
from anchorline.runtime.rocks import Database, Namespace

Writes = list[tuple[Namespace, list[Change]]]


def shard_of(database: Database, indexes: Path, service: StageService, partition: int) -> Shard:
    return Shard(namespaces_of(database, service, partition)[0], index_folder(indexes, service, partition))


def namespaces_of(database: Database, service: StageService, partition: int) -> tuple[Namespace, Namespace]:
    """A partition's rows, and its projection's dirty marks."""
    prefix = service.code + partition.to_bytes(2)
    return database.namespace(prefix), database.namespace(b"!" + prefix)


def index_folder(indexes: Path, service: StageService, partition: int) -> Path:
    return indexes / f"{service.name}-{partition}"


class StoredPartition:
    def __init__(self, database: Database, indexes: Path, service: StageService, partition: int) -> None:
        self.service = service
        self.partition = partition
        self.rows, marks = namespaces_of(database, service, partition)
        self.shard = shard_of(database, indexes, service, partition)
        self.projector = None
        if service.projection:
            self.projector = Projector(database, marks, self.shard, service.projection)

    def writes(self, changes: list[Change]) -> Writes:
        """All that must reach the database, in one batch, for these changes to the stage's rows."""
        if self.projector and changes:
            return [(self.rows, changes), (self.projector.marks, self.projector.mark(changes))]
        return [(self.rows, changes)]


class SeatedStage:
    def __init__(self, stored: StoredPartition, partitions: int, alone: bool, duty: Duty = Duty.KEEP_FRESH) -> None:
        self.stored = stored
        self.store = Store(stored.rows)
        self.outbox = Outbox(partitions)
        self.stage = stored.service.start(Seat(self.store, self.outbox, stored.partition, alone, duty))

    def hear_projection(self, now: float) -> bool:
        """Tell the stage what its projection has come to show. Says whether there was anything to tell."""
        if news := self.stored.projector and self.stored.projector.news():
            self.stage.process(news, now)
        return bool(news)
