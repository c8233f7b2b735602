"""Has many URLs indexed again, a slice at a time: those that a site's trust bears on, or all."""

from typing import Any

from anchorline.anchor_indexer.tables import Tables
from anchorline.contracts.store import Queue, Store, Table, past
from anchorline.urls.fingerprints import FINGERPRINT_BYTES, SITE_BYTES

URLS_PER_TICK = 2000
EVERY_SITE = b""

_ROWS_PER_READ = 8  # A URL has few rows or very many, and the rest of its rows are jumped over.


class Sweeps:
    def __init__(self, store: Store, tables: Tables) -> None:
        self._tables = tables
        self._jobs = Queue(store, b"z", bytes)  # by source and prefix, with a cursor
        self._sources: list[tuple[Table[Any], int]] = [
            (tables.pages, 0),
            (tables.anchors, 0),
            (tables.received, 0),
            (tables.cited, SITE_BYTES),
        ]
        """Each with where a URL's fingerprint starts in its keys."""

    @property
    def busy(self) -> bool:
        return bool(self._jobs.front(1))

    def start(self, site: bytes) -> None:
        self._jobs.put(b"\0" + site, b"")

    def tick(self) -> None:
        budget = URLS_PER_TICK
        while budget > 0 and (jobs := self._jobs.front(1)):
            name, cursor = jobs[0]
            table, start = self._sources[name[0]]
            while budget > 0 and (
                keys := [key for key, _ in table.take(min(budget, _ROWS_PER_READ), name[1:], cursor)]
            ):
                subjects = {key[: start + FINGERPRINT_BYTES]: None for key in keys}
                for subject in subjects:
                    self._tables.outdate(subject[start:])
                cursor, budget = past(keys[-1][: start + FINGERPRINT_BYTES]), budget - len(keys)
            if budget > 0:
                self._jobs.delete(name)
                if name[0] + 1 < len(self._sources):
                    self._jobs.put(bytes([name[0] + 1]) + name[1:], b"")
            else:
                self._jobs.put(name, cursor)
            budget -= 1
