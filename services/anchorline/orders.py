"""Turns what the operator asks of a crawl into commands for the scheduler's partitions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec import structs

from anchorline.config.sources import Given
from anchorline.contracts.policy import Policy
from anchorline.contracts.records import Action, Command
from anchorline.contracts.shapes import Message
from anchorline.contracts.topics import COMMANDS, chunks
from anchorline.errors import ConfirmationNeeded
from anchorline.formats.seeds import read_seeds
from anchorline.runtime.shards import Shards
from anchorline.scheduler import reads as scheduler
from anchorline.urls.fingerprints import partition_of, site_tag
from anchorline.urls.normalise import from_typed
from anchorline.urls.sites import host_of, is_address, name_of

Seeds = Mapping[str, bool]
"""Each seed, with whether its host may be on a private address."""


def gather_seeds(typed: Iterable[str], seed_file: Path | None, given: Given) -> Seeds:
    """A list may be somebody else's, so a name in one opens no private address. A literal address is plain to see."""
    seed_file = seed_file or given.seed_file
    listed = given.seeds + (read_seeds(seed_file) if seed_file else [])
    named = dict.fromkeys(map(from_typed, typed), True)
    return named | {url: is_address(name_of(host_of(url))) for url in listed if url not in named}


def new_policy(shards: Shards, changes: Mapping[str, Any], seeds: Seeds, confirmed: bool) -> Policy:
    stored = shards.ask(scheduler.policy, 0)
    policy = structs.replace(stored or Policy(), **changes)
    if stored and not confirmed and policy.bounds() != stored.bounds():
        owned = _by_partition(seeds, shards.partitions)
        lost = sum(shards.ask(scheduler.pages_lost, part, policy, owned[part]) for part in range(shards.partitions))
        if lost:
            raise ConfirmationNeeded(lost)
    return policy


def commands(policy: Policy, seeds: Seeds, refresh: bool, partitions: int) -> list[Message]:
    messages = []
    owned = _by_partition(seeds, partitions)
    for partition in range(partitions):
        orders = [Command(Action.SET_POLICY, policy)]
        for exempt in (True, False):
            urls = (url for url in owned[partition] if seeds[url] is exempt)
            orders += [Command(Action.SEED, urls=tuple(chunk), exempt=exempt) for chunk in chunks(urls, _cost)]
        if refresh:
            orders.append(Command(Action.REFRESH))
        messages += [Message(COMMANDS, partition, order) for order in orders]
    return messages


def _by_partition(seeds: Seeds, partitions: int) -> dict[int, list[str]]:
    owned = defaultdict(list)
    for url in seeds:
        owned[partition_of(site_tag(host_of(url)), partitions)].append(url)
    return owned


def _cost(url: str) -> int:
    return len(url) + 200  # Each seed is several rows, so a command holds fewer than would fit.
