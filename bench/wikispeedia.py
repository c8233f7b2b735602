"""Wikispeedia as a site. Its articles are plain text, so each link is put on the first mention of its target's title.

The data is by West and Leskovec (WWW 2012) and West, Pineau and Precup (IJCAI 2009).
"""

import html
import re
import tarfile
from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random
from urllib.parse import unquote

from bench.data import public_data


@dataclass
class Wiki:
    pages: dict[str, bytes]
    """By path, as are the others."""
    texts: dict[str, str]
    titles: dict[str, str]
    links: dict[str, list[str]]
    subjects: dict[str, list[str]]


def load() -> Wiki:
    with tarfile.open(public_data("wikispeedia.tar.xz")) as archive:
        files = {
            one.name.partition("/")[2]: archive.extractfile(one).read().decode() for one in archive if one.isfile()
        }

    def rows(name: str) -> list[list[str]]:
        return [line.split("\t") for line in files[name].splitlines() if line and line[0] != "#"]

    wiki = Wiki({}, {}, {}, defaultdict(list), defaultdict(list))
    for (name,) in rows("articles.tsv"):
        wiki.titles["/" + name] = unquote(name).replace("_", " ")
        wiki.texts["/" + name] = _article(files.get(f"plaintext_articles/{name}.txt", ""))
    for source, target in rows("links.tsv"):
        wiki.links["/" + source].append("/" + target)
    for name, subject in rows("categories.tsv"):
        wiki.subjects[subject].append("/" + name)
    for path, title in wiki.titles.items():
        links = {target: wiki.titles[target] for target in wiki.links[path]}
        wiki.pages[path] = _page(title, wiki.texts[path], links)
    return wiki


def _article(raw: str) -> str:
    """Without its title, the licence, and the paragraph that names its subjects."""
    paragraphs = [" ".join(part.split()) for part in raw.rpartition('Retrieved from "')[0].split("\n\n")]
    start = next((number + 1 for number, part in enumerate(paragraphs[:5]) if "Wikipedia Selection" in part), 2)
    return "\n".join(filter(None, paragraphs[start:]))


def _page(title: str, text: str, links: dict[str, str]) -> bytes:
    lowered, places, others = text.lower(), {}, []
    for target, name in sorted(links.items(), key=lambda link: -len(link[1])):
        word, start = re.sub(r" \(.*", "", name).lower(), -1
        try:
            while True:
                start = lowered.index(word, start + 1)
                if not lowered[start - 1 : start].isalnum() and len(lowered) == len(text):
                    break
        except ValueError:
            others.append(target)
            continue
        lowered = lowered[:start] + "\0" * len(word) + lowered[start + len(word) :]
        places[start] = start + len(word), target
    parts, position = [], 0
    for start, (end, target) in sorted(places.items()):
        parts += html.escape(text[position:start]), f'<a href="{target}">{html.escape(text[start:end])}</a>'
        position = end
    body = ("".join(parts) + html.escape(text[position:])).replace("\n", "<p>")
    more = "".join(f'<li><a href="{target}">{html.escape(links[target])}</a>' for target in sorted(others))
    title = html.escape(title)
    return f"<html lang=en><title>{title}</title><h1>{title}</h1><p>{body}<ul>{more}</ul>".encode()


def description(text: str, title: str) -> str:
    """Its first 60 words, less the words of its title."""
    hidden = set(re.findall(r"\w+", title.lower()))
    return " ".join(word for word in re.findall(r"\w+", text)[:60] if word.lower() not in hidden)


def searches(wiki: Wiki, held_out: bool, count: int) -> list[tuple[str, str]]:
    """Random starts, and targets with three or more inlinks. Every other article is held out as a target."""
    random, inlinks = Random(held_out), Counter(target for links in wiki.links.values() for target in links)
    targets = [path for path in list(wiki.pages)[held_out::2] if inlinks[path] >= 3 and wiki.texts[path]]
    starts = [path for path in wiki.pages if wiki.links[path]]
    return [(random.choice(starts), target) for target in random.sample(targets, count)]


def harvests(wiki: Wiki, held_out: bool, tries: int) -> list[tuple[list[str], str]]:
    """Three examples of each subject with 60 to 260 articles. Every other subject is held out."""
    random, subjects = (
        Random(held_out),
        [name for name, paths in sorted(wiki.subjects.items()) if 60 <= len(paths) <= 260],
    )
    return [(random.sample(wiki.subjects[name], 3), name) for name in subjects[held_out::2] for _ in range(tries)]
