"""Other crawl orders, walked over a site's link graph with no network."""

import heapq
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count

from anchorline.relevance.terms import vector_of
from anchorline.relevance.topic import Topic
from bench.wikispeedia import Wiki


class Baselines:
    def __init__(self, site: Wiki) -> None:
        self._site, self._topic = site, Topic()
        self._vectors = {path: vector_of(f"{site.titles[path]} {text}") for path, text in site.texts.items()}
        for vector in self._vectors.values():
            self._topic.count(vector)

    def breadth_first(self, starts: list[str]) -> Iterator[str]:
        return self._walk(starts, lambda parent, child: 0)

    def highest_degree(self, starts: list[str]) -> Iterator[str]:
        return self._walk(starts, lambda parent, child: len(self._site.links[child]))

    def best_first(self, starts: list[str], text: str = "") -> Iterator[str]:
        """By the parent's similarity. It knows each word's rarity over the whole site, as no crawler does."""
        self._topic.define(text, [] if text else [self._vectors[path] for path in starts])
        cosine = cache(lambda path: self._topic.cosine(self._vectors[path]))
        return self._walk(starts, lambda parent, child: cosine(parent))

    def _walk(self, starts: list[str], score: Callable[[str, str], float]) -> Iterator[str]:
        order, done = count(), set()
        queue = [(-float("inf"), next(order), path) for path in starts]
        while queue:
            if (path := heapq.heappop(queue)[2]) not in done:
                done.add(path)
                yield path
                for child in self._site.links[path]:
                    if child not in done and child in self._vectors:
                        heapq.heappush(queue, (-score(path, child), next(order), child))
