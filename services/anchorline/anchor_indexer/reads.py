"""Questions that one anchor indexer partition answers."""

from itertools import islice
from pathlib import Path

import tantivy
from msgspec import Struct

from anchorline.anchor_indexer.entries import Entry, entry_for
from anchorline.anchor_indexer.index import analyzer, open_index, schema
from anchorline.anchor_indexer.matching import Statistics, build_query, combined, statistics_of
from anchorline.anchor_indexer.summary import sample_inlinks
from anchorline.anchor_indexer.tables import Alias, Inlink, PageRow, RankRow, Tables, Tally
from anchorline.contracts.receipts import ReceiptLog
from anchorline.contracts.records import Layer
from anchorline.contracts.shapes import Shard
from anchorline.contracts.submissions import Receipt

CANDIDATES = 300
"""How many of the best text matches, beyond those asked for, are weighed by their rank."""

SNIPPET_CHARS = 200
SNIPPET_SEARCH_CHARS = 200_000
KEPT_SEARCHERS = 256

_searchers: dict[Path, tuple[object, tantivy.Searcher]] = {}


class Stored(Struct):
    page: PageRow | None
    text: str
    alias: Alias | None


class Listing(Struct):
    url: str
    title: str
    snippet: str
    fetched: bool
    layer: Layer


class Presence(Struct):
    page: PageRow | None
    alias: Alias | None
    indexed: bool
    inlinks: list[Inlink]
    more_inlinks: bool
    aliases: list[str]


def words_of(text: str) -> list[str]:
    return analyzer().analyze(text)


def statistics(shard: Shard, words: list[str]) -> Statistics:
    return statistics_of(_searcher(shard), words)


def matches(
    shard: Shard, words: list[str], every_word: bool, overall: Statistics, limit: int
) -> list[tuple[float, bytes]]:
    """The best scores, with their URLs' fingerprints."""
    searcher, ranks = _searcher(shard), Tables(shard.store()).ranks
    query = build_query(words, every_word, statistics_of(searcher, words), overall)
    scored = []
    for score, address in searcher.search(query, limit + CANDIDATES, count=False).hits:
        key = bytes.fromhex(searcher.doc(address)["key"][0])
        rank = ranks.get(key) or RankRow()
        scored.append((combined(score, rank.own + rank.pooled), key))
    return sorted(scored, reverse=True)[:limit]


def listings(shard: Shard, words: list[str], keys: list[bytes]) -> list[Listing | None]:
    """None for a URL that has left the store since the index last caught up."""
    tables = Tables(shard.store())
    terms = [(tantivy.Occur.Should, tantivy.Query.term_query(schema(), "body", word)) for word in words]
    snippets = tantivy.SnippetGenerator.create(_searcher(shard), tantivy.Query.boolean_query(terms), schema(), "body")
    snippets.set_max_num_chars(SNIPPET_CHARS)
    found: list[Listing | None] = []
    for key in keys:
        entry, page = entry_for(tables, key), tables.pages.get(key)
        if entry is None:
            found.append(None)
            continue
        if entry.text:
            text = " ".join(entry.text[:SNIPPET_SEARCH_CHARS].split())
            snippet = snippets.snippet_from_doc(tantivy.Document(body=text)).fragment() or text
        else:
            snippet = _said_about(entry, set(words))
        found.append(
            Listing(
                entry.url, entry.title, snippet[:SNIPPET_CHARS], page is not None and page.fate is None, entry.layer
            )
        )
    return found


def stored(shard: Shard, keys: list[bytes]) -> list[Stored]:
    tables = Tables(shard.store())
    return [Stored(tables.pages.get(key), tables.texts.get(key) or "", tables.aliases.get(key)) for key in keys]


def alias_targets(shard: Shard, keys: list[bytes]) -> list[str]:
    """The page that stands for each URL, or nothing where it stands for itself."""
    return [alias.canonical if alias else "" for alias in map(Tables(shard.store()).aliases.get, keys)]


def anchors(shard: Shard, start: bytes, limit: int) -> list[tuple[bytes, Inlink]]:
    return Tables(shard.store()).anchors.take(limit, start=start)


def presence(shard: Shard, key: bytes, limit: int) -> Presence:
    tables = Tables(shard.store())
    indexed = bool(_searcher(shard).search(tantivy.Query.term_query(schema(), "key", key.hex(), "basic"), 1).hits)
    inlinks = [inlink for _, inlink in tables.anchors.take(limit + 1, key)]
    if more := len(inlinks) > limit:
        inlinks = list(islice(sample_inlinks(tables, key), limit))
    aliases = [received.forward.origin for _, received in tables.received.take(limit, key)]
    return Presence(tables.pages.get(key), tables.aliases.get(key), indexed, inlinks, more, aliases)


def totals(shard: Shard) -> tuple[Tally, int]:
    """The stored pages, and how many URLs the index holds."""
    return Tables(shard.store()).tally.value, _searcher(shard).num_docs


def receipts(shard: Shard, url: str) -> list[Receipt]:
    return ReceiptLog(shard.store()).of(url)


def _said_about(entry: Entry, words: set[str]) -> str:
    """Anchor texts, the best matches first, with the text around a link only where that matches."""
    matched = {text: len(words.intersection(words_of(text))) for summary in entry.summaries for text in summary.texts}
    for context in (context for summary in entry.summaries for context in summary.contexts):
        if count := len(words.intersection(words_of(context))):
            matched.setdefault(context, count)
    return " · ".join(" ".join(text.split()) for text in sorted(matched, key=lambda text: -matched[text]))


def _searcher(shard: Shard) -> tantivy.Searcher:
    """Each commit replaces Tantivy's list of segments, so a searcher serves until that file is another."""
    meta = (shard.folder / "meta.json").stat()
    commit, known = (meta.st_ino, meta.st_mtime_ns, meta.st_size), _searchers.get(shard.folder)
    if known is None or known[0] != commit:
        if len(_searchers) > KEPT_SEARCHERS:
            _searchers.clear()
        known = _searchers[shard.folder] = commit, open_index(shard.folder).searcher()
    return known[1]
