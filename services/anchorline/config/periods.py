"""Lengths of time as people write them."""

import re

_UNITS = {"w": 604_800, "d": 86_400, "h": 3600, "m": 60, "s": 1}
_PERIOD = re.compile(r"(\d+\.?\d*|\.\d+)\s*(w|weeks?|d|days?|h|hours?|m|mins?|minutes?|s|secs?|seconds?)?")


def read_period(text: str) -> float | None:
    """Seconds. A bare number is seconds too."""
    match = _PERIOD.fullmatch(text)
    return match and float(match[1]) * _UNITS[(match[2] or "s")[0]]


def written_period(seconds: float) -> str:
    unit = next((unit for unit in "dhm" if seconds >= _UNITS[unit]), "s")
    return f"{round(seconds / _UNITS[unit], 1):g}{unit}"
