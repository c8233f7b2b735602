"""Reads from a data folder, whether or not a crawl is writing to it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Concatenate

from anchorline.contracts.shapes import Shard
from anchorline.errors import AnchorlineError
from anchorline.pipeline import owner_of
from anchorline.runtime.folder import Folder
from anchorline.runtime.rocks import Database
from anchorline.runtime.seats import shard_of
from anchorline.runtime.shards import P, T


class FolderShards:
    def __init__(self, folder: Folder, database: Database, partitions: int) -> None:
        self._folder = folder
        self._database = database
        self.partitions = partitions

    def ask(self, read: Callable[Concatenate[Shard, P], T], partition: int, /, *args: P.args, **kwargs: P.kwargs) -> T:
        service = owner_of(read)
        shard = shard_of(self._database, self._folder.indexes, service, partition)
        if service.projection and not shard.folder.exists():
            raise AnchorlineError(
                f"{shard.folder} is missing; `anchorline reindex` builds it again from the stored pages"
            )
        return read(shard, *args, **kwargs)

    def crawling(self) -> bool:
        return self._folder.in_use()


@contextmanager
def read_folder(folder: Folder) -> Iterator[FolderShards]:
    """The rows as they stand now."""
    label = folder.require()
    database = Database(folder.state, read_only=True)
    try:
        yield FolderShards(folder, database, label.partitions)
    finally:
        database.close()
