"""Gives each URL that is done its layer and its next visit."""

from math import inf
from typing import NamedTuple

from anchorline.contracts.keys import key_time
from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.records import Layer
from anchorline.contracts.shapes import Duty
from anchorline.scheduler.budgets import CRAWL_POOL, REALTIME_POOL, Budgets
from anchorline.scheduler.frontier import Frontier
from anchorline.scheduler.hosts import Hosts
from anchorline.scheduler.layers import BELOW, HIGH_RANK, Layers
from anchorline.scheduler.policy.categories import category_of
from anchorline.scheduler.policy.changes import Changes
from anchorline.scheduler.policy.gaps import REALTIME_EPOCHS, Profile, layer_for, level
from anchorline.scheduler.policy.mirroring import is_sample
from anchorline.scheduler.policy.turns import deadline, next_visit
from anchorline.scheduler.seeds import Seeds
from anchorline.scheduler.sites import site_key
from anchorline.scheduler.subscriptions import Subscriptions
from anchorline.scheduler.urls import HELD_BACK, State, UrlRow
from anchorline.urls.sites import host_of, site_of

PRIOR_CHANGES_PER_EPOCH = 1 / 7
FAST_CHANGES_PER_EPOCH = 4.0
SEED_CHANGES_PER_EPOCH = 24.0
"""A seed is often a front page, so its first revisits come early, to find out."""

DEAD_WEIGHT = 1e-12
"""A URL with no stored copy, or on a mirror, is looked at again only at its maximum age."""

MATERIAL_SHARE = 0.05
"""A visit is not moved by less than this share of its gap."""

_UNSEEN = Changes()


class Plan(NamedTuple):
    profile: Profile
    payer: bytes
    gap: float
    due: float
    last: float
    """When it must go, to keep its maximum age."""


def change_rate(row: UrlRow, seeds: Seeds) -> float:
    fast = site_of(row.url) in seeds.fast_sites
    prior = SEED_CHANGES_PER_EPOCH if row.seed else FAST_CHANGES_PER_EPOCH if fast else PRIOR_CHANGES_PER_EPOCH
    return (row.changes or _UNSEEN).rate(row.prior or prior / seeds.policy.epoch)


def _planned(row: UrlRow) -> object:
    return row.layer, row.layer_level, row.profile, row.pool, row.eligible, row.load


