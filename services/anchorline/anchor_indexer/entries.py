"""What the search index should hold for a URL, worked out from the rows alone."""

from typing import NamedTuple

from anchorline.anchor_indexer.summary import summarise
from anchorline.anchor_indexer.tables import Tables
from anchorline.contracts.records import Fate, Layer, Summary

MAX_FORWARDED_SUMMARIES = 200


class Entry(NamedTuple):
    url: str
    title: str
    text: str
    summaries: list[Summary]
    """Its own, then those of its aliases."""
    layer: Layer = Layer.BASE


def entry_for(tables: Tables, key: bytes) -> Entry | None:
    """None for a URL that must not be found: dead, blocked, noindex, an alias, or with no snapshot and no inlink."""
    page = tables.pages.get(key)
    if page and (page.noindex or page.fate in (Fate.DEAD, Fate.BLOCKED) or tables.aliases.get(key)):
        return None
    url, own = summarise(tables, key)
    summaries = [own]
    for _, received in tables.received.take(MAX_FORWARDED_SUMMARIES, key):
        if received.forward.summary:
            url = received.forward.url
            summaries.append(received.forward.summary)
    if page and page.fate is None:
        text = (page.content and tables.texts.get(key)) or ""
        return Entry(page.url, page.title, text, summaries, tables.layers.get(key) or Layer.BASE)
    return Entry(url, "", "", summaries) if url else None
