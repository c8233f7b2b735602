"""Feeds and sitemaps for the tests' sites."""

import json
from email.utils import formatdate

from tests.support.sites import Reply

ADVERT = '<link rel="alternate" type="application/rss+xml" href="/feed">'


def rss(*hrefs, home="/", hub=""):
    """The first entry is the newest."""
    items = "".join(
        f"<item><link>{href}</link><pubDate>{formatdate(1.7e9 - 3600 * age)}</pubDate></item>"
        for age, href in enumerate(hrefs)
    )
    hub = f'<a:link rel="hub" href="{hub}"/>' if hub else ""
    body = f'<rss version="2.0" xmlns:a="http://www.w3.org/2005/Atom"><channel><link>{home}</link>{hub}{items}</channel></rss>'
    return Reply(body, content_type="application/rss+xml", headers={"ETag": f'"{hash(body)}"'})


def atom(*hrefs):
    entries = "".join(f'<entry><id>same</id><link href="{href}"/></entry>' for href in hrefs)
    return Reply(f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>', content_type="application/atom+xml")


def json_feed(*hrefs):
    feed = {"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", "url": href} for href in hrefs]}
    return Reply(json.dumps(feed), content_type="application/feed+json")


def sitemap(*entries, index=False):
    """An entry is a URL, or a URL with more elements."""
    outer, inner = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    pairs = [(entry, "") if isinstance(entry, str) else entry for entry in entries]
    body = "".join(f"<{inner}><loc>{url}</loc>{more}</{inner}>" for url, more in pairs)
    return Reply(
        f'<{outer} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{body}</{outer}>', content_type="text/xml"
    )