class Plans:
    def __init__(
        self,
        duty: Duty,
        frontier: Frontier,
        hosts: Hosts,
        seeds: Seeds,
        layers: Layers,
        budgets: Budgets,
        subscriptions: Subscriptions,
    ) -> None:
        self._duty = duty
        self._frontier = frontier
        self._hosts = hosts
        self._seeds = seeds
        self._layers = layers
        self._budgets = budgets
        self._subscriptions = subscriptions

    def update(self, key: bytes, row: UrlRow, now: float) -> None:
        """For a URL that has just been visited, or whose rank or rules have changed."""
        if row.state in HELD_BACK:
            return
        before = _planned(row)
        if row.state is not State.DONE or self._duty is not Duty.KEEP_FRESH:
            # A crawl that will end plans nothing. The first epoch job makes up for it.
            self._frontier.tally.unplanned |= row.state is State.DONE
            if row.rank >= HIGH_RANK and row.layer is Layer.BASE and not row.profile and not row.listed:
                self._layers.place_new(key, row, Layer.DAILY)
        elif polled := self._subscriptions.polled(key, row):
            self.forget(key, row)
            self._frontier.revisit_at(key, row, now if row.hinted else self._subscriptions.next_poll(polled, row))
        else:
            plan = self.make(key, row, now)
            due = now if row.hinted else plan.due  # It may be past, and how long tells that the crawl was stopped.
            if row.overdue:
                moved = plan.last > now  # Else it has its place among those that a stop made late.
            else:  # A visit that is planned a little early is put off when it falls due.
                moved = not row.slot or key_time(row.slot) > min(due + MATERIAL_SHARE * plan.gap, plan.last)
            if moved:
                self._frontier.revisit_at(key, row, due)
        if _planned(row) != before:
            self._frontier.urls.put(key, row)

    def make(self, key: bytes, row: UrlRow, now: float, highest: Layer = Layer.REALTIME) -> Plan:
        """This also counts the URL in its pools and its layer. The caller stores the row."""
        policy, rules, site = self._seeds.policy, self._seeds.policy.at(row.url), site_of(row.url)
        profile, epoch = self._profile(key, row, site, rules.max_age), policy.epoch
        important = profile.weight_level >= 0 or (row.stands and (row.seed or site in self._seeds.fast_sites))
        eligible = policy.realtime_budget > 0 and important and profile.rate * epoch > 1
        packed = profile.packed()
        self._count(row, packed, row.pool if packed == row.profile else b"", eligible)
        payer, gap = REALTIME_POOL, self._budgets.gap(REALTIME_POOL, profile, now) if eligible else inf
        if gap < REALTIME_EPOCHS * epoch and highest is Layer.REALTIME:
            self._count(row, packed, b"", eligible)
        else:
            payer = site_key(site) if policy.budget is None else CRAWL_POOL
            self._count(row, packed, payer, eligible)
            gap = self._budgets.gap(payer, profile, now)
        wanted = layer_for(gap, epoch)
        if row.news and row.changes is None and row.layer is highest is Layer.REALTIME and now < row.visited_at + epoch:
            granted = wanted  # It stays where it entered, until it is revisited or an epoch has passed.
        else:
            layer = min(wanted, highest, key=list(Layer).index)
            self._layers.place(key, row, layer, profile.daily_score)
            granted = row.layer
        if granted is not wanted:
            gap = epoch if granted is Layer.DAILY else 2 * epoch
        self._hosts.burden(host_of(row.url), row.load, 1 / rules.max_age, rules.delay)
        row.load = 1 / rules.max_age
        due = next_visit(key, granted, gap, row.visited_at, rules.max_age, policy)
        return Plan(profile, payer, gap, due, deadline(row.visited_at, rules.max_age))

    def demote(self, key: bytes, now: float) -> None:
        row = self._frontier.row(key)
        if row.state is State.DONE and self._duty is Duty.KEEP_FRESH and row.profile:
            self._frontier.revisit_at(key, row, max(now, self.make(key, row, now, BELOW[row.layer]).due))
        else:
            self._layers.place_new(key, row, BELOW[row.layer])
        self._frontier.urls.put(key, row)

    def forget(self, key: bytes, row: UrlRow) -> None:
        """The caller stores the row."""
        self._layers.place(key, row, Layer.BASE, 0.0)
        if row.profile:
            self._count(row, b"", b"", False)
            self._hosts.burden(host_of(row.url), row.load, 0.0, self._seeds.policy.at(row.url).delay)
            row.load = 0.0

    def _profile(self, key: bytes, row: UrlRow, site: str, max_age: float) -> Profile:
        seeds, changes = self._seeds, row.changes or _UNSEEN
        mirrored = row.twin and not is_sample(key) and self._hosts.get(host_of(row.url)).mirror_of
        news = row.news or site in seeds.fast_sites
        return Profile(
            category_of(seeds.policy.categories, row.url, row.kind is Outcome.FETCHED, row.language, news),
            level(self._layers.weight(row) if row.stands and not mirrored else DEAD_WEIGHT),
            level(change_rate(row, seeds)),
            not changes.changed,
            row.seed or (row.stands and row.rank >= HIGH_RANK and not changes.visits),
            max_age,
        )

    def _count(self, row: UrlRow, profile: bytes, pool: bytes, eligible: bool) -> None:
        old = {(name, row.profile) for name in (row.pool, REALTIME_POOL * row.eligible) if name}
        new = {(name, profile) for name in (pool, REALTIME_POOL * eligible) if name}
        for entries, step in ((old - new, -1), (new - old, 1)):
            for name, packed in entries:
                self._budgets.count(name, packed, step)
        row.profile, row.pool, row.eligible = profile, pool, eligible
