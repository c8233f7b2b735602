"""The leases that are out. There are few enough to hold in memory, oldest first."""

from collections import Counter
from itertools import takewhile
from math import inf

from anchorline.contracts.store import Row, Store, Table

MAX_LEASES = 8192
LEASE_SECONDS = 600.0
"""Well above the time that a fetcher may hold a lease, so that a lagging filter sets off no refetches."""


class LeaseRow(Row):
    host: str
    number: int
    issued_at: float


class Leases:
    def __init__(self, store: Store, lost: bool) -> None:
        self._table = Table(store, b"l", LeaseRow)
        self._out = dict(sorted(self._table.scan(), key=lambda item: item[1].issued_at))
        if lost:
            for lease in self._out.values():
                lease.issued_at = -LEASE_SECONDS
        self._by_host = Counter(lease.host for lease in self._out.values())

    def __len__(self) -> int:
        return len(self._out)

    def held_by(self, host: str) -> int:
        return self._by_host[host]

    def issue(self, key: bytes, lease: LeaseRow) -> None:
        self._out[key] = lease
        self._by_host[lease.host] += 1
        self._table.put(key, lease)

    def end(self, key: bytes, number: int) -> LeaseRow | None:
        """The lease, if it was still out."""
        lease = self._out.get(key)
        if lease is None or lease.number != number:
            return None
        del self._out[key]
        self._table.delete(key)
        self._by_host[lease.host] -= 1
        if not self._by_host[lease.host]:
            del self._by_host[lease.host]
        return lease

    def expired(self, now: float) -> list[tuple[bytes, LeaseRow]]:
        return list(takewhile(lambda item: item[1].issued_at + LEASE_SECONDS <= now, self._out.items()))

    def next_due(self) -> float:
        return next((lease.issued_at + LEASE_SECONDS for lease in self._out.values()), inf)
