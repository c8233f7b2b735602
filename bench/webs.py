"""Generated webs. A page is put together from ready paragraphs, so that serving it costs little."""

from random import Random

from bench.corpus import Language
from bench.generated import NOT_FOUND, Answer, Web

PARAGRAPHS = 20_000


def manual_like(hosts: int, pages: int, paragraphs: int = 20, links: int = 20, outward: float = 0.1) -> Web:
    """`hosts` sites, `siteN.test`, each with the pages `/0` to `/pages-1`. All are reached from `/0`."""
    language = Language(0)
    texts, names = [language.text(50) for _ in range(PARAGRAPHS)], [language.text(2, 30) for _ in range(PARAGRAPHS)]

    def web(host: str, path: str) -> Answer:
        if not path[1:].isdigit():
            return NOT_FOUND
        number, random, port = int(path[1:]), Random(host + path), host.rpartition(":")[2]
        hrefs = [f"/{child}" for child in range(4 * number + 1, min(pages, 4 * number + 5))]
        while len(hrefs) < links:
            site = f"http://site{int(random.random() * hosts)}.test:{port}" if random.random() < outward else ""
            hrefs.append(f"{site}/{int(pages ** random.random()) - 1}")
        parts = [f"<p>{text}" for text in random.choices(texts, k=paragraphs)]
        for place, (href, name) in enumerate(zip(hrefs, random.choices(names, k=links), strict=True)):
            parts[place % paragraphs] += f' <a href="{href}">{name}</a>'
        title = random.choice(names)
        return Answer(f"<html lang=en><title>{title}</title><h1>{title}</h1>{''.join(parts)}".encode())

    return web
