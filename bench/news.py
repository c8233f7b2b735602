"""Real news pages, with the main text that the authors of scrapinghub/article-extraction-benchmark marked."""

import json
import re
import tarfile
from collections import Counter
from typing import NamedTuple

from anchorline.content_filter.html.parsing import read_html
from bench.data import public_data


class Article(NamedTuple):
    url: str
    body: bytes
    text: str


def articles(held_out: bool) -> list[Article]:
    """Every other page is for tuning, and the rest are held out."""
    with tarfile.open(public_data("news-pages.tar.xz")) as archive:
        files = {
            member.name.partition("/")[2]: archive.extractfile(member).read() for member in archive if member.isfile()
        }
    entries = [json.loads(line) for line in files["manifest.jsonl"].splitlines()]
    return [Article(entry["url"], files[entry["file"]], entry["article_body"]) for entry in entries[held_out::2]]


def precision_and_recall(article: Article) -> tuple[float, float]:
    """Over 4-word shingles."""
    found, true = _shingles(read_html(article.body, "utf-8", article.url).main), _shingles(article.text)
    shared = (found & true).total()
    return shared / max(1, found.total()), shared / max(1, true.total())


def f1(pages: list[Article]) -> tuple[float, float, float]:
    """With the mean precision and the mean recall that it is made from."""
    precision, recall = (sum(scores) / len(pages) for scores in zip(*map(precision_and_recall, pages), strict=True))
    return 2 * precision * recall / (precision + recall), precision, recall


def _shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(tuple(words[start : start + 4]) for start in range(max(1, len(words) - 3)))


if __name__ == "__main__":
    for name, held_out in (("tuning", False), ("held-out", True)):
        print("{} pages: F1 {:.3f}, precision {:.3f}, recall {:.3f}".format(name, *f1(articles(held_out))))
