"""A topic, and what the pages fetched so far have taught about words.

Relevance is the cosine of a page's term vector with the topic's. The lexical distance `1/cos - 1` orders pages alike.
"""

import numpy as np

from anchorline.contracts.records import Scent
from anchorline.relevance.terms import TERMS, Ids, Vector, Weights, vector_of

RARITY_POWER = 0.7
UNSEEN_PAGES = 3
"""Rarity comes from few pages at first, so it is damped, and counts a few more."""

AGREEMENT_POWER = 2
"""A term that all the examples have counts for far more than one example's own."""

MAX_TOPIC_TERMS = 2000
_STRONG_TERMS = 20
_CONTEXT_PADDING = 10.0


class Topic:
    def __init__(self) -> None:
        self.pages = 0
        self.relevance = 1e-9
        """The sum of the squares of the pages' relevance."""
        self.counts = np.zeros((4, TERMS), np.float32)
        self._frequency, self._in_relevant, self._payoff, self._tried = self.counts
        self._weights = np.zeros(TERMS, np.float32)
        self._ids = np.zeros(0, np.intp)
        self._strong = 1.0

    def define(self, text: str, examples: list[Vector]) -> None:
        weights, agreeing = np.zeros((2, TERMS), np.float32)
        for example in examples:
            weights[example.ids] += _unit(_damped(example))
            agreeing[example.ids] += 1
        weights = _unit(weights * agreeing**AGREEMENT_POWER)
        typed = vector_of(text)
        weights[typed.ids] += _unit(_damped(typed))
        used = np.flatnonzero(weights)
        self._ids = used[np.argsort(-weights[used], kind="stable")[:MAX_TOPIC_TERMS]]
        self._weights[:] = 0
        self._weights[self._ids] = weights[self._ids]
        self._strong = float(weights[self._ids[:_STRONG_TERMS]].mean()) if len(used) else 1.0

    def count(self, page: Vector) -> None:
        self.pages += 1
        self._frequency[page.ids] += 1

    def cosine(self, page: Vector) -> float:
        rarity = self._rarity(page.ids)
        weighed = _damped(page) * rarity
        return float((weighed * rarity) @ self._weights[page.ids] / self._length() / (np.linalg.norm(weighed) + 1e-9))

    def absorb(self, page: Vector, relevance: float) -> None:
        self._in_relevant[page.ids] += relevance**2 * _damped(page)
        self.relevance += relevance**2

    def reward(self, name: Ids, surprise: float) -> None:
        """A link with these terms led to a page that was this much better than those before it."""
        self._payoff[name] += surprise
        self._tried[name] += 1

    def contexts(self, scent: Scent) -> Weights:
        """The relevance of the text around each link."""
        ids, owners = np.frombuffer(scent.contexts, "<u4").reshape(2, -1)
        squares, size = self._rarity(ids) ** 2, len(scent.targets)
        lengths = np.sqrt(np.bincount(owners, squares, size) + _CONTEXT_PADDING)
        return np.asarray(np.bincount(owners, self._weights[ids] * squares, size) / lengths / self._length())

    def name_features(self, names: Ids) -> list[Weights]:
        """For each row of terms: how much is in the topic, typical of relevant pages, rare, and known to pay off."""
        present, frequency = names > 0, self._frequency[names]
        rarity = self._rarity(names) * present
        shares = rarity / (rarity.sum(1, keepdims=True) + 1e-6)
        lift = (self._in_relevant[names] / self.relevance + 0.02) / (frequency / max(1, self.pages) + 0.05)
        return [
            (np.minimum(1, self._weights[names] / self._strong) * shares).sum(1),
            np.log((lift * shares).sum(1) + 0.1),
            np.log(np.where(present, (frequency + 0.5) / (self.pages + 1), 1).min(1)),
            (self._payoff[names] / (self._tried[names] + 1) * shares).sum(1),
        ]

    def _rarity(self, ids: Weights) -> Weights:
        return np.asarray(np.log((self.pages + UNSEEN_PAGES) / (self._frequency[ids] + 0.5)) ** RARITY_POWER)

    def _length(self) -> float:
        return float(np.linalg.norm(self._weights[self._ids] * self._rarity(self._ids))) + 1e-9


def _damped(vector: Vector) -> Weights:
    return np.asarray(1 + np.log(vector.counts, dtype=np.float32))


def _unit(weights: Weights) -> Weights:
    return np.asarray(weights / (np.linalg.norm(weights) + 1e-9))
