"""How stale the scheduler lets pages get, beside other recrawl rules at the same budget."""

import argparse
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from anchorline.contracts.policy import DAY_SECONDS, Policy, Recrawl
from anchorline.contracts.records import Lease, Visit
from bench import staleness
from bench.clockwork import START, Clockwork, fetched
from bench.data import public_data

SITE = "https://world.test/"
STEP_SECONDS = 60
HISTORY_FROM = datetime(2024, 1, 1, tzinfo=UTC).timestamp()
HISTORY_DAYS = 730


def scheduler(world: staleness.World, recrawl: Recrawl = "optimum") -> tuple[float, float]:
    """The whole budget is one pool: the real-time layer gets none of its own."""
    copies, versions = staleness.Copies(world), [0] * len(world.weights)

    def answer(lease: Lease, now: float) -> list[Visit]:
        if lease.url == SITE:
            return [fetched(lease, now, 0)]
        page = int(lease.url.removeprefix(SITE))
        versions[page] += copies.fetch(page, (now - START) / DAY_SECONDS)
        return [fetched(lease, now, versions[page])]

    with tempfile.TemporaryDirectory() as folder, closing(Clockwork(Path(folder), answer, STEP_SECONDS)) as clockwork:
        clockwork.start(Policy(delay=0, per_host=8, budget=world.budget, realtime_budget=0, recrawl=recrawl), [SITE])
        clockwork.link({f"{SITE}{page}": weight for page, weight in enumerate(world.weights)})
        clockwork.run(world.days * DAY_SECONDS)
    return copies.score()


RULES = {
    "optimum": scheduler,
    "patent": partial(scheduler, recrawl="patent"),
    "round-robin": staleness.round_robin,
    "Nutch": staleness.nutch,
    "oracle": staleness.oracle,
}


def measure(world: str, rule: str, pages: int, seed: int) -> tuple[float, float]:
    if world == "real histories":
        return RULES[rule](staleness.recorded(public_data("change-history"), HISTORY_FROM, HISTORY_DAYS))
    return RULES[rule](staleness.generated(pages, seed, equal=world == "equal importance"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--plot", type=Path, help="Draw the result into this file.")
    options = parser.parse_args()
    worlds = ["Zipf importance", "equal importance", "real histories"]
    with ProcessPoolExecutor() as pool:
        jobs = {
            (world, rule): pool.submit(measure, world, rule, options.pages, options.seed)
            for world in worlds
            for rule in RULES
        }
        scores = {key: job.result() for key, job in jobs.items()}
    for (world, rule), (stale, spent) in scores.items():
        ratio = scores[world, "optimum"][0] / stale
        print(f"{world:<18}{rule:<16}stale {stale:.4f}  spent {spent:.3f} of the budget  optimum is {ratio:.3f}x")
    if options.plot:
        _plot(worlds, scores, options.plot)


def _plot(worlds: list[str], scores: dict[tuple[str, str], tuple[float, float]], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 2.6), layout="constrained")
    for axes, world in zip(figure.subplots(1, len(worlds), sharey=True), worlds, strict=True):
        colours = ["#1b6ca8", "#7fb2d6", *["#999999"] * 2, "#333333"]
        axes.bar_label(
            axes.barh(list(RULES), [100 * scores[world, rule][0] for rule in RULES], color=colours), fmt=" %.1f"
        )
        axes.set(title=world, xlabel="stale, % (lower is better)", ylim=(len(RULES) - 0.5, -0.5))
        axes.margins(x=0.2)
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main()
