"""Which URLs are to be fetched: new ones as they are found, and known ones again when the rules change.

URLs out of scope are kept too, so a wider scope needs no refetch to find them. A sweep judges every URL under a key
prefix again, in slices: one site's after a new seed, all of them after a new policy or for a refresh.
"""

from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.policy import Policy
from anchorline.contracts.records import Discoveries, Fate
from anchorline.contracts.store import Queue, Row, Store, after
from anchorline.scheduler.frontier import UNLINKED, State, UrlRow
from anchorline.scheduler.parts import Parts
from anchorline.urls.fingerprints import SITE_BYTES, fingerprint
from anchorline.urls.sites import host_of

SWEEP_ROWS = 2000
_EVERY_SITE = b""
_HELD_BACK = (State.OUT_OF_SCOPE, State.TOO_DEEP, State.OVER_LIMIT)


class Sweep(Row):
    cursor: bytes = b""
    refresh: bool = False


class Admission:
    def __init__(self, store: Store, parts: Parts) -> None:
        self._parts = parts
        self._frontier = parts.frontier
        self._sweeps = Queue(store, b"j", Sweep)

    @property
    def sweeping(self) -> bool:
        return bool(self._sweeps.front(1))

    @property
    def rules_in_force(self) -> bool:
        """False while a URL in the queue may be one that the policy excludes."""
        return self._parts.seeds.rules.policy is not None and self._sweeps.get(_EVERY_SITE) is None

    def set_policy(self, policy: Policy) -> None:
        if policy != self._parts.seeds.rules.policy:
            self._parts.seeds.set_policy(policy)
            self._parts.allowance.set_limit(policy.max_pages)
            self._start_sweep(_EVERY_SITE)

    def refresh(self, now: float) -> None:
        self._parts.seeds.mark_refresh(now)
        self._start_sweep(_EVERY_SITE, refresh=True)

    def seed(self, url: str, exempt: bool, now: float) -> None:
        """An operator's seed. Naming it again is a request to try again now, if it has failed so far."""
        hosts, host = self._parts.hosts, host_of(url)
        newly_exempt = exempt and not hosts.get(host).exempt
        if newly_exempt:
            hosts.exempt(host)
        hosts.forgive(host, now)
        key, row = self.plant(url, 0, now, rejudge=newly_exempt)
        if row.state in (State.DONE, State.WAITING) and not row.stands:
            self._frontier.enqueue(key, row, now)

    def plant(self, url: str, redirects: int, now: float, rejudge: bool = False) -> tuple[bytes, UrlRow]:
        """Make `url` a seed."""
        key, urls = fingerprint(url), self._frontier.urls
        if (self._parts.seeds.add(key, url) or rejudge) and urls.take(1, key[:SITE_BYTES]):
            self._start_sweep(key[:SITE_BYTES])
        row = urls.get(key)
        if row is None:
            row = UrlRow(url, 0, True, redirects)
            self._frontier.add(key, row)
        row.seed = True
        self._improve(key, row, 0, True, redirects, now)
        self._place(key, row, now)
        return key, row

    def submit(self, url: str, now: float) -> str:
        """A publisher's URL, which widens no scope and endorses nothing. Returns why it is refused, or nothing."""
        key = fingerprint(url)
        known = self._frontier.urls.get(key)
        if not ((known and known.seed) or self._parts.seeds.admits(url)):
            return "the URL is outside the crawl's scope"
        self.discover(Discoveries([key], [url], [UNLINKED], endorsed=False), now)
        row = self._frontier.row(key)
        if row.state is State.TOO_DEEP:
            return "the URL is past the crawl's depth limit"
        if row.state is State.OVER_LIMIT or not (row.charged or self._parts.allowance.worth_trying):
            return "the crawl has reached its page limit"
        if row.state is State.DONE:
            self._frontier.enqueue(key, row, now)
        return ""

    def discover(self, found: Discoveries, now: float) -> None:
        known, endorsed, redirects = self._frontier.urls.get, found.endorsed, found.redirects
        for key, url, depth in zip(found.targets, found.urls, found.depths, strict=True):
            row = known(key)
            if row is None:
                row = UrlRow(url, depth, endorsed, redirects)
                self._frontier.add(key, row)
                self._place(key, row, now)
            elif depth < row.depth or endorsed > row.endorsed or redirects < row.redirects:
                self._improve(key, row, depth, endorsed, redirects, now)
                if row.state is State.TOO_DEEP:
                    self._place(key, row, now)

    def sweep(self, now: float) -> None:
        if self._parts.seeds.regenerating:
            self._parts.seeds.regenerate(SWEEP_ROWS)
            return
        budget = SWEEP_ROWS
        while budget > 0 and (jobs := self._sweeps.front(1)):
            prefix, job = jobs[0]
            rows = self._frontier.urls.take(budget, prefix, job.cursor)
            for key, row in rows:
                self._place(key, row, now)
                if row.state in (State.DONE, State.WAITING) and (job.refresh or row.outcome is Outcome.PRIVATE_ADDRESS):
                    self._frontier.enqueue(key, row, now)
                if job.refresh and row.state is State.QUEUED:
                    self._parts.hosts.forgive(host_of(row.url), now)
            if len(rows) < budget:
                self._sweeps.delete(prefix)
            else:
                self._sweeps.put(prefix, Sweep(after(rows[-1][0]), job.refresh))
            budget -= len(rows) + 1

    def _start_sweep(self, prefix: bytes, refresh: bool = False) -> None:
        unfinished = self._sweeps.get(prefix)
        self._sweeps.put(prefix, Sweep(b"", refresh or (unfinished is not None and unfinished.refresh)))

    def _improve(self, key: bytes, row: UrlRow, depth: int, endorsed: bool, redirects: int, now: float) -> None:
        """Take in a better path to a known URL, and pass it on to the URLs that this one leads to."""
        notices = self._parts.notices
        row.redirects = min(row.redirects, redirects)
        if depth < row.depth:
            row.depth = depth
            if row.lease:
                notices.depths[key] = depth
        if endorsed > row.endorsed:
            row.endorsed = True
            row.drop_validators()  # Its links were never logged.
            notices.membership(row)
            if row.state is not State.OUT_OF_SCOPE:
                notices.nodes[key] = True
            if row.state is State.DONE:
                self._frontier.enqueue(key, row, now)
        if row.location:
            notices.redirect(row)
        self._frontier.reorder(key, row, now)

    def _place(self, key: bytes, row: UrlRow, now: float) -> None:
        seeds = self._parts.seeds
        if not (row.seed or seeds.admits(row.url)):
            if row.state is not State.OUT_OF_SCOPE:
                self._evict(key, row, now)
            return
        if row.state is State.OUT_OF_SCOPE and row.endorsed:
            self._parts.notices.nodes[key] = True
        if row.state in _HELD_BACK or (row.state is State.QUEUED and not row.charged):
            max_depth = seeds.policy.at(row.url).max_depth
            if max_depth is not None and max_depth < row.depth < UNLINKED:
                self._frontier.move(key, row, State.TOO_DEEP)
            elif row.state is not State.QUEUED:
                self._frontier.enqueue(key, row, now)

    def _evict(self, key: bytes, row: UrlRow, now: float) -> None:
        parts = self._parts
        self._frontier.move(key, row, State.OUT_OF_SCOPE)
        parts.notices.nodes[key] = False
        if parts.leases.end(key, row.lease):
            parts.hosts.wake(parts.hosts.get(host_of(row.url)), now)
        if row.lease:
            row.lease = row.answered = row.lease + 1  # Above any answer that is still on its way.
            parts.notices.delete(row, row.lease, Fate.WITHHELD)
            parts.allowance.set_charged(row, False)
            self._frontier.set_outcome(row, None)
            row.status = row.failures = row.missing = 0
