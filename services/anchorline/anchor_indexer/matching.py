"""How a query's words become a Tantivy query, and how a text score and a rank become one score."""

from math import log, log2

from msgspec import Struct
from tantivy import Occur, Query, Searcher

from anchorline.anchor_indexer.index import EVERY, schema

FIELD_WEIGHTS = {"title": 2.0, "anchors": 1.5, "body": 1.0, "address": 0.5, "context": 0.3}
PHRASE_WEIGHTS = {"title": 1.0, "anchors": 1.0, "body": 0.5}
RANK_WEIGHT = 0.1
"""Each doubling of one plus a page's rank adds this share to its score."""


class Statistics(Struct):
    documents: int
    frequencies: dict[str, list[int]]
    """For each field, how many documents hold each word."""


def statistics_of(searcher: Searcher, words: list[str]) -> Statistics:
    return Statistics(
        searcher.doc_freq(*EVERY),
        {field: [searcher.doc_freq(field, word) for word in words] for field in FIELD_WEIGHTS},
    )


def build_query(words: list[str], every_word: bool, local: Statistics, overall: Statistics) -> Query:
    """Boosts turn this partition's measure of each word's rarity into the whole crawl's, so that scores compare."""
    own = {field: [_idf(count, local.documents) for count in local.frequencies[field]] for field in FIELD_WEIGHTS}
    true = {field: [_idf(count, overall.documents) for count in overall.frequencies[field]] for field in FIELD_WEIGHTS}
    clauses = []
    for position, word in enumerate(words):
        anywhere = [
            (
                Occur.Should,
                Query.boost_query(
                    Query.term_query(schema(), field, word, "freq"),
                    weight * true[field][position] / own[field][position],
                ),
            )
            for field, weight in FIELD_WEIGHTS.items()
        ]
        clauses.append((Occur.Must if every_word else Occur.Should, Query.boolean_query(anywhere)))
    if len(words) > 1:
        for field, weight in PHRASE_WEIGHTS.items():
            phrase = Query.phrase_query(schema(), field, list(words))
            clauses.append((Occur.Should, Query.boost_query(phrase, weight * sum(true[field]) / sum(own[field]))))
    return Query.boolean_query(clauses)


def combined(text_score: float, rank: float) -> float:
    return text_score * (1 + RANK_WEIGHT * log2(1 + rank))


def _idf(frequency: int, documents: int) -> float:
    return log(1 + (max(0, documents - frequency) + 0.5) / (frequency + 0.5))
