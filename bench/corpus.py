"""A made-up language, with words as unevenly used as real ones."""

from random import Random

import numpy as np

WORDS = 200_000


def _spelling(number: int) -> str:
    """Common words are short."""
    random = Random(number)
    syllables = 1 + len(str(number)) // 2 + (number > 50)
    return "".join(random.choice("bcdfghjklmnprstvwz") + random.choice("aeiou") for _ in range(syllables))


class Language:
    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)
        self._words = np.array([_spelling(number) for number in range(WORDS)], object)

    def words(self, count: int, rarer_than: int = 1) -> list[str]:
        """By Zipf's law."""
        places = rarer_than * (WORDS / rarer_than) ** self._random.random(count)
        return self._words[places.astype(int) - 1].tolist()

    def text(self, count: int, rarer_than: int = 1) -> str:
        return " ".join(self.words(count, rarer_than))
