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


class History:
    def __init__(self, store: Store) -> None:
        self._entries = Table(store, b"y", Entry)

    def add(self, key: bytes, fetch: Fetch, outcome: Outcome) -> None:
        entry = Entry(fetch.finished_at, outcome, fetch.status, fetch.detail)
        self._entries.put(key + fetch.lease.number.to_bytes(4), entry)
        if fetch.lease.number > KEPT_ENTRIES:
            for old, _ in list(self._entries.scan(key))[:-KEPT_ENTRIES]:
                self._entries.delete(old)

    def of(self, key: bytes) -> list[Entry]:
        return [entry for _, entry in self._entries.scan(key)]
