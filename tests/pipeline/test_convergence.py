"""The convergence promise: whatever crashed, repeated or came late, a drained crawl equals the naive model."""

import os
from contextlib import closing
from random import Random

import pytest

from anchorline import orders
from anchorline.contracts.policy import Policy
from anchorline.queries import export
from anchorline.queries.explain import explain
from anchorline.queries.search import search
from tests.support.model import ANCHOR_WORDS, BODY_WORDS, SEEDS, URLS, ChangingWeb, Model, possible_copies
from tests.support.simulation import Simulation

EXAMPLES = int(os.environ.get("CONVERGENCE_EXAMPLES", "12"))


@pytest.mark.parametrize("partitions", [1, 4])
@pytest.mark.parametrize("seed", range(EXAMPLES))
def test_a_drained_crawl_equals_the_naive_model(tmp_path, seed, partitions):
    random = Random(seed)
    web = ChangingWeb(random)
    policy = Policy(delay=0, per_host=4)
    with closing(Simulation(tmp_path, partitions, random, web.fetch)) as crawl:
        crawl.send(orders.commands(policy, dict.fromkeys(SEEDS, False), False, partitions))
        for _ in range(3):
            for _ in range(random.randint(1, 12)):
                crawl.run(random.randint(0, 100))
                for _ in range(random.randint(1, 4)):
                    web.mutate()
                if random.random() < 0.5:
                    crawl.send(orders.commands(policy, {}, True, partitions))
            crawl.drain(random.choice([60, 4000]))
            check(crawl.shards, web, crawl.now)


def check(shards, web, now):
    pages = {page.url: page for page in export.pages(shards)}
    anchors = sorted((anchor.source, anchor.target, anchor.text) for anchor in export.anchors(shards))
    links = [(link.source, link.target) for link in export.links(shards)]
    model = Model({url: copy for url in URLS if (copy := stored_copy(shards, web, url, pages, anchors, links, now))})
    assert anchors == model.anchors
    assert sorted(links) == sorted(model.links)

    ranks = {rank.url: rank.rank for rank in export.ranks(shards)}
    ever_linked = {url for _, _, state in web.log for url in (state.location, *dict(state.links))}
    assert {target for _, target in model.links if target in URLS} | set(SEEDS) <= set(ranks)
    assert set(ranks) <= (ever_linked | set(SEEDS)) & set(URLS)
    assert sum(abs(ranks[url] - rank) for url, rank in model.ranks(set(ranks)).items()) < 1e-4

    folded = {}
    for members in model.duplicate_sets():
        (canonical,) = {pages[url].canonical for url in members}
        assert canonical in members
        folded.update(dict.fromkeys(members - {canonical}, canonical))
    for word in BODY_WORDS + ANCHOR_WORDS:
        hits = [hit.url for hit in search(shards, word, 100).hits]
        assert sorted(hits) == sorted(model.found_by(word, folded)), word


def stored_copy(shards, web, url, pages, anchors, links, now):
    """The model's copy. Where the model allows more than one, it is the one that the crawl took."""
    options = possible_copies(web.log, url)
    if len(options) == 1:
        return options.pop()
    reason = explain(shards, url, now).index_reason
    seen = (
        pages[url].text.split()[:1] if url in pages else [],
        [anchor for anchor in anchors if anchor[0] == url],
        {link for link in links if link[0] == url},
        "noindex" in reason,
        "does not exist" in reason,
    )
    for copy in options:
        alone, kind = Model({url: copy} if copy else {}), copy.kind if copy else ""
        if seen == (
            [copy.word] if kind == "page" else [],
            alone.anchors,
            alone.links,
            kind == "noindex",
            kind in ("404", "410"),
        ):
            return copy
    raise AssertionError(f"{url} holds {seen}, which is none of {options}")
