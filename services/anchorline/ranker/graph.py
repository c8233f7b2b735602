"""Loads one partition's graph from the store into arrays, a slice at a time."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from anchorline.contracts.store import Table, after
from anchorline.ranker.tables import Tables
from anchorline.urls.fingerprints import FINGERPRINT_BYTES, SITE_BYTES

V = TypeVar("V")
Keys = NDArray[Any]
Floats = NDArray[np.float64]
Indices = NDArray[np.int32]

KEY = np.dtype(f"S{FINGERPRINT_BYTES}")
"""Sorts as the store does. Use `tobytes`: a single element loses its trailing zero bytes."""

ROWS_PER_SLICE = 10_000
BLOCKS_PER_SLICE = 50


@dataclass
class Graph:
    nodes: Keys
    values: Floats
    published: Floats
    degrees: Indices
    """How many entries of `targets` belong to each node."""
    targets: Indices
    """An index into `nodes`, or past their end into `remote`."""
    remote: Keys
    """The targets that other partitions own, in order."""


def keys_from(joined: bytes) -> Keys:
    return np.frombuffer(joined, KEY)


def locate(ordered: Keys, keys: Keys) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
    """Each key's position in `ordered`, and whether it is there."""
    if not len(ordered):
        return np.zeros(len(keys), np.intp), np.zeros(len(keys), np.bool_)
    positions = np.minimum(np.searchsorted(ordered, keys), len(ordered) - 1)
    return positions, ordered[positions] == keys


def tags_of(keys: Keys) -> NDArray[Any]:
    return keys.view(">u4")[:: FINGERPRINT_BYTES // SITE_BYTES].astype(np.int64)


def owners(keys: Keys, partitions: int) -> NDArray[Any]:
    return np.asarray(tags_of(keys) % partitions)


def load(tables: Tables, partition: int, partitions: int) -> Generator[None, None, Graph]:
    """Yields between slices. The graph may change meanwhile; if so, another run follows."""
    joined = []
    for node_rows in _slices(tables.nodes, ROWS_PER_SLICE):
        joined.append(b"".join(key for key, _ in node_rows))
        yield
    nodes = keys_from(b"".join(joined))

    values, published = np.ones(len(nodes)), np.zeros(len(nodes))
    for blocks in _slices(tables.blocks, BLOCKS_PER_SLICE):
        for _, block in blocks:
            positions, found = locate(nodes, keys_from(block.keys))
            values[positions[found]] = np.frombuffer(block.values)[found]
            published[positions[found]] = np.frombuffer(block.published)[found]
        yield

    degrees = np.zeros(len(nodes), np.int32)
    target_slices, remote_slices = [np.zeros(0, np.int32)], [keys_from(b"")]
    for rows in _slices(tables.links, ROWS_PER_SLICE):
        sources, is_node = locate(nodes, keys_from(b"".join(key for key, _ in rows)))
        counts = [len(targets) // FINGERPRINT_BYTES for _, targets in rows]
        row_of = np.repeat(np.arange(len(rows)), counts)
        keys = keys_from(b"".join(targets for _, targets in rows))
        positions, found = locate(nodes, keys)
        elsewhere = (owners(keys, partitions) != partition) & is_node[row_of]
        kept = (found & is_node[row_of]) | elsewhere
        degrees[sources[is_node]] = np.bincount(row_of[kept], minlength=len(rows))[is_node]
        target_slices.append(np.where(elsewhere, -1, positions)[kept].astype(np.int32))
        remote_slices.append(keys[elsewhere])
        yield

    all_targets = np.concatenate(target_slices)
    remote, remote_positions = np.unique(np.concatenate(remote_slices), return_inverse=True)
    all_targets[all_targets < 0] = len(nodes) + remote_positions
    return Graph(nodes, values, published, degrees, all_targets, remote)


def _slices(table: Table[V], size: int) -> Iterator[list[tuple[bytes, V]]]:
    cursor = b""
    while rows := table.take(size, start=cursor):
        yield rows
        cursor = after(rows[-1][0])
