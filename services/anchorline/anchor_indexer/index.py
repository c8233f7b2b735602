"""The search index: a Tantivy projection of the anchor indexer's rows.

Ranks are not in it. They are read from the store when a query runs, so a rank run rewrites no document.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

import tantivy

from anchorline.anchor_indexer.entries import Entry, entry_for
from anchorline.anchor_indexer.tables import (
    ALIAS_TABLE,
    ANCHOR_TABLE,
    FORWARD_TABLE,
    LAYER_TABLE,
    PAGE_TABLE,
    URGENT_TABLE,
    Tables,
)
from anchorline.contracts.store import Backend, Store
from anchorline.urls.fingerprints import FINGERPRINT_BYTES
from anchorline.urls.sites import without_scheme

WRITER_HEAP_BYTES = 64 * 2**20
MAX_WORD_BYTES = 120
ENTRIES_PER_VIEW = 100
"""A view of the store caches what it reads, so it is renewed this often."""

EVERY = "every", "document"
"""A term that each document has. Like Tantivy's own statistics, it counts deleted documents until a merge."""

_ANALYZER = "words"
_SOON = PAGE_TABLE + ALIAS_TABLE
_IN_BULK = ANCHOR_TABLE + FORWARD_TABLE + LAYER_TABLE


@cache
def analyzer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in (tantivy.Filter.remove_long(MAX_WORD_BYTES), tantivy.Filter.lowercase(), tantivy.Filter.ascii_fold()):
        builder = builder.filter(step)
    return builder.build()


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("key", stored=True, tokenizer_name="raw", index_option="basic")
    for field in (EVERY[0], "layer"):
        builder.add_text_field(field, tokenizer_name="raw", index_option="basic")
    for field in ("title", "body", "anchors"):
        builder.add_text_field(field, tokenizer_name=_ANALYZER)
    for field in ("address", "context"):
        builder.add_text_field(field, tokenizer_name=_ANALYZER, index_option="freq")
    return builder.build()


def open_index(folder: Path) -> tantivy.Index:
    index = tantivy.Index(schema(), str(folder))
    index.config_reader("manual")
    index.register_tokenizer(_ANALYZER, analyzer())
    return index


class SearchIndex:
    def __init__(self, folder: Path) -> None:
        self._index = open_index(folder)
        self._writer: tantivy.IndexWriter | None = None

    def touched(self, keys: Sequence[bytes]) -> tuple[set[bytes], set[bytes], set[bytes]]:
        at_once, soon, in_bulk = (
            {key[1 : 1 + FINGERPRINT_BYTES] for key in keys if key[0] in tables}
            for tables in (URGENT_TABLE, _SOON, _IN_BULK)
        )
        return at_once, soon - at_once, in_bulk

    def update(self, backend: Backend, subjects: Iterable[bytes]) -> None:
        self._index.reload()
        may_exist = self._index.searcher().num_docs > 0
        self._writer = self._writer or self._index.writer(WRITER_HEAP_BYTES, num_threads=2)
        remaining = iter(subjects)
        while keys := list(islice(remaining, ENTRIES_PER_VIEW)):
            tables = Tables(Store(backend))
            for key in keys:
                if may_exist:
                    self._writer.delete_documents_by_term("key", key.hex())
                if entry := entry_for(tables, key):
                    self._writer.add_document(_document(key, entry))
        self._writer.commit()

    def rest(self, finish: bool) -> None:
        if self._writer and finish:
            self._writer.wait_merging_threads()
        self._writer = None


def _document(key: bytes, entry: Entry) -> tantivy.Document:
    document = tantivy.Document()
    document.add_text("key", key.hex())
    document.add_text(*EVERY)
    document.add_text("layer", entry.layer)
    document.add_text("address", unquote(without_scheme(entry.url)))
    document.add_text("title", entry.title)
    document.add_text("body", entry.text)
    votes: dict[str, int] = {}
    for summary in entry.summaries:
        for text, count in zip(summary.texts, summary.votes, strict=True):
            votes[text] = votes.get(text, 0) + count
        document.add_text("context", " ".join(summary.contexts))
    # A value of its own for each text, so that no phrase spans two. Repeats grow with the logarithm of the votes.
    for text, count in votes.items():
        for _ in range(count.bit_length()):
            document.add_text("anchors", text)
    return document
