"""Search over every partition, with term statistics taken over all of them."""

from collections.abc import Callable, Iterable
from heapq import nlargest

from msgspec import Struct

from anchorline.anchor_indexer import reads
from anchorline.anchor_indexer.matching import Statistics
from anchorline.contracts.records import Layer
from anchorline.errors import InputError, Unavailable
from anchorline.runtime.shards import Shards, T

MAX_QUERY_CHARS = 2000
MAX_HITS = 10_000


class Hit(Struct, frozen=True):
    url: str
    title: str
    snippet: str
    score: float
    fetched: bool
    """False for a URL that is known only from links to it."""
    layer: Layer


class Results(Struct, frozen=True):
    hits: list[Hit]
    every_word: bool = True
    """False where no page has every word, and the hits have only some."""
    missing_partitions: tuple[int, ...] = ()
    """Partitions of a cluster that did not answer. Their pages are not among the hits."""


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
    answering = _Answering(shards)
    overall = _sum(list(answering.all(lambda partition: shards.ask(reads.statistics, partition, words)).values()))
    hits, every_word = _hits(answering, words, True, overall, limit), True
    if not hits and len(words) > 1:
        hits = _hits(answering, words, False, overall, limit)
        every_word = not hits
    return Results(hits, every_word, tuple(sorted(answering.missing)))


class _Answering:
    """The partitions that have answered so far."""

    def __init__(self, shards: Shards) -> None:
        self.shards = shards
        self.missing: set[int] = set()

    def all(self, ask: Callable[[int], T], partitions: Iterable[int] | None = None) -> dict[int, T]:
        answers = {}
        for partition in set(range(self.shards.partitions) if partitions is None else partitions) - self.missing:
            try:
                answers[partition] = ask(partition)
            except Unavailable:
                self.missing.add(partition)
                if len(self.missing) == self.shards.partitions:
                    raise
        return answers


def _hits(answering: _Answering, words: list[str], every_word: bool, overall: Statistics, limit: int) -> list[Hit]:
    shards = answering.shards
    matches = answering.all(lambda partition: shards.ask(reads.matches, partition, words, every_word, overall, limit))
    best = nlargest(limit, ((score, key, partition) for partition, found in matches.items() for score, key in found))
    keys = {partition: [key for _, key, owner in best if owner == partition] for partition in {at for _, _, at in best}}
    answers = answering.all(lambda partition: shards.ask(reads.listings, partition, words, keys[partition]), keys)
    listings = {key: listing for at, found in answers.items() for key, listing in zip(keys[at], found, strict=True)}
    return [
        Hit(listing.url, listing.title, listing.snippet, round(score, 4), listing.fetched, listing.layer)
        for score, key, _ in best
        if (listing := listings.get(key))
    ]


def _sum(parts: list[Statistics]) -> Statistics:
    frequencies = {
        field: [sum(counts) for counts in zip(*(part.frequencies[field] for part in parts), strict=True)]
        for field in parts[0].frequencies
    }
    return Statistics(sum(part.documents for part in parts), frequencies)
