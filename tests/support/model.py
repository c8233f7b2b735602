"""A small web that changes, and a naive model of what a crawl of it must hold. The model uses none of the product."""

from dataclasses import dataclass

import networkx

from anchorline.contracts import records
from anchorline.contracts.outcomes import Outcome

SITES = ["http://a.test", "http://b.test", "http://c.test", "http://www.d.test", "http://e.test"]
URLS = [f"{site}/{number}" for site in SITES for number in range(4)]
OUTSIDE = ["http://outside.test/1", "http://elsewhere.test/2"]
SEEDS = [f"{site}/0" for site in SITES]
BODY_WORDS = [f"body{number}" for number in range(12)]
ANCHOR_WORDS = [f"anchor{number}" for number in range(25)]
FILLER = "filler " * 20  # Keeps a page's own word out of its links' contexts.


@dataclass(frozen=True)
class State:
    kind: str
    word: str = ""
    links: tuple = ()
    location: str = ""

    @property
    def content(self):
        return self.word, tuple(text for _, text in self.links)

    def html(self):
        meta = '<meta name="robots" content="noindex">' if self.kind == "noindex" else ""
        links = " ".join(f'<a href="{url}">{text}</a>' for url, text in self.links)
        return f"{meta}<p>{self.word} {FILLER} {links}".encode()


class ChangingWeb:
    def __init__(self, random):
        self._random = random
        self.states = {url: self._page() for url in URLS}
        self.log = []

    def mutate(self):
        random = self._random
        url = random.choice(URLS)
        old = self.states[url]
        self.states[url] = random.choice(
            [
                self._page(),
                self._page(),
                self._page("noindex"),
                State("page", old.word or "body0", old.links[1:]),
                State("page", random.choice(BODY_WORDS), old.links),
                self.states[random.choice(URLS)],
                self.states[random.choice(URLS)],
                State("moved", location=random.choice(URLS + OUTSIDE[:1])),
                State(random.choice(["404", "404", "410", "disallowed"])),
                State(random.choice(["500", "403", "timeout"])),
            ]
        )
        if self.states[url].location == url:
            self.states[url] = old

    def fetch(self, lease, now):
        state = self.states[lease.url]
        self.log.append((lease.url, lease.number, state))
        if state.kind in ("page", "noindex"):
            etag = state.html().hex()
            if etag == lease.etag and self._random.random() < 0.7:
                return records.Page(records.Fetch(lease, Outcome.UNCHANGED, 304, finished_at=now, seconds=0.01))
            fetch = records.Fetch(lease, Outcome.FETCHED, 200, etag=etag, finished_at=now, seconds=0.01)
            return records.Page(fetch, "text/html", body=state.html())
        outcome, status = {
            "moved": (Outcome.MOVED, 301),
            "404": (Outcome.NOT_FOUND, 404),
            "410": (Outcome.GONE, 410),
            "disallowed": (Outcome.DISALLOWED, 0),
            "500": (Outcome.SERVER_ERROR, 500),
            "403": (Outcome.DENIED, 403),
            "timeout": (Outcome.TIMED_OUT, 0),
        }[state.kind]
        return records.Page(records.Fetch(lease, outcome, status, state.location, finished_at=now))

    def _page(self, kind="page"):
        random = self._random
        links = [(random.choice(URLS + OUTSIDE), random.choice(ANCHOR_WORDS)) for _ in range(random.randint(0, 5))]
        return State(kind, random.choice(BODY_WORDS), tuple(links))


def possible_copies(log, url):
    """What the last good fetch of a URL gave. A lease that was fetched twice may have given two things."""
    answers = {}
    for fetched, number, state in log:
        if fetched == url and state.kind not in ("500", "403", "timeout"):
            answers.setdefault(number, set()).add(state)
    futures = {(None, False)}  # The copy, and whether the last answer was a 404.
    for _, states in sorted(answers.items()):
        futures = {
            (copy if copy and copy.kind in ("page", "noindex", "moved") and not missing else state, True)
            if state.kind == "404"
            else (state, False)
            for copy, missing in futures
            for state in states
        }
    return {copy for copy, _ in futures}


class Model:
    def __init__(self, copies):
        """`copies` has the last good fetch of each URL."""
        self.copies = copies
        self.anchors = sorted(
            (source, target, text) for source, copy in copies.items() for target, text in copy.links if target != source
        )
        self.redirects = {url: copy.location for url, copy in copies.items() if copy.kind == "moved"}
        self.links = {(source, target) for source, target, _ in self.anchors} | set(self.redirects.items())

    def ranks(self, nodes):
        graph = networkx.DiGraph([link for link in self.links if link[0] in nodes and link[1] in nodes])
        graph.add_nodes_from(nodes)
        return networkx.pagerank(graph, tol=1e-12, max_iter=1000)

    def duplicate_sets(self):
        sets = {}
        for url, copy in self.copies.items():
            if copy.kind == "page":
                sets.setdefault(copy.content, set()).add(url)
        return list(sets.values())

    def found_by(self, word, folded):
        """The URLs that a search for `word` gives, where `folded` maps duplicates to their canonical pages."""
        aliases = self.redirects | folded
        found = {
            url
            for url, copy in self.copies.items()
            if copy.kind == "page" and url not in aliases and word in (copy.word, *copy.content[1])
        }
        for _, target, text in self.anchors:
            for _ in range(5):
                target = aliases.get(target, target)
            hidden = target in self.copies and self.copies[target].kind in ("noindex", "404", "410")
            if text == word and target not in aliases and not hidden:
                found.add(target)
        return found
