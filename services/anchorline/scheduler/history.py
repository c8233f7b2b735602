"""The history log: each URL's latest fetches."""

from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.records import Fetch
from anchorline.contracts.store import Row, Store, Table

KEPT_ENTRIES = 20


class Entry(Row):
    at: float
    outcome: Outcome
    status: int
    detail: str
    changed: bool = False


class History:
    def __init__(self, store: Store) -> None:
        self._entries = Table(store, b"y", Entry)

    def add(self, key: bytes, fetch: Fetch, outcome: Outcome, changed: bool) -> None:
        entry = Entry(fetch.finished_at, outcome, fetch.status, fetch.detail, changed)
        self._entries.put(key + (fetch.lease.number % KEPT_ENTRIES).to_bytes(), entry)

    def of(self, key: bytes) -> list[Entry]:
        return sorted((entry for _, entry in self._entries.scan(key)), key=lambda entry: entry.at)
