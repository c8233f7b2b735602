"""How a question becomes a Tantivy query: a sum of signals, each in units of its word's rarity over the whole crawl."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from math import log, log2

from tantivy import FieldType, Occur, Query, Searcher

from anchorline.anchor_indexer.fields import BORDER, EVERY, TAGS, VOTES, WITH_POSITIONS, schema
from anchorline.anchor_indexer.question import Question, Statistics, Words

WORD_WEIGHTS = {
    "title": 0.3,
    "headings": 0.3,
    "body": 1.0,
    "rest": 0.15,
    "anchors": 1.3,
    "address": 0.1,
    "context": 0.05,
}
PHRASE_WEIGHTS = {"title": 0.2, "headings": 0.75, "body": 0.75, "anchors": 1.3}
OPENING_WEIGHTS = {"terms": 1.0}
WHOLE_WEIGHTS = {"title": 0.3, "headings": 0.3, "anchors": 1.5}
"""The query is the start of a defined term or a table's row; or all of a title, a heading or an anchor text."""

PAIR_WEIGHT = 0.2
VOTE_WEIGHT = 0.7
FORM_WEIGHT = 0.7
FORM_FIELDS = "title", "headings", "body", "anchors"
RANK_WEIGHT = 0.08
"""Each doubling of one plus a page's rank adds this share to its score."""

LENGTH_WEIGHT = 0.15
LONG_CHARS = 100_000
"""Tantivy's BM25 is too hard on long pages. Each doubling of a text gives some back, up to this length."""

FRESH_WEIGHT = 0.1
FRESH_HALF_LIFE_DAYS = 30

COMMON_DOCUMENTS = 20_000
"""A word in more is costly to follow, and says little. Alone it makes no phrase in a body, and leads no search."""

Clause = tuple[str, Query]
"""With the name of its signal."""


