"""What a search for one page has found."""

from collections import defaultdict, deque
from collections.abc import Iterable

from msgspec import Struct

from anchorline.queries import export
from anchorline.relevance.terms import vector_of
from anchorline.relevance.topic import Topic
from anchorline.runtime.shards import Shards
from anchorline.scheduler.trail import Step


class Found(Struct, frozen=True):
    url: str
    title: str
    relevance: float
    path: list[str]
    """The shortest that is known, from the start to this page."""
    fetches: int
    """How many pages had been read by then."""


class Navigation(Struct, frozen=True):
    found: list[Found]
    """The best first."""
    fetches: int


def best_pages(shards: Shards, start: str, description: str, steps: list[Step], limit: int) -> list[Found]:
    """All are judged again, since the early ones were read before it was known which words are rare."""
    order, topic, pages = {step.url: number for number, step in enumerate(steps, 1)}, Topic(), []
    topic.define(description, [])
    for page in export.pages(shards):
        if page.text and page.canonical == page.url:
            topic.count(vector := vector_of(f"{page.title} {page.text}"))
            pages.append((page.url, page.title, vector))
    best = sorted(((topic.cosine(vector), url, title) for url, title, vector in pages), reverse=True)[:limit]
    parents = _parents(start, export.links(shards))
    return [
        Found(url, title, round(cosine, 4), _path(parents, url), order.get(url, 0))
        for cosine, url, title in best
        if cosine
    ]


def _parents(start: str, links: Iterable[export.Link]) -> dict[str, str]:
    targets, parents, queue = defaultdict(list), {start: ""}, deque([start])
    for link in links:
        targets[link.source].append(link.target)
    while queue:
        for target in targets[source := queue.popleft()]:
            if target not in parents:
                parents[target] = source
                queue.append(target)
    return parents


def _path(parents: dict[str, str], url: str) -> list[str]:
    path = [url]
    while parent := parents.get(path[-1]):
        path.append(parent)
    return path[::-1]
