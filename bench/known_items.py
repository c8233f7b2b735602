"""Known-item search. A manual's own index pages are left out of its crawl, and their entries are the queries."""

import argparse
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import urldefrag, urljoin

import tantivy
from selectolax.lexbor import LexborHTMLParser

from anchorline import Anchorline
from anchorline.anchor_indexer import matching
from anchorline.queries.search import search
from anchorline.runtime.embedded.shards import read_folder
from anchorline.runtime.folder import Folder
from anchorline.runtime.shards import Shards
from bench import manuals

Entries = Iterator[tuple[str, str]]
Labels = dict[str, set[str]]


def docbook(page: LexborHTMLParser) -> Entries:
    """A sub-entry follows the words of its entry."""
    for term in page.css("dt"):
        words, outer = term.text(deep=False), term.parent.parent
        if outer.tag == "dd":
            words = f"{outer.prev.text(deep=False)} {words}"
        yield from ((words.replace(",", " "), link.attributes["href"]) for link in term.css("a.indexterm"))


def listed(selector: str) -> Callable[[LexborHTMLParser], Entries]:
    return lambda page: ((link.text(), link.attributes["href"]) for link in page.css(selector))


def sphinx(page: LexborHTMLParser) -> Entries:
    """The top entries, less the remark in brackets that names the module."""
    for link in page.css("table.genindextable td > ul > li > a:first-child"):
        yield re.sub(r" \(.*", "", link.text()), link.attributes["href"]


class Manual(NamedTuple):
    package: str
    start: str
    index: str
    entries: Callable[[LexborHTMLParser], Entries]
    left_out: str
    tuned: bool = False


MANUALS = {
    "PostgreSQL": Manual("postgresql-doc-15", "", "bookindex.html", docbook, "bookindex", True),
    "SQLite": Manual(
        "sqlite3-doc", "", "keyword_index.html", listed("ul.lessindent a"), "keyword_index|crossref", True
    ),
    "Python": Manual("python3.11-doc", "", "genindex-all.html", sphinx, "genindex|modindex"),
    "Django": Manual("python-django-doc", "", "genindex.html", sphinx, "genindex|modindex"),
    "Apache": Manual(
        "apache2-doc", "en/", "en/mod/directives.html", listed("#directive-list a"), "directives|quickreference"
    ),
}
SIGNALS = {
    "title": ["title"],
    "headings": ["headings"],
    "anchors": ["anchors"],
    "link context": ["context"],
    "URL words": ["address"],
    "rest of the page": ["rest"],
    "phrases": ["PHRASE_WEIGHTS", "PAIR_WEIGHT"],
    "whole matches": ["WHOLE_WEIGHTS"],
    "terms and rows": ["OPENING_WEIGHTS"],
    "length": ["LENGTH_WEIGHT"],
    "stems": ["FORM_WEIGHT"],
    "PageRank": ["RANK_WEIGHT"],
}


def crawl(manual: Manual, folder: Path) -> tuple[Anchorline, Labels]:
    root, crawler = manuals.MANUALS[manual.package], Anchorline(folder / manual.package)
    with manuals.serve({manual.package: root}) as served:
        (seed,) = served.seeds
        crawler.crawl(seed + manual.start, scope="path", exclude=[manual.left_out], delay=0, per_host=8)
    canonicals, labels = {page.url: page.canonical for page in crawler.pages() if page.text}, defaultdict(set)
    for text, href in manual.entries(LexborHTMLParser((root / manual.index).read_text())):
        query, url = " ".join(text.split()), urldefrag(urljoin(seed + manual.index, href)).url
        if url in canonicals and re.search(r"[^\W_]", query):
            labels[query] |= {url, canonicals[url]}
    return crawler, labels


def half(labels: Labels, held_out: bool, most: int) -> Labels:
    queries = sorted(labels)[held_out::2]
    return {query: labels[query] for query in queries[:: -(-len(queries) // most)]}


def mrr(labels: Labels, search: Callable[[str], list[str]]) -> float:
    return mean(
        next((1 / place for place, url in enumerate(search(query), 1) if url in answers), 0.0)
        for query, answers in labels.items()
    )


def body_only(crawler: Anchorline) -> Callable[[str], list[str]]:
    """BM25 over the main text, for any of the words, with English stems."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("body", tokenizer_name="en_stem")
    builder.add_text_field("url", stored=True, tokenizer_name="raw")
    index = tantivy.Index(builder.build())
    with index.writer(num_threads=1) as writer:
        for page in crawler.pages():
            writer.add_document(tantivy.Document(body=page.text, url=page.url))
    index.reload()
    searcher = index.searcher()

    def search(query: str) -> list[str]:
        parsed = index.parse_query(" ".join(re.findall(r"[^\W_]+", query.lower())), ["body"])
        return [searcher.doc(address)["url"][0] for _, address in searcher.search(parsed, 10).hits]

    return search


def without(names: list[str], stack: ExitStack) -> None:
    for name in names:
        if name.isupper():
            stack.enter_context(patch.object(matching, name, {} if name.endswith("WEIGHTS") else 0.0))
        else:
            for weights in (matching.WORD_WEIGHTS, matching.PHRASE_WEIGHTS, matching.WHOLE_WEIGHTS):
                stack.enter_context(patch.dict(weights, {name: 0.0} if name in weights else {}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=1500, help="The most for each manual.")
    most = parser.parse_args().queries
    with tempfile.TemporaryDirectory() as folder:
        for name, manual in MANUALS.items():
            crawler, labels = crawl(manual, Path(folder))
            labels = half(labels, True, most)
            with read_folder(Folder(Path(crawler.settings.data))) as shards:

                def ours(query: str, shards: Shards = shards) -> list[str]:
                    return [hit.url for hit in search(shards, query, 10).hits]

                whole, effects = mrr(labels, ours), {}
                baseline = mrr(labels, body_only(crawler))
                print(f"{name}: {len(labels)} queries, MRR@10 {whole:.3f}; body-only BM25 {baseline:.3f}")
                for signal, names in SIGNALS.items() if manual.tuned else ():
                    with ExitStack() as stack:
                        without(names, stack)
                        effects[signal] = whole - mrr(labels, ours)
                print(
                    "".join(f"    {signal} {effect:+.3f}\n" for signal, effect in effects.items()), end="", flush=True
                )


if __name__ == "__main__":
    main()
