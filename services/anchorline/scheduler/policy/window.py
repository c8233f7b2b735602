"""How many leases a host may hold: enough to keep it busy, and few enough that the frontier's order matters."""

from math import ceil

MIN_WINDOW = 2
MAX_WINDOW = 512
SMOOTHING = 0.1
_FASTEST_SECONDS = 1e-4


def window(delay: float, connections: int, fetch_seconds: float, round_trip: float) -> int:
    """Twice the host's rate times the time that a lease spends outside the fetcher, plus what it can have open."""
    gap = max(delay, fetch_seconds / connections, _FASTEST_SECONDS)
    return min(MAX_WINDOW, max(MIN_WINDOW, ceil((2 * round_trip + fetch_seconds) / gap)))


def smooth(average: float, sample: float) -> float:
    return average + SMOOTHING * (sample - average) if average else sample