class Matching:
    def __init__(self, searcher: Searcher, question: Question, overall: Statistics) -> None:
        self._question = question
        self._overall = overall
        self._frequency = cache(searcher.doc_freq)
        self._documents = searcher.doc_freq(TAGS, EVERY)
        self._by_word = {word: list(self._word(word)) for word in question.words}
        self._bonuses = list(self._together(question.words))

    def signals(self) -> dict[str, Query]:
        """Their scores add up to the query's."""
        clauses = [clause for clauses in (*self._by_word.values(), self._bonuses) for clause in clauses]
        return {name: _any([query for own, query in clauses if own == name]) for name in dict(clauses)}

    def query(self) -> Query:
        question = self._question
        anywhere = {word: _any([query for _, query in clauses]) for word, clauses in self._by_word.items()}
        if question.every_word:
            words = [(Occur.Must, query) for query in anywhere.values()]
        else:
            known = sorted((word for word in anywhere if self._overall.words[word].documents), key=self._rarity)
            leading = [word for word in known if not self._common([word])] or known[-1:]
            words = [(Occur.Must, _any([anywhere.pop(word) for word in leading]))]
            words += [(Occur.Should, query) for query in anywhere.values()]
        words += [(Occur.Must, _unscored(_anywhere(pair))) for pair in question.pairs if question.every_word]
        filters = [_anywhere(phrase) for phrase in question.phrases]
        filters += [_phrase("anchors", phrase) for phrase in question.anchored]
        filters += [_any(list(map(_tag, tags))) for tags in question.tags]
        if (question.first_day, question.last_day) != (None, None):
            filters.append(
                Query.range_query(schema(), "day", FieldType.Unsigned, question.first_day or 0, question.last_day)
            )
        base = Query.boolean_query(words) if words else Query.const_score_query(_tag(EVERY), 1.0)
        return Query.boolean_query(
            [
                (Occur.Must, base),
                *((Occur.Must, _unscored(query)) for query in filters),
                *((Occur.Should, query) for _, query in self._bonuses),
                *((Occur.MustNot, _anywhere(phrase)) for phrase in question.excluded),
                *((Occur.MustNot, _tag(tag)) for tag in question.excluded_tags),
            ]
        )

    def _word(self, word: str) -> Iterator[Clause]:
        forms, rarity = self._overall.words[word].forms, self._rarity(word)
        for field, weight in WORD_WEIGHTS.items():
            options = [self._weighed(field, [word], weight * rarity)]
            for form, languages in forms.items() if field in FORM_FIELDS else ():
                options.append(_in_languages(self._weighed(field, [form], FORM_WEIGHT * weight * rarity), languages))
            if found := [option for option in options if option]:
                yield field, found[0] if len(found) == 1 else Query.disjunction_max_query(found)
        for field in VOTES:
            if terms := [_phrase(field, [form]) for form in (word, *forms) if self._frequency(field, form)]:
                yield "votes", Query.const_score_query(_any(terms), VOTE_WEIGHT * rarity)

    def _together(self, words: Words) -> Iterator[Clause]:
        wanted = [
            (f"whole {field}", field, [BORDER, *words, BORDER], weight) for field, weight in WHOLE_WEIGHTS.items()
        ]
        wanted += [(f"start of {field}", field, [BORDER, *words], weight) for field, weight in OPENING_WEIGHTS.items()]
        if len(words) > 1:
            fields = [field for field in PHRASE_WEIGHTS if field != "body" or not self._common(words)]
            wanted += [(f"phrase in {field}", field, words, PHRASE_WEIGHTS[field]) for field in fields]
        if len(words) > 2:
            wanted += [
                ("pairs", "body", list(pair), PAIR_WEIGHT) for pair in pairwise(words) if not self._common(list(pair))
            ]
        for name, field, phrase, weight in wanted if words else ():
            rarity = sum(self._rarity(word) for word in phrase if word != BORDER)
            if query := self._weighed(field, phrase, weight * rarity):
                yield name, query

    def _common(self, words: Words) -> bool:
        return all(self._overall.words[word].documents > COMMON_DOCUMENTS for word in words)

    def _rarity(self, word: str) -> float:
        return _idf(self._overall.words[word].documents, self._overall.documents)

    def _weighed(self, field: str, words: Words, weight: float) -> Query | None:
        """BM25, with `weight` in place of the rarity that Tantivy finds in this field of this partition."""
        frequencies = [self._frequency(field, word) for word in words]
        if not (all(frequencies) and weight):
            return None
        own = sum(_idf(frequency, self._documents) for frequency in frequencies)
        return Query.boost_query(_phrase(field, words), weight / own)


def rank_factor(rank: float) -> float:
    return 1 + RANK_WEIGHT * log2(1 + rank)


def length_factor(chars: int) -> float:
    return 1 + LENGTH_WEIGHT * log2(1 + min(chars, LONG_CHARS) / 1000)


def fresh_factor(dated: int, today: int) -> float:
    """Only a page that gives its own date has one."""
    return 1 + FRESH_WEIGHT * 0.5 ** (max(0, today - dated) / FRESH_HALF_LIFE_DAYS) if dated else 1.0


def _phrase(field: str, words: Words) -> Query:
    if len(words) == 1:
        return Query.term_query(schema(), field, words[0], "freq")
    return Query.phrase_query(schema(), field, list(words))


def _anywhere(words: Words) -> Query:
    return _any([_phrase(field, words) for field in WITH_POSITIONS])


def _in_languages(query: Query | None, languages: list[str]) -> Query | None:
    if query is None or not languages:
        return query
    return query.and_must_match(_unscored(_any([_tag(f"lang:{language}") for language in languages])))


def _tag(tag: str) -> Query:
    return Query.term_query(schema(), TAGS, tag, "basic")


def _any(queries: list[Query]) -> Query:
    return queries[0] if len(queries) == 1 else Query.boolean_query([(Occur.Should, query) for query in queries])


def _unscored(query: Query) -> Query:
    return Query.const_score_query(query, 0.0)


def _idf(frequency: int, documents: int) -> float:
    return log(1 + (max(0, documents - frequency) + 0.5) / (frequency + 0.5))
