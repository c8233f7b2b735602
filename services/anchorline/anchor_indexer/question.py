"""A query as the partitions get it, and what they know together about its words."""

from msgspec import Struct

Words = list[str]


class Question(Struct):
    words: Words = []
    """In the order typed. All are scored."""
    phrases: list[Words] = []
    """Each must occur, as it is written."""
    pairs: list[Words] = []
    """Neighbours in a script that has no spaces. They are needed as words are."""
    anchored: list[Words] = []
    """Each must occur in an anchor."""
    excluded: list[Words] = []
    tags: list[list[str]] = []
    """A hit has one of each list."""
    excluded_tags: list[str] = []
    first_day: int | None = None
    last_day: int | None = None
    """Days since 1970."""
    every_word: bool = True


class Spread(Struct):
    """Where one word of a query occurs."""

    documents: int
    """How many hold it, or its most common form."""
    forms: dict[str, list[str]]
    """Its other forms, each with the languages that it is limited to."""


class Statistics(Struct):
    documents: int
    words: dict[str, Spread]
