"""Questions that one ranker partition answers."""

from anchorline.contracts.shapes import Shard
from anchorline.ranker.tables import Block, Progress, Tables


def progress(shard: Shard) -> Progress:
    return Tables(shard.store()).progress.value


def ranks(shard: Shard, keys: list[bytes]) -> list[float | None]:
    """Each URL's share of all rank, or None where it is not a node. The keys must be in order."""
    blocks = Tables(shard.store()).blocks
    found = []
    current: list[tuple[bytes, Block]] = []
    for key in keys:
        if not current or current[0][0] < key:
            current = blocks.take(1, start=key)
        found.append(current[0][1].rank_of(key) if current else None)
    return found
