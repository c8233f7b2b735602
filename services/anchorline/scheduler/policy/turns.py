"""When a revisit falls: after its gap, or in the epoch in which its segment is active.

Epochs are counted from 1970, so all partitions agree on them, and a stopped crawl misses turns and owes none.
"""

from anchorline.contracts.policy import Policy
from anchorline.contracts.records import Layer

LEAD_SHARE = 0.05
MAX_LEAD_SECONDS = 3600.0
"""A URL joins its host's queue this long before it reaches its maximum age."""


def epoch_at(time: float, policy: Policy) -> int:
    return int(time // policy.epoch)


def segment_of(key: bytes, policy: Policy) -> int:
    return int.from_bytes(key[4:8]) % policy.segments


def phase_of(key: bytes) -> float:
    """From 0 to 1. It spreads URLs over a stretch of time."""
    return int.from_bytes(key[8:10]) / 2**16


def deadline(visited_at: float, max_age: float) -> float:
    return visited_at + max_age - min(MAX_LEAD_SECONDS, LEAD_SHARE * max_age)


def next_visit(key: bytes, layer: Layer, gap: float, visited_at: float, max_age: float, policy: Policy) -> float:
    last, epoch, segments = deadline(visited_at, max_age), policy.epoch, policy.segments
    if layer is not Layer.BASE or (policy.recrawl == "optimum" and gap <= segments * epoch):
        return min(visited_at + gap, last)
    following = epoch_at(visited_at, policy) + 1
    turn = following + (segment_of(key, policy) - following) % segments
    if policy.recrawl == "optimum":
        nearest = round(((visited_at + gap) / epoch - turn - phase_of(key)) / segments)
        turn += segments * max(0, min(nearest, (epoch_at(last, policy) - turn) // segments))
    return min((turn + phase_of(key)) * epoch, last)
