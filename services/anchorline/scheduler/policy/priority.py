"""The order of a host's URLs: seeds, then by rank, then by depth, then as they were found."""

from math import log2

LEVELS_PER_DOUBLING = 8
_AVERAGE_LEVEL = 0x8000
_LAST = 0xFFFF


def priority(seed: bool, rank: float, depth: int) -> bytes:
    """Lower comes first. A URL with no rank yet waits behind those that have one."""
    if seed:
        level = 0
    elif rank:
        level = _AVERAGE_LEVEL - round(LEVELS_PER_DOUBLING * log2(rank))
    else:
        level = _LAST
    return (level << 16 | min(depth, _LAST)).to_bytes(4)


def revisit_priority(wanted_by: float) -> bytes:
    """Revisits go by the time when each will be needed again, so none starves on a host that is behind."""
    return int(wanted_by).to_bytes(4)
