"""Walks a table of every partition, a page of rows at a time."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from anchorline.contracts.shapes import Shard
from anchorline.contracts.store import after
from anchorline.runtime.shards import Shards

V = TypeVar("V")
Read = Callable[[Shard, bytes, int], list[tuple[bytes, V]]]


def pages_of(shards: Shards, read: Read[V], size: int) -> Iterator[tuple[int, list[tuple[bytes, V]]]]:
    """Each page, with its partition."""
    for partition in range(shards.partitions):
        cursor = b""
        while rows := shards.ask(read, partition, cursor, size):
            yield partition, rows
            cursor = after(rows[-1][0])


def rows_of(shards: Shards, read: Read[V], size: int) -> Iterator[V]:
    return (row for _, rows in pages_of(shards, read, size) for _, row in rows)
