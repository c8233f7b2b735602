"""Guesses which unfetched URL is the most relevant, from all the links to it that have been seen.

A score is a weighted sum of cues, on a scale of log odds. None is a threshold, so where nothing promises much, the
crawl goes on through the least bad pages. Three cues are learnt as it goes: which pages' links, which places among
those links, and which words of anchors and URLs have led to better pages than expected.
"""

import zlib
from math import log

import numpy as np
from msgspec import msgpack

from anchorline.contracts.records import Scent
from anchorline.relevance.cues import NAME_TERMS
from anchorline.relevance.terms import Vector, Weights
from anchorline.relevance.topic import Topic

WEIGHTS = {
    "parents' relevance, summed": (0.41, 0.64),
    "parents' relevance, best": (-0.73, -0.43),
    "parents' relevance, mean": (1.06, 0.05),
    "inlinks": (-0.1, -0.46),
    "context, summed": (0.56, 0.23),
    "context, best": (-0.23, 0.15),
    "payoff of the best parent's links": (0.24, 0.37),
    "payoff of the links beside it": (0.62, 0.82),
    "name in the topic": (2.53, 0.55),
    "name in relevant pages": (0.71, 0.66),
    "name's frequency": (-0.12, -0.35),
    "name's payoff": (1.32, 2.88),
}
"""For a topic that is typed, and for one with example pages. `python -m bench.cues` fits them."""

MAX_PROSPECTS = 20_000
"""Past this the worse half loses its cues, until another link to it is seen."""

EXAMPLE_SHARE = 0.5
"""An example resembles the topic more than any other page can."""

NEIGHBOURS = 2
_RECENT_PAGES = 10

LINK = np.dtype(
    [
        ("name", "<u4", NAME_TERMS),
        ("parent", "<u4"),
        ("place", "<i4"),
        ("relevance", "<f4"),
        ("share", "<f4"),
        ("context", "<f4"),
    ]
)
_INLINKS, _SHARES, _BEST, _SUM, _CONTEXTS, _BEST_CONTEXT, _PAYOFF, _TRIED, _NEAR_PAYOFF, _NEAR_TRIED, _COLUMNS = range(
    11
)


