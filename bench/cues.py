"""Fits the weights of the compass's cues, on the tuning half of Wikispeedia's targets and subjects.

It runs the real filter and compass with no network. Each round crawls by the last weights, and fits the next by softmax
regression on the choices that the crawls faced.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import cache
from statistics import mean, median

import numpy as np
from scipy.optimize import minimize

from anchorline.content_filter.transform import ContentFilter
from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.records import Fetch, Lease, Page
from anchorline.contracts.shapes import Outbox
from anchorline.relevance.compass import WEIGHTS, Compass
from anchorline.relevance.terms import Vector
from anchorline.urls.fingerprints import fingerprint
from bench import wikispeedia

ORIGIN = "http://wiki.test"
PARENT_WORTH = 0.15
"""A page that links to the target is worth this much of it."""

ROUNDS, CHOICES = 4, 150

wiki = cache(wikispeedia.load)


@cache
def scents() -> dict:
    found = {}
    for path, body in wiki().pages.items():
        lease, outbox = Lease(ORIGIN + path, 1, steered=True), Outbox(1)
        ContentFilter().apply(Page(Fetch(lease, Outcome.FETCHED, 200), "text/html; charset=utf-8", body=body), outbox)
        found[key_of(path)] = outbox.take()[0].record.scent
    return found


def key_of(path: str) -> bytes:
    return fingerprint(ORIGIN + path)


def crawl(weights, starts, text, worth, limit, stop=None):
    compass, pending, fetched, choices = Compass(), list(starts), {}, []
    compass.topic.define(text, [] if text else [Vector.unpack(scents()[key].terms) for key in starts])
    while len(fetched) < limit and stop not in fetched:
        if not pending:
            slots, features = compass.features()
            if not len(slots):
                break
            best = np.argsort(-(weights @ features))[:CHOICES]
            keys = [compass._keys[slot] for slot in slots[best]]
            choices += [(features[:, best].T, np.array([worth.get(key, 0.0) for key in keys]))] * (
                len(fetched) % 3 == 0
            )
            pending.append(keys[0])
        fetched[key := pending.pop()] = None
        scent = scents()[key]
        links = compass.read(key, scent, not text and key in starts)[1]
        new = [at for at, target in enumerate(scent.targets) if target not in fetched and target in scents()]
        compass.add([scent.targets[at] for at in new], links[new])
    return list(fetched), choices


def seek(weights, start, target):
    worth = {key_of(path): PARENT_WORTH for path, links in wiki().links.items() if target in links} | {
        key_of(target): 1
    }
    text = wikispeedia.description(wiki().texts[target], wiki().titles[target])
    fetched, choices = crawl(weights, [key_of(start)], text, worth, 60, key_of(target))
    return len(fetched), choices


def gather(weights, examples, subject):
    worth = {key_of(path): 1.0 for path in wiki().subjects[subject]}
    fetched, choices = crawl(weights, list(map(key_of, examples)), "", worth, 103)
    return sum(key in worth for key in fetched[3:]) / 100, choices


def fit(choices, weights):
    choices = [(features, worth / max(1, worth.sum())) for features, worth in choices if worth.any()]
    features, worth = (np.concatenate(column).astype(float) for column in zip(*choices, strict=True))
    groups = np.repeat(np.arange(len(choices)), [len(own) for _, own in choices])
    totals = np.bincount(groups, worth)

    def loss(weights):
        odds = np.exp(scores := features @ weights)
        sums = np.bincount(groups, odds)
        slope = features.T @ (odds * (totals / sums)[groups] - worth) + 2 * weights
        return totals @ np.log(sums) - worth @ scores + weights @ weights, slope

    return minimize(loss, weights, jac=True, method="L-BFGS-B").x


def main() -> None:
    scents()
    jobs = (
        (seek, wikispeedia.searches(wiki(), False, 500), median),
        (gather, wikispeedia.harvests(wiki(), False, 6), mean),
    )
    with ProcessPoolExecutor() as pool:
        for column, (task, cases, summary) in enumerate(jobs):
            weights, choices = np.array([pair[column] for pair in WEIGHTS.values()]), []
            for _ in range(ROUNDS):
                results = list(pool.map(task, [weights] * len(cases), *zip(*cases, strict=True), chunksize=10))
                print(
                    task.__name__,
                    f"{summary(score for score, _ in results):.3f}",
                    weights.round(2).tolist(),
                    flush=True,
                )
                choices += [choice for _, faced in results for choice in faced]
                weights = fit(choices, weights)


if __name__ == "__main__":
    main()
