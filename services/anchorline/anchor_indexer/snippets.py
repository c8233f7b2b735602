"""The few lines of a hit that show why it was found."""

import re

import tantivy

from anchorline.anchor_indexer.entries import Entry
from anchorline.anchor_indexer.fields import schema
from anchorline.anchor_indexer.words import GAP, analyzer, composed, prepare, words_of

SNIPPET_CHARS = 200
SEARCHED_CHARS = 6000
"""Of a long text, this much from where the rarest word first occurs."""

ANCHORS_SHOWN = 5

Highlights = list[tuple[int, int]]

_WORD = re.compile(r"[^\W_]+")


class Snippets:
    def __init__(self, searcher: tantivy.Searcher, words: list[str]) -> None:
        """`words` has the rarest first."""
        self._words = words
        terms = [(tantivy.Occur.Should, tantivy.Query.term_query(schema(), "body", word)) for word in words]
        self._generator = tantivy.SnippetGenerator.create(
            searcher, tantivy.Query.boolean_query(terms), schema(), "body"
        )
        self._generator.set_max_num_chars(SNIPPET_CHARS)

    def of(self, entry: Entry) -> tuple[str, Highlights]:
        text = (
            self._passage(entry.text.main) if entry.text.encoded else composed(" · ".join(self.said_about(entry, True)))
        )
        if len(text) > SNIPPET_CHARS:
            text = text[:SNIPPET_CHARS].rsplit(" ", 1)[0]
        return text, self._highlights(text)

    def said_about(self, entry: Entry, everything: bool) -> list[str]:
        """Anchor texts, the best matches first. With `everything`, the others too, and the contexts that match."""
        words = set(self._words)
        matched = {
            text: len(words.intersection(words_of(text))) for summary in entry.summaries for text in summary.texts
        }
        for context in (context for summary in entry.summaries for context in summary.contexts if everything):
            if count := len(words.intersection(words_of(context))):
                matched.setdefault(context, count)
        best = sorted((text for text in matched if everything or matched[text]), key=lambda text: -matched[text])
        return [" ".join(text.split()) for text in best[: SNIPPET_CHARS if everything else ANCHORS_SHOWN]]

    def _passage(self, main: str) -> str:
        start = 0
        if len(main) > SEARCHED_CHARS:
            lowered = main.lower()
            found = next((at for word in self._words if (at := lowered.find(word)) >= 0), 0)
            start = 0 if found < SEARCHED_CHARS / 2 else max(found - 1000, main.rfind("\n", 0, found))
        text = composed(" ".join(main[start : start + SEARCHED_CHARS].split()))
        prepared = prepare(text)
        fragment = self._generator.snippet_from_doc(tantivy.Document(body=prepared)).fragment()
        at = prepared.find(fragment)
        return text[at - prepared.count(GAP, 0, at) :].lstrip()

    def _highlights(self, text: str) -> Highlights:
        prepared, words, spans = prepare(text), set(self._words), Highlights()
        for match in _WORD.finditer(prepared):
            if not words.isdisjoint(analyzer().analyze(match[0])):
                start = match.start() - prepared.count(GAP, 0, match.start())
                joined = spans.pop()[0] if spans and spans[-1][1] == start else start
                spans.append((joined, start + len(match[0])))
        return spans
