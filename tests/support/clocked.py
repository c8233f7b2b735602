"""Pages and feeds for a scheduler on a simulated clock, with a log of what was fetched."""

from collections import defaultdict
from itertools import pairwise
from math import inf

from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.policy import DAY_SECONDS as DAY
from anchorline.contracts.policy import Policy
from anchorline.contracts.records import Fetch, Listing, Role, Visit
from anchorline.queries.paging import rows_of
from anchorline.scheduler import reads
from bench.clockwork import Clockwork, fetched

HOUR = DAY / 24


class World(Clockwork):
    def __init__(self, path, partitions=1, step_seconds=300):
        super().__init__(path, self._reply, step_seconds, partitions)
        self.periods = {}
        """The seconds between a page's changes."""
        self.failing = {}
        self.feeds = {}
        """A function of the time, which gives the entries' URLs, newest first."""
        self.visits = defaultdict(list)

    def begin(self, ranks, seeds=None, **rules):
        self.start(Policy(**{"delay": 0, **rules}), seeds or {url.rsplit("/", 1)[0] + "/" for url in ranks})
        self.link(ranks)

    def rows(self):
        return {row.url: row for row in rows_of(self.shards, reads.urls, 1000)}

    def fetches(self, urls, days):
        """In the last days."""
        return sum(at >= self.now - days * DAY for url in urls for at in self.visits[url])

    def gaps(self, url):
        return [later - earlier for earlier, later in pairwise([*self.visits[url], self.now])]

    def _reply(self, lease, now):
        self.visits[lease.url].append(now)
        if lease.url in self.failing:
            return [Visit(Fetch(lease, *self.failing[lease.url], finished_at=now))]
        if lease.url in self.feeds:
            urls = self.feeds[lease.url](now)
            visit = Visit(Fetch(lease, Outcome.FEED, 200, finished_at=now, seconds=1e-3))
            return [visit, Listing(lease.url, lease.number, Role.FEED, urls, [0.0] * len(urls), [])]
        return [fetched(lease, now, int(now // self.periods.get(lease.url, inf)))]


def pages(site, count, rank=1.0, prefix=""):
    return {f"https://{site}/{prefix}{number}": rank for number in range(count)}
