"""How soon a submitted URL is searchable, while a batch crawl takes all of the machine."""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

import psutil
import urllib3

from anchorline import Anchorline
from bench import generated, webs
from bench.crawl import ANCHORLINE
from demo.broker import Broker, free_port
from demo.cluster import LocalCluster

HOSTS = 50
WARM_SECONDS = 8
GAP_SECONDS = 0.5
POLL_SECONDS = 0.1
GIVE_UP_SECONDS = 30

_http = urllib3.PoolManager(maxsize=16, timeout=GIVE_UP_SECONDS)


@contextmanager
def embedded(folder: Path) -> Iterator[tuple[str, list[str]]]:
    listen, where = f"127.0.0.1:{free_port()}", ["--data", str(folder / "data")]
    with subprocess.Popen([*ANCHORLINE, "run", "-q", "--listen", listen, *where], stderr=subprocess.PIPE) as process:
        try:
            process.stderr.readline()
            yield f"http://{listen}", where
        finally:
            process.kill()


@contextmanager
def kafka(folder: Path) -> Iterator[tuple[str, list[str]]]:
    with Broker(folder / "kafka") as broker, LocalCluster(folder, kafka=broker.address) as cluster:
        subprocess.run([*ANCHORLINE, "topics", "create", "--kafka", broker.address], check=True, capture_output=True)
        cluster.start_all()
        yield cluster.replicas["gateway", 0].url, ["--kafka", broker.address]


def searchable_after(api: str, origin: str, word: str) -> float:
    started, url = time.monotonic(), f"{origin}/{word}"
    _http.request("POST", api + "/api/submit", json={"url": url})
    while time.monotonic() - started < GIVE_UP_SECONDS:
        if any(hit["url"] == url for hit in _http.request("GET", f"{api}/api/search?q={word}").json()["hits"]):
            break
        time.sleep(POLL_SECONDS)
    return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runtimes", nargs="*", default=["embedded", "kafka"])
    parser.add_argument("--samples", type=int, default=80)
    options = parser.parse_args()
    for runtime in options.runtimes:
        with (
            generated.serve(
                lambda _, path: generated.Answer(f"<title>News</title>{path}".encode()), "127.0.0.2"
            ) as port,
            generated.serve(webs.manual_like(HOSTS, 10_000)) as batch_port,
            tempfile.TemporaryDirectory() as folder,
            {"embedded": embedded, "kafka": kafka}[runtime](Path(folder)) as (api, where),
            ThreadPoolExecutor(16) as pool,
        ):
            origin = f"http://127.0.0.2:{port}"
            for command in (
                ["set", "--delay", "0", "--per-host", "8", *generated.LOCAL_NAMES],
                ["publishers", "add", "news", origin],
            ):
                subprocess.run([*ANCHORLINE, *command, *where], check=True, capture_output=True)
            searchable_after(api, origin, "first")  # This reads robots.txt.
            idle = median(searchable_after(api, origin, f"idle{number}") for number in range(5))
            seeds = [f"http://site{number}.test:{batch_port}/0" for number in range(HOSTS)]
            subprocess.run([*ANCHORLINE, "seeds", "add", *seeds, *where], check=True, capture_output=True)
            time.sleep(WARM_SECONDS)
            crawl = Anchorline(**{where[0].removeprefix("--"): where[1]})
            before, started = crawl.status().requests, time.monotonic()
            psutil.cpu_percent()
            jobs = []
            for number in range(options.samples):
                jobs.append(pool.submit(searchable_after, api, origin, f"word{number}"))
                time.sleep(GAP_SECONDS)
            busy, rate = psutil.cpu_percent(), (crawl.status().requests - before) / (time.monotonic() - started)
            seconds = [job.result() for job in jobs]
        print(
            f"{runtime:<9}median {median(seconds):.2f} s, 95th percentile {quantiles(seconds, n=20)[-1]:.2f} s, "
            f"worst {max(seconds):.2f} s; CPU {busy:.0f}% busy at {rate:.0f} batch pages/s; idle {idle:.2f} s"
        )


if __name__ == "__main__":
    main()
