"""Crawls the demo web, and shows what can be found."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from demo.web import serve

DATA = Path("build/demo-data")


def tour(where: list[str]) -> None:
    """`where` is the flags that say which crawl to use."""

    def show(remark: str, *arguments: str) -> None:
        print(f"\n# {remark}\n$ anchorline {shlex.join([*arguments, *where])}", flush=True)
        subprocess.run([sys.executable, "-m", "anchorline", *arguments, *where], check=True)

    with serve() as origins:
        options = ["--resolve", "*.test=127.0.0.1", "--delay", "0.1"]
        show("Crawl three small sites, served on this machine.", "crawl", *origins.values(), *options)
    show("An image has no text. It is found by what links say about it.", "search", "grey heron", "--limit", "2")
    show("This page never says 'tide'. Two other sites say it for it.", "search", "tide tables", "--limit", "1")
    show("A link to a duplicate counts for the canonical page.", "search", "boat timetable", "--limit", "2")
    show("Why was this page not fetched?", "explain", origins["harbour"] + "/office/berths.html")


if __name__ == "__main__":
    shutil.rmtree(DATA, ignore_errors=True)
    tour(["--data", str(DATA)])
    print(f"\nTry your own: {Path(sys.executable).with_name('anchorline')} search curlew --data {DATA}")
