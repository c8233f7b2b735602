"""Every URL that a partition knows, and the queues of those to fetch.

A URL is in at most one queue, and its row holds its key there. `ready` is ordered by host, lane and priority;
`waiting` by due time.
"""

from enum import StrEnum, auto
from math import inf

from msgspec import field

from anchorline.contracts.keys import key_time, time_key
from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.store import Cell, Queue, Row, Store, Table
from anchorline.scheduler.hosts import HOST_KEY_BYTES, Hosts, host_key
from anchorline.scheduler.policy.priority import priority
from anchorline.urls.sites import host_of

CACHED_URLS = 40_000
UNLINKED = 2**30
"""The depth of a URL that was submitted, and that no path from a seed reaches."""

AGAIN, FIRST = b"\0", b"\1"
"""A host's two lanes. Only a first fetch counts against a page limit."""


class State(StrEnum):
    OUT_OF_SCOPE = auto()
    TOO_DEEP = auto()
    OVER_LIMIT = auto()
    QUEUED = auto()
    WAITING = auto()
    LEASED = auto()
    DONE = auto()


class UrlRow(Row):
    url: str
    depth: int
    endorsed: bool = False
    redirects: int = 0
    seed: bool = False
    rank: float = 0.0
    state: State = State.OUT_OF_SCOPE
    slot: bytes = b""
    charged: bool = False  # counted against the page limits
    # Lease numbers: the last issued, the last answered, the stored version, the last good answer, an unconfirmed 404.
    lease: int = 0
    answered: int = 0
    version: int = 0
    confirmed: int = 0
    missing: int = 0
    # The last answer.
    outcome: Outcome | None = None
    detail: str = ""
    status: int = 0
    fetched_at: float = 0.0
    failures: int = 0
    # The stored copy.
    stands: bool = False  # there is a snapshot, or a redirect to `location`
    kind: Outcome | None = None  # how the snapshot was read
    location: str = ""
    content: bytes = b""
    defers: bool = False
    etag: str = ""
    modified: str = ""
    digest: bytes = b""

    @property
    def known_depth(self) -> int | None:
        return self.depth if self.depth < UNLINKED else None

    def drop_validators(self) -> None:
        """Make the next fetch a full one."""
        self.etag = self.modified = ""
        self.digest = b""


class Tally(Row):
    states: dict[State, int] = field(default_factory=dict)
    outcomes: dict[Outcome, int] = field(default_factory=dict)  # URLs, by their last answer
    fetches: int = 0
    bad_links: int = 0
    nofollow_links: int = 0
    excess_links: int = 0
    sequence: int = 0
    first_fetches: int = 0  # in the queue


class Frontier:
    def __init__(self, store: Store, hosts: Hosts) -> None:
        self.urls = Table(store, b"u", UrlRow, CACHED_URLS)
        self._ready = Queue(store, b"r", bytes, HOST_KEY_BYTES + len(FIRST))
        self._waiting = Queue(store, b"w", bytes)
        self._tally = Cell(store, b"t", Tally)
        self.tally = self._tally.value
        self._hosts = hosts

    def row(self, key: bytes) -> UrlRow:
        row = self.urls.get(key)
        if row is None:
            raise KeyError(f"the frontier has no row {key.hex()}")
        return row

    def add(self, key: bytes, row: UrlRow) -> None:
        states = self.tally.states
        states[row.state] = states.get(row.state, 0) + 1
        self.urls.put(key, row)

    def move(self, key: bytes, row: UrlRow, state: State) -> None:
        """Take a URL out of its queue, and give it a new state."""
        if row.state is State.QUEUED:
            self._ready.delete(row.slot)
            self.tally.first_fetches -= row.slot.startswith(FIRST, HOST_KEY_BYTES)
            self._hosts.dequeued(host_of(row.url))
        elif row.state is State.WAITING:
            self._waiting.delete(row.slot)
        states = self.tally.states
        states[row.state] -= 1
        states[state] = states.get(state, 0) + 1
        row.state, row.slot = state, b""
        self.urls.put(key, row)

    def enqueue(self, key: bytes, row: UrlRow, now: float) -> None:
        host = host_of(row.url)
        self.move(key, row, State.QUEUED)
        self.tally.sequence += 1
        order = priority(row.seed, row.rank, row.depth) + self.tally.sequence.to_bytes(6)
        row.slot = host_key(host) + (AGAIN if row.charged else FIRST) + order
        self._ready.put(row.slot, key)
        self.tally.first_fetches += not row.charged
        self._hosts.enqueued(host, now)

    def reorder(self, key: bytes, row: UrlRow, now: float) -> None:
        """Store a row whose priority may have changed."""
        self.urls.put(key, row)
        if row.state is State.QUEUED and not row.slot.startswith(
            priority(row.seed, row.rank, row.depth), HOST_KEY_BYTES + len(FIRST)
        ):
            self.enqueue(key, row, now)

    def postpone(self, key: bytes, row: UrlRow, due: float) -> None:
        self.move(key, row, State.WAITING)
        row.slot = time_key(due) + key
        self._waiting.put(row.slot, key)

    def set_outcome(self, row: UrlRow, outcome: Outcome | None) -> None:
        outcomes = self.tally.outcomes
        if row.outcome:
            outcomes[row.outcome] -= 1
        if outcome:
            outcomes[outcome] = outcomes.get(outcome, 0) + 1
        row.outcome = outcome

    def best(self, host: str, lane: bytes, limit: int) -> list[tuple[bytes, UrlRow]]:
        return [(key, self.row(key)) for _, key in self._ready.front(limit, host_key(host) + lane)]

    def release_due(self, now: float, limit: int) -> None:
        if self.next_due() <= now:
            for slot, key in self._waiting.front(limit):
                if key_time(slot) <= now:
                    self.enqueue(key, self.row(key), now)

    def next_due(self) -> float:
        return next((key_time(slot) for slot, _ in self._waiting.front(1)), inf)

    def save(self) -> None:
        self._tally.save()
