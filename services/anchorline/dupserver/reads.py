"""Questions that one dupserver partition answers."""

from anchorline.contracts.records import Member
from anchorline.contracts.shapes import Shard
from anchorline.dupserver.sets import Sets


def members(shard: Shard, content: bytes, limit: int) -> list[Member]:
    """A set's canonical page, then up to `limit` of its duplicates."""
    sets = Sets(shard.store())
    canonical = sets.canonicals.get(content)
    return [canonical, *(member for _, member in sets.members.take(limit, content))] if canonical else []
