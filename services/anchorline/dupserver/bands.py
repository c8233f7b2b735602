"""Finds the sets that may resemble each other: those whose sketches share a band."""

from anchorline.contracts.likeness import BAND_BYTES
from anchorline.contracts.store import Store, Table

CONTENT_BYTES = 16
SETS_PER_BAND = 6
"""A newcomer meets the first few, and through them the set that they are folded into."""


class Bands:
    def __init__(self, store: Store) -> None:
        self._sets = Table(store, b"n", bytes)

    def enter(self, entry: bytes) -> list[bytes]:
        """Gives the content keys that are there already."""
        band, content = entry[:BAND_BYTES], entry[BAND_BYTES:]
        joined = self._sets.get(band)
        if joined is None:
            self._sets.put(band, content)
            return []
        others = _without(joined, content)
        if len(others) < SETS_PER_BAND:
            self._sets.put(band, b"".join([*others, content]))
        return others

    def leave(self, entry: bytes) -> None:
        band = entry[:BAND_BYTES]
        if others := _without(self._sets.get(band) or b"", entry[BAND_BYTES:]):
            self._sets.put(band, b"".join(others))
        else:
            self._sets.delete(band)


def _without(joined: bytes, content: bytes) -> list[bytes]:
    keys = (joined[start : start + CONTENT_BYTES] for start in range(0, len(joined), CONTENT_BYTES))
    return [key for key in keys if key != content]
