"""Numbers as keys that sort in the numbers' order."""

import struct

_TIME = struct.Struct(">d")  # Big-endian doubles sort like the numbers, as long as none is negative.
TIME_BYTES = _TIME.size


def time_key(time: float) -> bytes:
    return _TIME.pack(time)


def key_time(key: bytes) -> float:
    time: float = _TIME.unpack_from(key)[0]
    return time


def descending(number: float) -> bytes:
    """Sorts larger numbers first. The number must not be negative."""
    return (2**64 - 1 - int.from_bytes(_TIME.pack(number))).to_bytes(TIME_BYTES)
