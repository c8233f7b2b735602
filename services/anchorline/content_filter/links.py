"""Resolves a page's links and groups them by target."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from xxhash import xxh32_digest

from anchorline.content_filter.reading import Hyperlink
from anchorline.contracts.annotations import Annotation, pack_annotations
from anchorline.contracts.records import Links
from anchorline.urls.fingerprints import fingerprint
from anchorline.urls.normalise import MAX_URL_CHARS, BadUrl, OtherScheme, normalise

MAX_ANNOTATIONS_PER_TARGET = 1000
MAX_LINK_BYTES = 12 * 2**20
"""The URLs and annotations of one page, so that its link record fits a message."""

CACHED_HREFS = 16_384
_ENTRY_BYTES = 32
_UNFOLLOWED = frozenset({"nofollow", "ugc", "sponsored"})
_NOT_A_PAGE = ("", b"")


class PageLinks(NamedTuple):
    links: Links
    bad: int = 0
    nofollow: int = 0
    excess: int = 0


def no_links(source: str) -> PageLinks:
    return PageLinks(Links(source, [], [], [], []))


def group_links(source: str, base: str, hyperlinks: Sequence[Hyperlink]) -> PageLinks:
    """A link from a page to itself is no link."""
    directory = base.partition("?")[0].rpartition("/")[0] + "/"
    groups: dict[tuple[str, bytes], list[Annotation]] = {}
    bad = nofollow = excess = filled = 0
    for href, rel, annotation in hyperlinks:
        if rel and not _UNFOLLOWED.isdisjoint(rel.lower().replace(",", " ").split()):
            nofollow += 1
            continue
        href = href.partition("#")[0]
        # The less of the base a link depends on, the more pages share its cache entry.
        if len(href) > MAX_URL_CHARS:
            target = _resolve.__wrapped__(href, base)
        elif href.startswith(("https://", "http://")):
            target = _resolve(href, "")
        else:
            target = _resolve(href, directory if href[:1] not in "?" and href[0] > " " and ":" not in href else base)
        if target is None:
            bad += 1
        elif target in groups:
            groups[target].append(annotation)
        elif target is not _NOT_A_PAGE and target[0] != source:
            groups[target] = [annotation]
    links = Links(source, [], [], [], [])
    for (url, key), annotations in groups.items():
        if len(annotations) == 1:
            wording = annotations[0].text
        else:
            excess += len(annotations[MAX_ANNOTATIONS_PER_TARGET:])
            del annotations[MAX_ANNOTATIONS_PER_TARGET:]
            wording = "\n".join(sorted({annotation.text for annotation in annotations}))
        packed = pack_annotations(annotations)
        filled += len(url) + len(packed) + _ENTRY_BYTES
        if filled > MAX_LINK_BYTES:
            excess += len(annotations)
            continue
        links.targets.append(key)
        links.urls.append(url)
        links.wordings.append(xxh32_digest(wording.encode()))
        links.annotations.append(packed)
    return PageLinks(links, bad, nofollow, excess)


@lru_cache(CACHED_HREFS)
def _resolve(href: str, base: str) -> tuple[str, bytes] | None:
    try:
        url = normalise(href, base)
    except OtherScheme:
        return _NOT_A_PAGE
    except BadUrl:
        return None
    return url, fingerprint(url)
