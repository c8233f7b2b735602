"""Synthetic webs with a planted exponent. Pages are the leaves of a binary tree, and have words for each ancestor."""

from random import Random

import numpy as np

from bench.wikispeedia import Wiki

WORDS_PER_NODE = 2
LINKS, MAX_LINKS = 4, 100


def planted(depth: int, exponent: float, hubs: bool, seed: int = 0) -> Wiki:
    """The chance of a link falls as the lexical distance to the power `-exponent`. Anchors say nothing.

    With `hubs`, the number of a page's links has a heavy tail.
    """
    random, heights = Random(seed), np.arange(1, depth + 1)
    # A word of the ancestor at height h has an IDF of depth - h, which gives the cosine of two pages that part there.
    shared = np.cumsum(np.arange(depth + 1) ** 2)[::-1]
    odds = 2.0 ** heights[:-1] * (shared[0] / shared[1:-1] - 1) ** -exponent
    odds = [*odds, odds.mean()]  # The two halves share no word, and still need links.
    web = Wiki({}, {}, {}, {}, {})
    for leaf in range(2**depth):
        count = min(MAX_LINKS, int(LINKS * random.paretovariate(2))) if hubs else LINKS
        parting = random.choices(heights.tolist(), odds, k=count)
        path, targets = f"/{leaf}", [leaf ^ (1 << height - 1) ^ random.getrandbits(height - 1) for height in parting]
        nodes = [(2**depth + leaf) >> height for height in range(depth)]
        web.titles[path], web.links[path] = "", [f"/{target}" for target in dict.fromkeys(targets)]
        web.texts[path] = " ".join(f"{chr(113 + word)}{node:x}" for node in nodes for word in range(WORDS_PER_NODE))
        anchors = " ".join(f'<a href="{target}">more</a>' for target in web.links[path])
        web.pages[path] = f"<p>{web.texts[path]}<p>{'and then ' * 10}{anchors}".encode()
    return web
