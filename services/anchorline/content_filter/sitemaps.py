"""Reads sitemaps and their indexes: XML or a plain list, gzipped or not."""

import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from itertools import islice
from typing import NamedTuple

from anchorline.content_filter.dates import iso_time
from anchorline.contracts.policy import DAY_SECONDS
from anchorline.urls.normalise import normalise_or_nothing

MAX_SITEMAP_BYTES = 50 * 2**20
MAX_SITEMAP_URLS = 50_000
"""Both are the protocol's own limits."""

# The parser would recover from one by dropping a part of the URL.
_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[[^<>]*\]\]>)|&(?!(?:amp|lt|gt|quot|apos|#\w+);)")
_DAYS = {"always": 1 / 24, "hourly": 1 / 24, "daily": 1, "weekly": 7, "monthly": 30, "yearly": 365, "never": 3650}

Entry = tuple[str, float, float]
"""A URL, when it last changed and how many seconds lie between its changes. Each is 0 where it is not given."""


class Sitemap(NamedTuple):
    entries: list[Entry]
    of_sitemaps: bool


def read_sitemap(body: bytes, url: str) -> Sitemap | None:
    """None where it is not a sitemap."""
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(31).decompress(body, MAX_SITEMAP_BYTES)
        except zlib.error:
            return None
    body = body.removeprefix(b"\xef\xbb\xbf").lstrip()
    if body.startswith((b"http://", b"https://")):
        lines = islice(BytesIO(body), MAX_SITEMAP_URLS)
        entries, index = [(line.decode(errors="replace").strip(), 0.0, 0.0) for line in lines], False
        url = ""
    elif (index := b"sitemapindex" in body[:4096]) or b"urlset" in body[:4096]:
        entries = list(
            islice(_xml_entries(_BARE_AMPERSAND.sub(lambda match: match[1] or b"&amp;", body)), MAX_SITEMAP_URLS)
        )
    else:
        return None
    linked = ((normalise_or_nothing(href, url), changed_at, period) for href, changed_at, period in entries)
    return Sitemap([entry for entry in linked if entry[0]], index)


def _xml_entries(body: bytes) -> Iterator[Entry]:
    from lxml import etree

    tags = "{*}url", "{*}sitemap"
    try:
        for _, element in etree.iterparse(BytesIO(body), tag=tags, recover=True, resolve_entities=False):
            days = _DAYS.get(element.findtext("{*}changefreq", "").strip().lower(), 0)
            yield (
                element.findtext("{*}loc", "").strip(),
                iso_time(element.findtext("{*}lastmod", "")),
                days * DAY_SECONDS,
            )
            element.clear()
    except etree.XMLSyntaxError:
        return
