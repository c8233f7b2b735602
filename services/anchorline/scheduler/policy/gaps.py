"""How long to wait before a revisit, given one threshold for all the URLs that share a budget.

`optimum` keeps the most importance fresh for the fetches spent. A fetch after a gap τ is worth
`(w/λ)·(1 - (1 + λτ)·e^(-λτ))` at the margin, for importance w and change rate λ, and a page is fetched when that
reaches the threshold. One that changes too fast for its importance never does, and waits for the maximum age.

`patent` fetches a page when its crawl score, `w²·λ·τ`, reaches the threshold.
"""

import struct
from functools import lru_cache
from math import exp, inf, log, log1p, log2, sqrt
from typing import NamedTuple

from anchorline.contracts.policy import Policy
from anchorline.contracts.records import Layer

LEVELS_PER_DOUBLING = 2
"""Importance and rate are rounded, so that a histogram tells exactly what a threshold will cost."""

REALTIME_EPOCHS = 0.75
DAILY_EPOCHS = 1.25
"""A gap below the first is real-time. One between the two is taken as an epoch."""

FEWEST_CHANGES_PER_VISIT = 0.03
REALTIME_CHANGES_PER_VISIT = 0.7
"""However ample the budget, a page is not visited within an epoch for less than this. The second holds for the
real-time layer's own budget."""

_PROFILE = struct.Struct(">Bhh??d")


class Profile(NamedTuple):
    """All that a URL's gap depends on."""

    category: int
    weight_level: int
    rate_level: int
    quiet: bool
    """It was never seen to change."""
    prominent: bool
    """It is visited at least once an epoch."""
    max_age: float

    @property
    def weight(self) -> float:
        return float(2 ** (self.weight_level / LEVELS_PER_DOUBLING))

    @property
    def rate(self) -> float:
        return float(2 ** (self.rate_level / LEVELS_PER_DOUBLING))

    @property
    def daily_score(self) -> float:
        return self.weight**2 * self.rate

    def packed(self) -> bytes:
        return _PROFILE.pack(*self)


@lru_cache(8192)
def unpacked(data: bytes) -> Profile:
    return Profile(*_PROFILE.unpack(data))


def level(value: float) -> int:
    return round(LEVELS_PER_DOUBLING * log2(value))


def worth(profile: Profile, age: float, policy: Policy) -> float:
    """What a fetch now would gain, on the threshold's scale."""
    rate = profile.rate
    if policy.recrawl == "patent":
        return profile.daily_score * age
    return profile.weight / (rate * policy.epoch) * max(0.0, 1 - (1 + rate * age) * exp(-rate * age))


def gap(profile: Profile, threshold: float, policy: Policy, realtime: bool) -> float:
    """The gap at which `worth` reaches the threshold, within its bounds. `realtime` says whose budget pays."""
    weight, rate, epoch = profile.weight, profile.rate, policy.epoch
    if policy.recrawl == "patent":
        wanted = threshold / (weight * weight * rate)
    else:
        wanted = _changes_at(threshold * epoch * rate / weight) / rate
    changes = 1.0 if profile.quiet else REALTIME_CHANGES_PER_VISIT if realtime else FEWEST_CHANGES_PER_VISIT
    wanted = max(wanted, policy.shortest_gap, min(epoch, changes / rate))
    if wanted >= REALTIME_EPOCHS * epoch:
        if wanted <= DAILY_EPOCHS * epoch or profile.prominent:
            wanted = epoch
        elif policy.recrawl == "patent":
            wanted = max(2, policy.segments) * epoch
    return min(wanted, profile.max_age)


def layer_for(gap: float, epoch: float) -> Layer:
    return (
        Layer.REALTIME if gap < REALTIME_EPOCHS * epoch else Layer.DAILY if gap <= DAILY_EPOCHS * epoch else Layer.BASE
    )


def _changes_at(share: float) -> float:
    """The x at which `1 - (1 + x)·e^(-x)` equals `share`, by Newton's method on `x - ln(1 + x)`."""
    if share >= 1:
        return inf
    goal = -log1p(-share)
    x = sqrt(2 * goal) + goal * 2 / 3
    for _ in range(2 if goal > 1e-6 else 0):
        x -= (x - log(1 + x) - goal) * (1 + x) / x
    return x
