"""Crawls generated blogs that are given only as a list of feeds, and looks for their posts by their anchors."""

import argparse
import tempfile
from pathlib import Path
from random import Random

from anchorline import Anchorline
from bench import generated
from bench.crawl import ANCHORLINE
from bench.generated import Answer
from bench.measure import measure

POSTS = 3
SAMPLE = 500


def nickname(blog: int, post: int) -> str:
    """Only other blogs' links call the post this."""
    return f"gem{blog}x{post}"


def blogosphere(blogs: int) -> generated.Web:
    def web(host: str, path: str) -> Answer:
        name, _, port = host.partition(".test:")
        blog, random = int(name.removeprefix("blog")), Random(name + path)
        if path == "/feed":
            items = "".join(f"<item><link>http://{host}/{post}</link></item>" for post in range(POSTS))
            feed = f'<rss version="2.0"><channel><link>http://{host}/</link>{items}</channel></rss>'
            return Answer(feed.encode(), "application/rss+xml")
        if path == "/robots.txt":
            return generated.NOT_FOUND
        if path == "/":
            links = [(f"/{post}", f"Post {post}") for post in range(POSTS)]
        else:  # The next blog, so that every post is cited; and one that is the likelier the lower its number.
            cited = [(blog + 1) % blogs, int(blogs ** random.random()) - 1]
            links = [(f"http://blog{other}.test:{port}{path}", nickname(other, int(path[1:]))) for other in cited]
        prose = " ".join(f"word{int(5000 ** random.random())}" for _ in range(300))
        anchors = "".join(f'<p>See <a href="{href}">{text}</a>.' for href, text in links)
        return Answer(f"<html lang=en><title>{name}{path}</title><p>{prose}{anchors}".encode())

    return web


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blogs", type=int, default=36_000)
    blogs = parser.parse_args().blogs
    with generated.serve(blogosphere(blogs)) as port, tempfile.TemporaryDirectory() as folder:
        Path(folder, "feeds").write_text("".join(f"http://blog{blog}.test:{port}/feed\n" for blog in range(blogs)))
        options = ["--seeds", f"{folder}/feeds", "--data", f"{folder}/data", "--delay", "0", "--per-host", "8", "-q"]
        cost = measure([*ANCHORLINE, "crawl", *options, *generated.LOCAL_NAMES])
        crawl = Anchorline(f"{folder}/data")
        status, ranks = crawl.status(), {rank.url: rank.rank for rank in crawl.ranks()}
        print(f"{status.freshness.feeds:,} feeds, {status.pages:,} pages, {len(ranks):,} ranked, {status.queued} left")
        print(f"{cost.seconds:.0f} s, {cost.cpu_seconds:.0f} s of CPU, {cost.peak_bytes / 1e6:.0f} MB")
        random, places = Random(0), []
        for blog, post in ((random.randrange(blogs), random.randrange(POSTS)) for _ in range(SAMPLE)):
            url, found = f"http://blog{blog}.test:{port}/{post}", crawl.search(nickname(blog, post)).hits
            places.append(next((place for place, hit in enumerate(found, 1) if hit.url == url in ranks), 0))
        print(f"Of {SAMPLE} posts, an anchor finds {sum(map(bool, places))} with a rank; {places.count(1)} come first.")


if __name__ == "__main__":
    main()
