"""Questions that one scheduler partition answers."""

from itertools import islice

from msgspec import Struct

from anchorline.contracts.keys import key_time
from anchorline.contracts.policy import Policy
from anchorline.contracts.shapes import Shard
from anchorline.scheduler.allowance import account_cell
from anchorline.scheduler.frontier import Frontier, State, Tally, UrlRow
from anchorline.scheduler.history import Entry, History
from anchorline.scheduler.hosts import HostRow, Hosts
from anchorline.scheduler.seeds import Seeds
from anchorline.urls.fingerprints import fingerprint
from anchorline.urls.sites import host_of

PAUSED_HOSTS_SHOWN = 10
NOTABLE_PAUSE_SECONDS = 2.0
_SEEDS_PER_STEP = 10_000


class Progress(Struct):
    tally: Tally
    charged: int
    paused_hosts: list[HostRow]


class Standing(Struct):
    row: UrlRow | None
    host: HostRow
    in_region: bool
    history: list[Entry]
    next_visit: float | None
    starved: bool
    """It waits for the page limit to be raised."""


def policy(shard: Shard) -> Policy | None:
    return Seeds(shard.store()).rules.policy


def progress(shard: Shard, now: float) -> Progress:
    store = shard.store()
    hosts = Hosts(store)
    paused = list(islice(hosts.paused(now + NOTABLE_PAUSE_SECONDS), PAUSED_HOSTS_SHOWN))
    return Progress(Frontier(store, hosts).tally, account_cell(store).value.used, paused)


def standing(shard: Shard, url: str, now: float) -> Standing:
    store, key = shard.store(), fingerprint(url)
    hosts = Hosts(store)
    row, host = Frontier(store, hosts).urls.get(key), hosts.get(host_of(url))
    next_visit = None
    starved = bool(row and row.state is State.QUEUED and not row.charged and hosts.starved(host))
    if row and row.state in (State.QUEUED, State.WAITING) and not starved:
        next_visit = max(now, host.paused_until, key_time(row.slot) if row.state is State.WAITING else 0.0)
    return Standing(row, host, Seeds(store).region(url) is not None, History(store).of(key), next_visit, starved)


def urls(shard: Shard, start: bytes, limit: int) -> list[tuple[bytes, UrlRow]]:
    store = shard.store()
    return Frontier(store, Hosts(store)).urls.take(limit, start=start)


def fetched_urls(shard: Shard, start: bytes, limit: int) -> list[tuple[bytes, UrlRow]]:
    store = shard.store()
    rows = Frontier(store, Hosts(store)).urls.scan(start=start)
    return list(islice(((key, row) for key, row in rows if row.status), limit))


def seeds(shard: Shard, start: bytes, limit: int) -> list[tuple[bytes, str]]:
    return Seeds(shard.store()).urls.take(limit, start=start)


def pages_lost(shard: Shard, proposed: Policy, new_seeds: list[str]) -> int:
    """How many stored pages would fall out of scope."""
    store = shard.store()
    scope = Seeds(store)
    scope.set_policy(proposed)
    while scope.regenerating:
        scope.regenerate(_SEEDS_PER_STEP)
    for url in new_seeds:
        scope.add(fingerprint(url), url)
    kept = set(new_seeds)
    rows = (row for _, row in Frontier(store, Hosts(store)).urls.scan() if row.stands and not row.location)
    return sum(not (row.seed or row.url in kept or scope.admits(row.url)) for row in rows)