class Compass:
    def __init__(self) -> None:
        self.topic = Topic()
        self.best = 1e-6
        self._usual = 0.0
        self._learnt = 0
        self._slots: dict[bytes, int] = {}
        self._keys: list[bytes] = []
        self._sums = np.zeros((_COLUMNS, 0), np.float32)
        self._links = np.zeros(0, LINK)
        """For each URL, its link from the most relevant page."""

    def read(self, key: bytes, scent: Scent, example: bool) -> tuple[float, Weights]:
        """Learn from a page. Gives its relevance and its links."""
        page = Vector.unpack(scent.terms)
        self.topic.count(page)
        cosine = self.topic.cosine(page)
        relevance = cosine * (EXAMPLE_SHARE if example else 1) + 1e-4
        self.topic.absorb(page, relevance)
        self.learn(key, relevance)
        links = np.zeros(len(scent.targets), LINK)
        links["name"] = np.frombuffer(scent.names, "<u4").reshape(-1, NAME_TERMS)
        links["parent"], links["place"], links["relevance"] = int.from_bytes(key[-4:]), np.arange(len(links)), relevance
        links["share"], links["context"] = relevance**2 * 30 / (len(links) + 10), self.topic.contexts(scent)
        return cosine, links

    def learn(self, key: bytes, relevance: float) -> None:
        self.best = max(self.best, relevance)
        if (slot := self._slots.pop(key, None)) is None:
            return
        self._sums[_INLINKS, slot] = 0
        self._learnt += 1
        self._usual += (relevance - self._usual) / min(self._learnt, _RECENT_PAGES)
        surprise, link = log(relevance / self._usual), self._links[slot]
        self.topic.reward(link["name"], surprise)
        siblings = np.flatnonzero(self._links["parent"][: len(self._keys)] == link["parent"])
        near = siblings[np.abs(self._links["place"][siblings] - link["place"]) <= NEIGHBOURS]
        for column, slots, step in (
            (_PAYOFF, siblings, surprise),
            (_TRIED, siblings, 1),
            (_NEAR_PAYOFF, near, surprise),
            (_NEAR_TRIED, near, 1),
        ):
            self._sums[column, slots] += step

    def add(self, keys: list[bytes], links: Weights) -> None:
        if not keys:
            return
        if len(self._keys) + len(keys) > len(self._links):
            self._make_room(len(keys))
        for key in keys:
            if key not in self._slots:
                self._slots[key] = len(self._keys)
                self._keys.append(key)
        slots = np.array([self._slots[key] for key in keys])
        sums, better = self._sums[:, slots], links["relevance"] > self._sums[_BEST, slots]
        self._links[slots[better]] = links[better]
        sums[_INLINKS] += 1
        sums[_SHARES] += links["share"]
        sums[_SUM] += links["relevance"]
        sums[_CONTEXTS] += links["context"]
        sums[_BEST] = np.maximum(sums[_BEST], links["relevance"])
        sums[_BEST_CONTEXT] = np.maximum(sums[_BEST_CONTEXT], links["context"])
        self._sums[:, slots] = sums
        self.best = max(self.best, float(links["relevance"][0]))

    def forget(self, key: bytes) -> None:
        if (slot := self._slots.pop(key, None)) is not None:
            self._sums[_INLINKS, slot] = 0

    def ranking(self, typed: bool, limit: int) -> list[tuple[float, bytes]]:
        """The best first."""
        slots, features = self.features()
        scores = np.array([weights[not typed] for weights in WEIGHTS.values()], np.float32) @ features
        order = np.argsort(-scores, kind="stable")[:limit]
        return list(zip(scores[order].tolist(), map(self._keys.__getitem__, slots[order].tolist()), strict=True))

    def features(self) -> tuple[Weights, Weights]:
        """The slots in use, and a row for each cue of `WEIGHTS`."""
        slots = np.flatnonzero(self._sums[_INLINKS])
        sums, best = self._sums[:, slots], self.best
        rows = [
            np.log(sums[_SHARES] / best**2 + 0.01),
            np.log(sums[_BEST] / best + 0.02),
            np.log(sums[_SUM] / sums[_INLINKS] / best + 0.02),
            np.log(sums[_INLINKS]),
            np.log(sums[_CONTEXTS] / best + 0.05),
            np.log(sums[_BEST_CONTEXT] / best + 0.05),
            sums[_PAYOFF] / (sums[_TRIED] + 1),
            sums[_NEAR_PAYOFF] / (sums[_NEAR_TRIED] + 1),
        ]
        return slots, np.array([*rows, *self.topic.name_features(self._links["name"][slots])], np.float32)

    def packed(self) -> bytes:
        slots, topic = np.flatnonzero(self._sums[_INLINKS]), self.topic
        numbers = self.best, self._usual, self._learnt, topic.pages, topic.relevance
        arrays = topic.counts, self._sums[:, slots], self._links[slots]
        keys = [self._keys[slot] for slot in slots.tolist()]
        return zlib.compress(msgpack.encode([numbers, keys, *(array.tobytes() for array in arrays)]), 1)

    def unpack(self, packed: bytes) -> None:
        numbers, self._keys, counts, sums, links = msgpack.decode(zlib.decompress(packed))
        self.best, self._usual, self._learnt, self.topic.pages, self.topic.relevance = numbers
        self.topic.counts[:] = np.frombuffer(counts, np.float32).reshape(self.topic.counts.shape)
        self._sums = np.frombuffer(sums, np.float32).reshape(_COLUMNS, len(self._keys)).copy()
        self._links = np.frombuffer(links, LINK).copy()
        self._slots = {key: slot for slot, key in enumerate(self._keys)}

    def _make_room(self, more: int) -> None:
        crowded = len(self._slots) > MAX_PROSPECTS
        keys = [key for _, key in self.ranking(False, MAX_PROSPECTS // 2)] if crowded else list(self._slots)
        slots, size = [self._slots[key] for key in keys], 3 * len(keys) // 2 + more + 256
        sums, links = np.zeros((_COLUMNS, size), np.float32), np.zeros(size, LINK)
        sums[:, : len(keys)], links[: len(keys)] = self._sums[:, slots], self._links[slots]
        self._sums, self._links, self._keys, self._slots = (
            sums,
            links,
            keys,
            {key: slot for slot, key in enumerate(keys)},
        )
