"""How often a feed or a sitemap is polled."""

from collections.abc import Sequence

from anchorline.contracts.policy import Policy

KEPT_PER_POLL = 0.8
RECENT_EPOCHS = 7
MOST_POLLS_PER_EPOCH = {True: 288, False: 6}
MOST_PINGS_PER_EPOCH = {True: 86_400 // 5, False: 24}
"""Both are by whether the site is trusted."""

QUIET_SITEMAP_EPOCHS = 7


def first_pace(times: Sequence[float], now: float, policy: Policy) -> tuple[float, float]:
    """Posts, and the seconds that they took, by a feed's own dates. From then on only new links count."""
    window = RECENT_EPOCHS * policy.epoch
    recent = [time for time in times if time > now - window]
    if len(recent) < max(2, len(times)):
        return len(recent), window
    return len(recent), max(policy.epoch / 24, now - min(recent))


def next_pace(posts: float, span: float, new_posts: int, gap: float) -> tuple[float, float]:
    return KEPT_PER_POLL * posts + new_posts, KEPT_PER_POLL * span + gap


def feed_interval(posts: float, span: float, trusted: bool, policy: Policy) -> float:
    """About once for each post, and at least once an epoch."""
    shortest = max(policy.shortest_gap, policy.epoch / MOST_POLLS_PER_EPOCH[trusted])
    return min(policy.epoch, max(shortest, span / posts)) if posts else policy.epoch


def longer(interval: float, longest: float, policy: Policy) -> float:
    return min(longest, max(policy.epoch, 2 * interval))
