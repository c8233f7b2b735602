"""Worlds of changing pages, and the recrawl rules that the scheduler is compared with. Times are in days."""

import heapq
import json
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from math import inf
from pathlib import Path
from random import Random

import numpy as np
from scipy.special import lambertw

NUTCH_FACTORS = {True: 0.8, False: 1.4}
NUTCH_DAYS = 1 / 1440, 365.0
"""The least and the greatest interval that Nutch allows by default."""


@dataclass
class World:
    weights: list[float]
    rates: list[float]
    next_change: Callable[[int, float], float]
    learning_days: float
    days: float
    budget: int
    """Fetches a day."""


def generated(pages: int, seed: int, equal: bool = False) -> World:
    """Importance is Zipf 0.9. Changes are Poisson, with mean gaps log-uniform from 5 minutes to 3 years."""
    random, generator = Random(seed), np.random.default_rng(seed)
    weights = np.ones(pages) if equal else np.arange(1, pages + 1) ** -0.9
    rates = (1 / np.exp(generator.uniform(np.log(5 / 1440), np.log(3 * 365), pages))).tolist()
    scaled = (weights / weights.mean()).tolist()
    return World(scaled, rates, lambda page, day: day + random.expovariate(rates[page]), 60, 120, pages)


def recorded(folder: Path, first: float, days: int) -> World:
    """Real histories from the time `first` on, at one fetch a page a week. The first half is for learning."""
    documents = [json.loads(line) for path in sorted(folder.glob("*.jsonl")) for line in path.read_text().splitlines()]
    changes = [
        sorted(
            day for time, kind, _ in entry["events"] if kind == "change" and 0 < (day := (time - first) / 86_400) < days
        )
        for entry in documents
    ]

    def next_change(page: int, day: float) -> float:
        position = bisect_right(changes[page], day)
        return changes[page][position] if position < len(changes[page]) else inf

    rates = [max(len(times), 0.5) / days for times in changes]
    return World([1.0] * len(changes), rates, next_change, days / 2, days, round(len(changes) / 7))


class Copies:
    """Keeps the score: the share of importance and time for which the copies were stale, once learning has ended."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._stale_from = [world.next_change(page, 0.0) for page in range(len(world.weights))]
        self._stale_days = 0.0
        self._fetches = 0

    def fetch(self, page: int, day: float) -> bool:
        """Whether the page had changed."""
        self._fetches += day >= self._world.learning_days
        if self._stale_from[page] > day:
            return False
        self._count(page, day)
        self._stale_from[page] = self._world.next_change(page, day)
        return True

    def score(self) -> tuple[float, float]:
        """The staleness, and the share of the budget that was spent."""
        world, scored = self._world, self._world.days - self._world.learning_days
        for page in range(len(world.weights)):
            self._count(page, world.days)
        return self._stale_days / scored / sum(world.weights), self._fetches / scored / world.budget

    def _count(self, page: int, day: float) -> None:
        world = self._world
        self._stale_days += world.weights[page] * max(0.0, day - max(world.learning_days, self._stale_from[page]))


def round_robin(world: World) -> tuple[float, float]:
    return _at_gaps(world, [len(world.weights) / world.budget] * len(world.weights))


def oracle(world: World) -> tuple[float, float]:
    """The best gaps for rates that are known, with no maximum age."""
    weights, rates, low, high = np.array(world.weights), np.array(world.rates), 1e-12, 1e12
    for _ in range(60):
        threshold = (low * high) ** 0.5
        shares = np.minimum(threshold * rates / weights, 1 - 1e-15)
        gaps = np.where(shares < 1 - 1e-15, (-1 - lambertw((shares - 1) / np.e, -1).real) / rates, inf)
        low, high = (low, threshold) if np.sum(1 / gaps) <= world.budget else (threshold, high)
    return _at_gaps(world, gaps.tolist())


def nutch(world: World) -> tuple[float, float]:
    """Its adaptive intervals. The budget goes to the pages that are due first."""
    copies, intervals = Copies(world), [len(world.weights) / world.budget] * len(world.weights)
    queue = [(page / world.budget, page) for page in range(len(intervals))]
    for slot in range(int(world.days * world.budget)):
        day, page = slot / world.budget, queue[0][1]
        interval = intervals[page] * NUTCH_FACTORS[copies.fetch(page, day)]
        intervals[page] = min(max(interval, NUTCH_DAYS[0]), NUTCH_DAYS[1])
        heapq.heapreplace(queue, (day + intervals[page], page))
    return copies.score()


def _at_gaps(world: World, gaps: list[float]) -> tuple[float, float]:
    copies, random = Copies(world), Random(0)
    for page, gap in enumerate(gaps):
        for day in np.arange(random.random() * gap, world.days, gap).tolist() if gap < inf else ():
            copies.fetch(page, day)
    return copies.score()
