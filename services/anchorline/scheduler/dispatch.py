"""Hands out leases, host by host, and takes back those that expire."""

from math import inf

from msgspec.structs import replace

from anchorline.contracts.policy import Policy
from anchorline.contracts.records import FetchRequest, Lease
from anchorline.contracts.shapes import Seat
from anchorline.contracts.topics import FETCH_REQUESTS
from anchorline.scheduler.frontier import AGAIN, FIRST, State, UrlRow
from anchorline.scheduler.hosts import HostRow
from anchorline.scheduler.leases import MAX_LEASES, LeaseRow
from anchorline.scheduler.parts import Parts
from anchorline.scheduler.policy.window import window
from anchorline.urls.sites import host_of, site_of, site_of_host

HOSTS_PER_TICK = 500


class Dispatch:
    def __init__(self, seat: Seat, parts: Parts) -> None:
        self._seat = seat
        self._parts = parts

    def next_due(self) -> float:
        parts = self._parts
        if len(parts.leases) >= MAX_LEASES:
            return inf
        return 0.0 if parts.allowance.worth_trying and parts.hosts.any_starved() else parts.hosts.next_due()

    def expire(self, now: float) -> None:
        """An expired lease is no failure. Its answer may still come, so the next fetch must be a full one."""
        parts = self._parts
        for key, lease in parts.leases.expired(now):
            parts.leases.end(key, lease.number)
            parts.hosts.forget_pace(lease.host)
            row = parts.frontier.row(key)
            row.drop_validators()
            parts.frontier.enqueue(key, row, now)

    def run(self, now: float) -> None:
        parts = self._parts
        if parts.allowance.worth_trying:
            parts.hosts.feed_starved(now, HOSTS_PER_TICK)
        shortfall = 0
        for host in parts.hosts.due(now, HOSTS_PER_TICK):
            if len(parts.leases) >= MAX_LEASES:
                break
            shortfall += self._serve(host, now)
        if shortfall:
            parts.allowance.want(shortfall)

    def _serve(self, host: HostRow, now: float) -> int:
        """Fill a host's window. Returns how many more URLs it would have taken under a higher page limit."""
        parts, frontier = self._parts, self._parts.frontier
        parts.hosts.end_turn(host)
        policy = self._policy_for(host.host)
        size = self._window(host, policy)
        room = min(size - parts.leases.held_by(host.host), MAX_LEASES - len(parts.leases))
        if room <= 0:
            return 0
        leases = [self._lease(key, row, now) for key, row in frontier.best(host.host, AGAIN, room)]
        newcomers = frontier.best(host.host, FIRST, room - len(leases)) if len(leases) < room else []
        shortfall = 0
        for position, (key, row) in enumerate(newcomers):
            if not parts.allowance.rule_allows(row.url):
                if parts.leases.held_by(host.host):
                    break  # One of them may be refunded.
                frontier.move(key, row, State.OVER_LIMIT)
            elif parts.allowance.available:
                leases.append(self._lease(key, row, now))
            else:
                parts.hosts.starve(host)
                shortfall = len(newcomers) - position
                break
        else:
            if parts.leases.held_by(host.host) < size:
                parts.hosts.wake(host, now)
        if leases:
            refreshed_at = parts.seeds.rules.refreshed_at
            request = FetchRequest(host.host, policy, leases, host.exempt, host.crawl_delay, refreshed_at)
            self._seat.outbox.send(FETCH_REQUESTS, self._seat.partition, request)
        return shortfall

    def _lease(self, key: bytes, row: UrlRow, now: float) -> Lease:
        parts, host = self._parts, host_of(row.url)
        parts.frontier.move(key, row, State.LEASED)
        parts.allowance.set_charged(row, True)
        row.lease += 1
        parts.leases.issue(key, LeaseRow(host, row.lease, now))
        region = parts.seeds.region(row.url) or host + "/"
        return Lease(row.url, row.lease, row.depth, row.endorsed, region, row.etag, row.modified, row.digest)

    def _policy_for(self, host: str) -> Policy:
        policy = self._parts.seeds.policy
        if not policy.sites:
            return policy
        return replace(policy, sites=tuple(rule for rule in policy.sites if site_of(rule.prefix) == site_of_host(host)))

    @staticmethod
    def _window(host: HostRow, policy: Policy) -> int:
        if host.failures or not host.fetch_seconds:
            return 1
        # Where rules give parts of a host different paces, the window must suit the fastest.
        paces = [policy, *(policy.at(rule.prefix) for rule in policy.sites if host_of(rule.prefix) == host.host)]
        delay = max(host.crawl_delay, min(pace.delay for pace in paces))
        return window(delay, max(pace.per_host for pace in paces), host.fetch_seconds, host.round_trip)
