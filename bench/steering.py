"""Navigation, topical harvest and topology, on held-out cases. Our fetches are counted by the server."""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from math import inf, log2
from pathlib import Path
from statistics import mean, median
from urllib.parse import urlsplit

from anchorline import Anchorline
from anchorline.studies.figure import draw
from bench import generated, manuals, trees, wikispeedia
from bench.baselines import Baselines
from bench.crawl import ANCHORLINE
from bench.measure import measure
from bench.wikispeedia import Wiki

QUICK = {"delay": 0, "workers": 1, "scope": "host"}
HARVEST_PAGES = 100
DEPTHS = 10, 12, 14, 17
DIRECT_LINKAGE = 0.09
"""With four links a page, a linked pair is above this, and a pair with one neighbour in common is below it."""


class Arrived(Exception):
    pass


class Served:
    def __init__(self, origin: str, log: Path) -> None:
        self.origin, self._log = origin, log

    @contextmanager
    def crawler(self) -> Iterator[Anchorline]:
        self._log.write_text("")
        with tempfile.TemporaryDirectory() as folder:
            yield Anchorline(folder)

    def requests(self) -> list[str]:
        """Of the last crawler, but for robots.txt."""
        return [path for path in self._log.read_text().split() if path != "/robots.txt"]

    def seek(self, start: str, text: str, target: str, **options: int) -> float:
        def stop_there(step) -> None:
            if step.url == self.origin + target:
                raise Arrived

        with self.crawler() as crawler, suppress(Arrived):
            crawler.navigate(self.origin + start, text, step=stop_there, **QUICK, **options)
        return fetches_until({target}, self.requests())

    def gather(self, examples: list[str]) -> list[str]:
        with self.crawler() as crawler:
            like = [self.origin + path for path in examples]
            crawler.crawl(like=like, max_pages=len(like) + HARVEST_PAGES, **QUICK)
        return self.requests()

    @contextmanager
    def whole(self, site: Wiki) -> Iterator[Anchorline]:
        with self.crawler() as crawler:
            crawler.crawl([self.origin + path for path in site.pages], delay=0, per_host=8)
            yield crawler


@contextmanager
def serving(site: Wiki) -> Iterator[Served]:
    with tempfile.NamedTemporaryFile("a", buffering=1) as log:

        def web(host: str, path: str) -> generated.Answer:
            log.file.write(path + "\n")
            return generated.Answer(site.pages[path]) if path in site.pages else generated.NOT_FOUND

        with generated.serve(web) as port:
            yield Served(f"http://127.0.0.1:{port}", Path(log.name))


def fetches_until(goals: set[str], order: Iterable[str]) -> float:
    return next((number for number, path in enumerate(order, 1) if path in goals), inf)


def seeking(name: str, site: Wiki, count: int, **options: int) -> dict[str, float]:
    baselines, fetches = Baselines(site), defaultdict(list)
    with serving(site) as served:
        for start, target in wikispeedia.searches(site, True, count):
            text = wikispeedia.description(site.texts[target], site.titles[target])
            parents = {path for path, links in site.links.items() if target in links}
            fetches["Anchorline"].append(served.seek(start, text, target, **options))
            fetches["best-first"].append(fetches_until({target}, baselines.best_first([start], text)))
            fetches["highest degree"].append(1 + fetches_until(parents, baselines.highest_degree([start])))
            fetches["breadth-first"].append(fetches_until({target}, baselines.breadth_first([start])))
    medians = {method: median(counts) for method, counts in fetches.items()}
    print(f"{name}: median fetches {medians}; we missed {fetches['Anchorline'].count(inf)} of {count}", flush=True)
    return medians


def navigation(options: argparse.Namespace) -> None:
    seeking("Wikispeedia", wikispeedia.load(), options.cases)


