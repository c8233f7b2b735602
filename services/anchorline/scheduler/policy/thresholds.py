"""The thresholds at which a set of URLs spends its budget. Rates here are in fetches a second."""

from collections.abc import Sequence

from anchorline.contracts.policy import Policy
from anchorline.scheduler.policy.gaps import REALTIME_EPOCHS, Profile, gap

LOWEST_LEVEL, HIGHEST_LEVEL = -14.0, 40.0
"""A threshold lies between these powers of two."""

BISECTIONS = 16
LEAST_SHARE = 1e-6

Crowd = Sequence[tuple[Profile, int]]


def demand(crowd: Crowd, threshold: float, policy: Policy, realtime: bool) -> float:
    gaps = ((gap(profile, threshold, policy, realtime), count) for profile, count in crowd)
    return sum(count / wait for wait, count in gaps if not realtime or wait < REALTIME_EPOCHS * policy.epoch)


def shares_of(policy: Policy) -> list[float]:
    """Each category's share, then that of all other URLs."""
    shares = [category.share for category in policy.categories]
    return [*shares, max(LEAST_SHARE, 100 - sum(shares))]


def divide(budget: float, shares: Sequence[float], wants: Sequence[float]) -> list[float]:
    """By the shares, except that what one does not want goes to the others."""
    given = [0.0] * len(shares)
    order = sorted(range(len(shares)), key=lambda number: wants[number] / shares[number])
    for position, number in enumerate(order):
        given[number] = min(wants[number], budget * shares[number] / sum(shares[rest] for rest in order[position:]))
        budget -= given[number]
    return given


def thresholds(
    crowds: Sequence[Crowd], shares: Sequence[float], budget: float, policy: Policy, realtime: bool
) -> list[float]:
    """For each category, the highest threshold whose demand is no less than its part of the budget."""
    wants = [demand(crowd, 2**LOWEST_LEVEL, policy, realtime) for crowd in crowds]
    found = []
    for crowd, wanted, given in zip(crowds, wants, divide(budget, shares, wants), strict=True):
        low, high = LOWEST_LEVEL, HIGHEST_LEVEL
        for _ in range(BISECTIONS if given < wanted else 0):
            middle = (low + high) / 2
            low, high = (middle, high) if demand(crowd, 2**middle, policy, realtime) >= given else (low, middle)
        found.append(2**low)
    return found
