"""Reads RSS, Atom and JSON Feed. This is the only module that knows feedparser."""

import re
from calendar import timegm
from collections.abc import Sequence
from io import BytesIO
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec

from anchorline.content_filter.dates import iso_time
from anchorline.urls.normalise import normalise_or_nothing

MAX_ENTRIES = 200

_JSON = re.compile(rb"(\xef\xbb\xbf)?\s*(?=\{)")
_SURROGATE = re.compile(
    rb"&#(?:[xX]0*[dD][89a-fA-F][\da-fA-F]{2}|0*(?:5529[6-9]|55[3-9]\d\d|56\d{3}|57[0-2]\d\d|573[0-3]\d|5734[0-3]));"
)
_LINK_HEADER = re.compile(r"""<([^>]*)>[^,<]*?;\s*rel\s*=\s*"?([\w ]+)""", re.IGNORECASE)

Entry = tuple[float, str]


class Feed(NamedTuple):
    entries: list[Entry]
    """When each was published, or 0, and its URL. The newest come first."""
    home: str
    hub: str
    topic: str


def read_feed(body: bytes, content_type: str, url: str, link_headers: Sequence[str] = ()) -> Feed | None:
    """None where it is not a feed."""
    feed = _json_feed(body[start.end() :]) if (start := _JSON.match(body)) else _xml_feed(body, content_type, url)
    if feed is None:
        return None
    times: dict[str, float] = {}
    for time, href in feed.entries:
        times.setdefault(normalise_or_nothing(href, url), time)
    entries = sorted(((time, link) for link, time in times.items() if link), key=itemgetter(0), reverse=True)
    headers = {rel: href for href, rels in _LINK_HEADER.findall(",".join(link_headers)) for rel in rels.lower().split()}
    hub, topic = headers.get("hub", feed.hub), headers.get("self", feed.topic)  # WebSub 4: headers come first.
    home = normalise_or_nothing(feed.home, url)
    return Feed(
        entries[:MAX_ENTRIES], home, normalise_or_nothing(hub, url), topic if normalise_or_nothing(topic) else url
    )


def _xml_feed(body: bytes, content_type: str, url: str) -> Feed | None:
    import feedparser

    parsed = feedparser.parse(
        BytesIO(_SURROGATE.sub(b"", body)),  # It would open bytes as a file name, and it raises on a surrogate.
        response_headers={"content-type": content_type, "content-location": url},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version"):
        return None
    entries = []
    for entry in parsed.entries:
        date = entry.get("published_parsed") or dict.get(entry, "updated_parsed")
        link = _link(entry, "alternate") or (entry.get("link", "") if "://" in entry.get("id", "") else "")
        entries.append((max(0.0, timegm(date)) if date else 0.0, link))
    return Feed(entries, _link(parsed.feed, "alternate"), _link(parsed.feed, "hub"), _link(parsed.feed, "self"))


def _link(item: Any, relation: str) -> str:
    links = [link for link in item.get("links", ()) if link.get("rel") == relation and link.get("href")]
    return str(min(links, key=lambda link: "html" not in link.get("type", ""))["href"]) if links else ""


def _json_feed(body: bytes) -> Feed | None:
    try:
        feed = msgspec.json.decode(body.decode(errors="replace"))
    except (msgspec.DecodeError, RecursionError):
        return None
    if "jsonfeed.org" not in _text(feed, "version") and not _objects(feed, "items"):
        return None
    entries = [
        (iso_time(_text(item, "date_published") or _text(item, "date_modified")), _text(item, "url"))
        for item in _objects(feed, "items")
    ]
    hubs = [_text(hub, "url") for hub in _objects(feed, "hubs") if _text(hub, "type").lower() == "websub"]
    return Feed(entries, _text(feed, "home_page_url"), "".join(hubs[:1]), _text(feed, "feed_url"))


def _text(parent: dict[str, Any], name: str) -> str:
    return value if isinstance(value := parent.get(name), str) else ""


def _objects(parent: dict[str, Any], name: str) -> list[dict[str, Any]]:
    return [item for item in items if isinstance(item, dict)] if isinstance(items := parent.get(name), list) else []