def manual(options: argparse.Namespace) -> None:
    files = sorted(manuals.MANUALS["postgresql-doc-15"].glob("*.html"))
    site = Wiki({f"/{file.name}": file.read_bytes() for file in files}, {}, {}, defaultdict(list), {})
    with serving(site) as served, served.whole(site) as crawler:
        for page in crawler.pages():
            site.texts[urlsplit(page.url).path], site.titles[urlsplit(page.url).path] = page.text, page.title
        for anchor in sorted(crawler.anchors(), key=lambda anchor: anchor.position):
            links, target = site.links[urlsplit(anchor.source).path], anchor.target.removeprefix(served.origin)
            links += [target] * (target in site.pages and target not in links)
    seeking("PostgreSQL's manual", site, options.cases // 2)


def harvest(options: argparse.Namespace) -> None:
    baselines, shares = Baselines(wiki := wikispeedia.load()), defaultdict(list)
    with serving(wiki) as served:
        for examples, subject in wikispeedia.harvests(wiki, True, 3):
            for method, order in (
                ("Anchorline", served.gather(examples)),
                ("best-first", baselines.best_first(examples)),
                ("breadth-first", baselines.breadth_first(examples)),
            ):
                later = islice((path for path in order if path not in examples), HARVEST_PAGES)
                shares[method].append(sum(path in wiki.subjects[subject] for path in later) / HARVEST_PAGES)
    print(
        f"Harvest over {len(shares['Anchorline'])} crawls:", {key: round(mean(own), 3) for key, own in shares.items()}
    )


def scaling(options: argparse.Namespace) -> None:
    from matplotlib.figure import Figure

    sizes = [2**depth for depth in DEPTHS]
    rows = [
        seeking(f"{2**depth} pages", trees.planted(depth, 1, True), options.cases // 7, max_pages=1000, patience=1000)
        for depth in DEPTHS
    ]
    figure = Figure(figsize=(6.5, 4), layout="constrained")
    axes = figure.subplots(subplot_kw={"xlabel": "pages, N", "ylabel": "median fetches"})
    for method in rows[0]:
        axes.loglog(sizes, [row[method] for row in rows], "o-", label=method)
    axes.loglog(sizes, [log2(size) ** 2 for size in sizes], "k--", label="$(\\log_2 N)^2$")
    axes.legend(frameon=False)
    figure.savefig(options.plots / "navigation.png", dpi=100)


def topology(options: argparse.Namespace) -> None:
    for exponent in (1.0, 1.5, 2.0):
        with serving(site := trees.planted(12, exponent, False, seed=1)) as served, served.whole(site) as crawler:
            print(f"Planted {exponent}, found {crawler.topology([DIRECT_LINKAGE]).curves[0].exponent:.2f}", flush=True)
    with serving(wiki := wikispeedia.load()) as served, served.whole(wiki) as crawler:
        draw(found := crawler.topology(), options.plots / "topology.png")
    for curve in found.curves:
        print(f"Wikispeedia, threshold {curve.threshold}: exponent {curve.exponent}, R squared {curve.r_squared}")


def cost(options: argparse.Namespace) -> None:
    """Both crawls fetch all that the start reaches."""
    wiki, ratios = wikispeedia.load(), []
    with serving(wiki) as served:
        for _ in range(3):
            costs = []
            for steer in ([], ["--topic", "birds that migrate", "--scope", "host", "--max-pages", "none"]):
                with served.crawler(), tempfile.TemporaryDirectory() as folder:
                    crawl = ["crawl", served.origin + "/Bird", "-q", "--delay", "0", "--per-host", "8"]
                    spent = measure([*ANCHORLINE, *crawl, "--data", folder, *steer])
                costs.append(spent.cpu_seconds / len(served.requests()))
            ratios.append(costs[1] / costs[0])
    print(f"A topical crawl takes {median(ratios):.2f}x the CPU a page ({min(ratios):.2f} to {max(ratios):.2f})")


PARTS = {part.__name__: part for part in (navigation, manual, harvest, scaling, topology, cost)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--cases", type=int, default=150)
    parser.add_argument("--plots", type=Path, default=Path(tempfile.gettempdir()), help="The folder to draw into.")
    options = parser.parse_args()
    for name in options.only or PARTS:
        PARTS[name](options)


if __name__ == "__main__":
    main()
