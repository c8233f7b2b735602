"""The policy, the seeds, and the scope that the two make.

Each seed brings one region into scope. A policy that changes the regions starts a new generation of them. The old
generation counts as well until every seed has been visited, so no page is ever judged out of scope by mistake.
"""

from anchorline.contracts.policy import Policy
from anchorline.contracts.store import Cell, Row, Store, Table, after
from anchorline.urls.scope import passes, region_of_seed, regions_around
from anchorline.urls.sites import CACHED_HOSTS, site_of


class Rules(Row):
    policy: Policy | None = None
    generation: int = 0
    oldest_generation: int = 0
    cursor: bytes = b""
    refreshed_at: float = 0.0


class Seeds:
    def __init__(self, store: Store) -> None:
        self._cell = Cell(store, b"p", Rules)
        self.rules = self._cell.value
        self.urls = Table(store, b"s", str)
        self._regions = Table(store, b"g", int, CACHED_HOSTS)

    @property
    def policy(self) -> Policy:
        return self.rules.policy or Policy()

    @property
    def regenerating(self) -> bool:
        return self.rules.oldest_generation < self.rules.generation

    def set_policy(self, policy: Policy) -> None:
        if self.policy.bounds() != policy.bounds():
            self.rules.generation += 1
            self.rules.cursor = b""
        self.rules.policy = policy
        self._cell.save()

    def mark_refresh(self, now: float) -> None:
        self.rules.refreshed_at = now
        self._cell.save()

    def add(self, key: bytes, url: str) -> bool:
        """Whether the seed widens the scope."""
        self.urls.put(key, url)
        region = region_of_seed(url, self.policy.at(url).scope).encode()
        generation = self._regions.get(region)
        self._regions.put(region, self.rules.generation)
        return generation is None or generation < self.rules.oldest_generation

    def regenerate(self, limit: int) -> None:
        seeds = self.urls.take(limit, start=self.rules.cursor)
        for key, url in seeds:
            self.add(key, url)
            self.rules.cursor = after(key)
        if len(seeds) < limit:
            self.rules.oldest_generation = self.rules.generation
        self._cell.save()

    def region(self, url: str) -> str | None:
        """The widest region in scope that holds `url`, leaving patterns aside."""
        if self.policy.at(url).scope == "web":
            return site_of(url)
        for region in regions_around(url):
            generation = self._regions.get(region.encode())
            if generation is not None and generation >= self.rules.oldest_generation:
                return region
        return None

    def admits(self, url: str) -> bool:
        policy = self.policy.at(url)
        return self.region(url) is not None and passes(url, policy.include, policy.exclude)
