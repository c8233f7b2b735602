"""The real scheduler on a simulated clock."""

from contextlib import closing
from itertools import pairwise
from random import Random

import pytest

from anchorline import orders
from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.policy import Policy
from anchorline.contracts.records import Fetch, Page
from anchorline.queries.status import status
from anchorline.scheduler.policy.window import MAX_WINDOW, window
from tests.support.simulation import Simulation
from tests.support.sites import links

DAY = 86_400


def crawl_of(path, fetch, seeds, policy, partitions=1, seed=0, faults=False):
    crawl = Simulation(path, partitions, Random(seed), fetch, faults)
    crawl.send(orders.commands(policy, dict.fromkeys(seeds, False), False, partitions))
    return closing(crawl)


@pytest.mark.parametrize(
    ("outcome", "code", "first_gaps"),
    [
        (Outcome.THROTTLED, 429, [60, 120, 240, 480]),
        (Outcome.SERVER_ERROR, 500, [1, 4, 120, 480]),
        (Outcome.UNREACHABLE, 0, [1, 4, 120, 480]),
        (Outcome.UNKNOWN_HOST, 0, [3600, 7200, 14_400, 28_800]),
    ],
)
def test_back_off_grows_to_a_day(tmp_path, outcome, code, first_gaps):
    times = []

    def fetch(lease, now):
        times.append(now)
        return Page(Fetch(lease, outcome if len(times) < 16 else Outcome.GONE, code, finished_at=now))

    with crawl_of(tmp_path, fetch, ["http://a.test/"], Policy()) as crawl:
        crawl.drain(2 * DAY)
    gaps = [round(later - earlier) for earlier, later in pairwise(times)]
    assert gaps[:4] == first_gaps
    assert gaps[-1] == max(gaps) == DAY


@pytest.mark.parametrize("seed", range(8))
def test_the_page_limit_is_met_exactly_whatever_repeats_or_comes_late(tmp_path, seed):
    fetched, hosts = set(), [f"http://site{number}.test/" for number in range(6)]

    def fetch(lease, now):
        fetched.add(lease.url)
        body = links(*range(Random(lease.url).randint(0, 25)), *(host + "x" for host in hosts)).encode()
        return Page(Fetch(lease, Outcome.FETCHED, 200, finished_at=now, seconds=0.001), "text/html", body=body)

    with crawl_of(tmp_path, fetch, hosts, Policy(delay=0, max_pages=23), 4, seed, faults=True) as crawl:
        crawl.drain()
        assert len(fetched) == status(crawl.shards, crawl.now).fetched == 23
        crawl.send(orders.commands(Policy(delay=0, max_pages=41), {}, False, 4))
        crawl.drain()
        assert len(fetched) == 41


def test_a_window_is_small_for_a_polite_pace_and_bounded_for_any():
    assert window(delay=1, connections=1, fetch_seconds=0.2, round_trip=0.1) == 2
    assert window(delay=0, connections=256, fetch_seconds=0.001, round_trip=60) == MAX_WINDOW
