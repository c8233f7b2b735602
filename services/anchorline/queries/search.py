"""Search over every partition, with term statistics taken over all of them."""

from msgspec import Struct

from anchorline.anchor_indexer import reads
from anchorline.anchor_indexer.matching import Statistics
from anchorline.errors import InputError
from anchorline.runtime.shards import Shards

MAX_QUERY_CHARS = 2000
MAX_HITS = 10_000


class Hit(Struct, frozen=True):
    url: str
    title: str
    snippet: str
    score: float
    fetched: bool
    """False for a URL that is known only from links to it."""


class Results(Struct, frozen=True):
    hits: list[Hit]
    every_word: bool = True
    """False where no page has every word, and the hits have only some."""


def search(shards: Shards, query: str, limit: int) -> Results:
    if not 1 <= limit <= MAX_HITS:
        raise InputError(f"the limit must be from 1 to {MAX_HITS}, not {limit}")
    if len(query) > MAX_QUERY_CHARS:
        raise InputError(f"the query is longer than {MAX_QUERY_CHARS} characters")
    if not query.strip():
        raise InputError("the query is empty")
    words = reads.words_of(query.encode(errors="replace").decode())
    if not words:
        return Results([])
    overall = _sum([shards.ask(reads.statistics, partition, words) for partition in range(shards.partitions)])
    if (hits := _hits(shards, words, True, overall, limit)) or len(words) == 1:
        return Results(hits)
    hits = _hits(shards, words, False, overall, limit)
    return Results(hits, every_word=not hits)


def _hits(shards: Shards, words: list[str], every_word: bool, overall: Statistics, limit: int) -> list[Hit]:
    matches = [
        (score, key, partition)
        for partition in range(shards.partitions)
        for score, key in shards.ask(reads.matches, partition, words, every_word, overall, limit)
    ]
    best = sorted(matches, reverse=True)[:limit]
    listings: dict[bytes, reads.Listing | None] = {}
    for partition in {partition for _, _, partition in best}:
        keys = [key for _, key, owner in best if owner == partition]
        listings.update(zip(keys, shards.ask(reads.listings, partition, words, keys), strict=True))
    return [
        Hit(listing.url, listing.title, listing.snippet, round(score, 4), listing.fetched)
        for score, key, _ in best
        if (listing := listings[key])
    ]


def _sum(parts: list[Statistics]) -> Statistics:
    frequencies = {
        field: [sum(counts) for counts in zip(*(part.frequencies[field] for part in parts), strict=True)]
        for field in parts[0].frequencies
    }
    return Statistics(sum(part.documents for part in parts), frequencies)
