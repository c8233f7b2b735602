"""Crawls the six manuals with Anchorline and with Scrapy, in turns, and prints the ratios."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bench import manuals
from bench.measure import Cost, measure, wall_seconds

CONNECTIONS = 8
ANCHORLINE = [sys.executable, "-m", "anchorline"]
QUERIES = ["connection pooling", "virtual hosts", "asyncio", "write ahead log", "the"]

Run = tuple[int, Cost]
"""How many URLs were answered with 200, and at what cost."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    if absent := manuals.missing():
        raise SystemExit(f"The benchmark needs Debian's packages: apt-get install {' '.join(absent)}")
    pairs = []
    with manuals.serve() as served, tempfile.TemporaryDirectory() as folder:
        for number in range(rounds):
            data = ["--data", f"{folder}/{number}"]
            crawl = [*ANCHORLINE, "crawl", *served.seeds, "-q", "--delay", "0", "--per-host", str(CONNECTIONS), *data]
            spider = [sys.executable, "-m", "bench.scrapy_spider", f"{folder}/peer.jsonl", str(CONNECTIONS)]
            pairs.append((_run("Anchorline", crawl, served), _run("Scrapy", spider + served.seeds, served)))
        print()
        _ratio("pages a second", pairs, lambda pages, cost: pages / cost.seconds)
        _ratio("pages a CPU second", pairs, lambda pages, cost: pages / cost.cpu_seconds)
        size = sum(file.stat().st_size for file in Path(data[1]).rglob("*"))
        print(f"Peak memory {max(ours[1].peak_bytes for ours, _ in pairs) / 1e6:.0f} MB; on disk {size / 1e6:.0f} MB")
        _run("--refresh", [*crawl, "--refresh"], served)
        time_commands(data, served.seeds[0])


def _run(name: str, command: list[str], served: manuals.Served) -> Run:
    cost = measure(command)
    pages = len({url for _, status, url in served.take_requests() if status in (200, 304)})
    print(
        f"{name:<11}{pages:>6} pages {cost.seconds:6.2f} s {pages / cost.seconds:6.0f} pages/s "
        f"{1000 * cost.cpu_seconds / pages:5.2f} ms CPU a page {cost.peak_bytes / 1e6:5.0f} MB",
        flush=True,
    )
    return pages, cost


def _ratio(label: str, pairs: list[tuple[Run, Run]], rate: Callable[[int, Cost], float]) -> None:
    ratios = [rate(*ours) / rate(*theirs) for ours, theirs in pairs]
    print(f"{median(ratios):.2f}x Scrapy's {label} (median; {min(ratios):.2f} to {max(ratios):.2f})")


def time_commands(data: list[str], url: str) -> None:
    searches = [wall_seconds([*ANCHORLINE, "search", query, *data]) for query in QUERIES]
    print(f"{'search':<15}{median(searches):5.2f} s from a cold start (median; slowest {max(searches):.2f})")
    exports = [["export", what] for what in ("pages", "links", "anchors", "ranks")]
    for command in (["status"], ["explain", url], *exports):
        label = " ".join(command).removesuffix(" " + url)
        print(f"{label:<15}{wall_seconds([*ANCHORLINE, *command, *data]):5.2f} s")
    print(f"{'--help':<15}{wall_seconds([*ANCHORLINE, '--help']):5.2f} s")


if __name__ == "__main__":
    main()
