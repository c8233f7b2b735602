"""The search index: a Tantivy projection of the anchor indexer's rows."""

from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path

import tantivy

from anchorline.anchor_indexer import tables as names
from anchorline.anchor_indexer.entries import entry_for
from anchorline.anchor_indexer.fields import document_of, open_index
from anchorline.anchor_indexer.tables import Tables
from anchorline.contracts.store import Backend, Store
from anchorline.urls.fingerprints import FINGERPRINT_BYTES

WRITER_HEAP_BYTES = 96 * 2**20
ENTRIES_PER_VIEW = 100
"""A view of the store caches what it reads, so it is renewed this often."""

_SOON = names.PAGE_TABLE + names.ALIAS_TABLE
_IN_BULK = names.ANCHOR_TABLE + names.FORWARD_TABLE + names.LAYER_TABLE + names.OUTDATED_TABLE


class SearchIndex:
    def __init__(self, folder: Path) -> None:
        self._index = open_index(folder)
        self._writer: tantivy.IndexWriter | None = None

    def touched(self, keys: Sequence[bytes]) -> tuple[set[bytes], set[bytes], set[bytes]]:
        starts = {key[: 1 + FINGERPRINT_BYTES] for key in keys}
        at_once, soon, in_bulk = (
            {start[1:] for start in starts if start[0] in tables} for tables in (names.URGENT_TABLE, _SOON, _IN_BULK)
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
                    self._writer.add_document(document_of(tables, key, entry))
        self._writer.commit()

    def rest(self, finish: bool) -> None:
        if self._writer and finish:
            self._writer.wait_merging_threads()
        self._writer = None
