"""Follows redirects and duplicates to the page that stands for them."""

from collections import defaultdict
from collections.abc import Iterable

from anchorline.anchor_indexer import reads
from anchorline.runtime.shards import Shards
from anchorline.urls.fingerprints import fingerprint, partition_of

MAX_ALIAS_HOPS = 12


def canonicals(shards: Shards, urls: Iterable[str]) -> dict[str, str | None]:
    """Where each URL's aliases end; None for a loop."""
    ends: dict[str, str | None] = {}
    reached = {url: url for url in urls}
    for _ in range(MAX_ALIAS_HOPS):
        by_partition = defaultdict(list)
        for url in set(reached.values()):
            by_partition[partition_of(fingerprint(url), shards.partitions)].append(url)
        onward: dict[str, str] = {}
        for partition, asked in by_partition.items():
            answers = shards.ask(reads.alias_targets, partition, [fingerprint(url) for url in asked])
            onward.update(zip(asked, answers, strict=True))
        ends.update((url, here) for url, here in reached.items() if not onward[here])
        reached = {url: onward[here] for url, here in reached.items() if onward[here]}
    return ends | dict.fromkeys(reached)
