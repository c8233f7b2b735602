"""Near-duplicates: how many edited copies of news pages are folded, and what is folded on the six manuals."""

import argparse
import html
import re
import tempfile
from random import Random
from urllib.parse import urlsplit

from anchorline import Anchorline
from bench import generated, manuals, news
from bench.generated import Answer

TEMPLATES = [
    "<title>{title} | Wire</title><nav>{menu}</nav><article><h1>{title}</h1>{text}</article><footer>{blurb}</footer>",
    "<title>Daily: {title}</title><div class=menu>{menu}</div><h2>{title}</h2>{text}<div class=footer>{blurb}</div>",
    "<title>{title}</title><table><tr><td>{menu}<td><b>{title}</b>{text}</table><p>{blurb}",
]
EDITED_SHARE = 0.02


def copy_of(article: news.Article, random: Random) -> bytes:
    """One word in fifty is replaced, a line is added, and a long article loses a paragraph."""
    paragraphs = [line for line in article.text.splitlines() if line.strip()]
    if len(paragraphs) > 12:
        del paragraphs[random.randrange(len(paragraphs))]
    paragraphs.append("This story first appeared elsewhere, and is reprinted here with permission.")
    edited = (
        re.sub(r"\w+", lambda word: "edit" if random.random() < EDITED_SHARE else word[0], line) for line in paragraphs
    )
    return (
        random.choice(TEMPLATES)
        .format(
            title=html.escape(" ".join(paragraphs[0].split()[:8])),
            menu=" ".join(
                f"<a href=#{name}>{name}</a>" for name in ("World", "Business", "Sport", "Culture", "Contact us")
            ),
            text="".join(f"<p>{html.escape(line)}" for line in edited),
            blurb="All rights reserved. Read our terms of use and our privacy policy.",
        )
        .encode()
    )


def recall(held_out: bool, seed: int, folder: str) -> None:
    articles, random = news.articles(held_out), Random(seed)
    pages = {f"first{number}": article.body for number, article in enumerate(articles)}
    pages |= {f"copy{number}": copy_of(article, random) for number, article in enumerate(articles)}
    with generated.serve(
        lambda host, path: Answer(pages[host.partition(".")[0]]) if path == "/" else generated.NOT_FOUND
    ) as port:
        crawler, local = Anchorline(folder), {"resolve": ["*.test=127.0.0.1"], "allow_network": ["127.0.0.1"]}
        crawler.crawl([f"http://{name}.test:{port}/" for name in pages], max_depth=0, delay=0, partitions=4, **local)
    ends = {urlsplit(page.url).hostname.partition(".")[0]: page.canonical for page in crawler.pages()}
    found = sum(ends[f"first{number}"] == ends[f"copy{number}"] for number in range(len(articles)))
    merged = len(articles) - len({ends[f"first{number}"] for number in range(len(articles))})
    print(f"{found} of {len(articles)} copies folded: recall {found / len(articles):.3f}; {merged} originals merged")


def on_the_manuals(folder: str, shown: int) -> None:
    with manuals.serve() as served:
        (crawler := Anchorline(folder)).crawl(served.seeds, delay=0, per_host=8)
    pages = {page.url: page for page in crawler.pages() if page.text}
    folded = [(page, pages[page.canonical]) for page in pages.values() if page.canonical != page.url]
    near = [(page, canonical) for page, canonical in folded if page.text != canonical.text]
    renamed = [pair for pair in near if len({page.url.rpartition("/")[2] or "index.html" for page in pair}) > 1]
    print(f"{len(folded)} of {len(pages)} pages folded; {len(near)} differ from their canonical page")
    print(f"{len(renamed)} of those also have another file name. A sample of each, with the words that only it has:")
    for sample in (near, renamed):
        for page, canonical in Random(0).sample(sample, min(shown, len(sample))):
            own = [word for word in page.text.split() if word not in canonical.text]
            print(
                f"  {urlsplit(page.url).path} -> {urlsplit(canonical.url).path}: {len(own)} words",
                *own[:6],
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="Use the other half of the news pages.")
    parser.add_argument("--shown", type=int, default=30)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(3):
            recall(not options.tuning, seed, f"{folder}/news{seed}")
        on_the_manuals(f"{folder}/manuals", options.shown)


if __name__ == "__main__":
    main()
