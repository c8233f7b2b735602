"""A word's other forms: the words in the index that have its stem.

Stemming when a query runs costs the crawl nothing, keeps the exact form apart, and needs no field for each language.
"""

from functools import cache
from itertools import takewhile

import tantivy

MAX_FORMS = 4
MIN_STEM_CHARS = 3
WORDS_WEIGHED = 300
"""Of those with the same start, the most frequent."""

STEMMERS = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "el": "greek",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nb": "norwegian",
    "nl": "dutch",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
    "ta": "tamil",
    "tr": "turkish",
}
_FIELDS = "body", "anchors"


def forms_of(searcher: tantivy.Searcher, word: str, languages: list[str]) -> dict[str, list[str]]:
    """Each with the languages in which it is one. The first language's come first, then the most frequent."""
    stems = {language: _stemmer(language).analyze(word)[0] for language in languages if word.isalpha()}
    starts = {language: _shared_start(stem, word) for language, stem in stems.items()}
    # An English stem may end in a letter that some forms lack: `library` and `libraries` are `librari`.
    starts = {language: start.removesuffix("i") or start for language, start in starts.items()}
    found: dict[str, list[str]] = {}
    words_from: dict[str, list[str]] = {}
    for language, start in starts.items():
        if len(stems[language]) >= MIN_STEM_CHARS and len(start) >= MIN_STEM_CHARS:
            if start not in words_from:
                terms = (searcher.terms_with_prefix(field, start, limit=WORDS_WEIGHED) for field in _FIELDS)
                words_from[start] = list({term: None for listed in terms for term, _ in listed if term != word})
            others = words_from[start]
            for other, stem in zip(others, _stemmer(language).analyze(" ".join(others)), strict=False):
                if stem == stems[language] and (other in found or len(found) < MAX_FORMS):
                    found.setdefault(other, []).append(language)
    return found


def _shared_start(one: str, other: str) -> str:
    return "".join(letter for letter, _ in takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False)))


@cache
def _stemmer(language: str) -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.whitespace())
    return builder.filter(tantivy.Filter.stemmer(STEMMERS[language])).build()
