"""The feeds that a crawl knows, and what became of submissions."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from anchorline.anchor_indexer import reads as indexer
from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.submissions import Receipt
from anchorline.queries.paging import rows_of
from anchorline.queries.times import moment
from anchorline.runtime.shards import Shards
from anchorline.scheduler import reads as scheduler
from anchorline.scheduler.subscriptions import Reason
from anchorline.urls.fingerprints import fingerprint, partition_of

_FEEDS_PER_READ = 1000


class Feed(Struct, frozen=True):
    url: str
    reason: Reason
    """How it came to be known."""
    polled: bool
    objection: str
    """Why it is not polled."""
    outcome: Outcome | None
    polled_at: datetime | None
    next_poll: datetime | None
    hub: str
    pushed_until: datetime | None
    """When its WebSub subscription ends."""


def feeds(shards: Shards) -> Iterator[Feed]:
    for polling in rows_of(shards, scheduler.feeds, _FEEDS_PER_READ):
        feed, row = polling.subscription, polling.row
        polled_at, next_poll, until = (
            moment(time) if time else None for time in (row.fetched_at, polling.next_poll, feed.hub_until)
        )
        objection = polling.objection
        yield Feed(feed.url, feed.reason, not objection, objection, row.outcome, polled_at, next_poll, feed.hub, until)


def receipts(shards: Shards, url: str) -> list[Receipt]:
    partition = partition_of(fingerprint(url), shards.partitions)
    found = shards.ask(indexer.receipts, partition, url) + shards.ask(scheduler.receipts, partition, url)
    return sorted(found, key=lambda receipt: (receipt.at, not receipt.first))
