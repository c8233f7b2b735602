"""One page in; its history entry, its document and its link record out."""

import re
from contextlib import suppress

from msgspec.structs import replace
from xxhash import xxh3_64_digest, xxh3_128, xxh3_128_digest

from anchorline.content_filter.directives import read_directives
from anchorline.content_filter.html import Html, read_html
from anchorline.content_filter.language import language_of
from anchorline.content_filter.links import PageLinks, group_links, no_links
from anchorline.content_filter.listings import listings_of, no_news
from anchorline.contracts.media import may_be_html, media_type
from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.records import CALLS, Document, Fetch, Layer, Lease, LinkRecord, Listing, Page, Role, Visit
from anchorline.contracts.shapes import Outbox
from anchorline.contracts.topics import (
    DAILY_DOCUMENTS,
    DOCUMENTS,
    FEED_ENTRIES,
    HISTORY,
    LINK_LOG,
    LISTINGS,
    URGENT_DOCUMENTS,
    URGENT_HISTORY,
)
from anchorline.urls.fingerprints import fingerprint, partition_of
from anchorline.urls.normalise import BadUrl, normalise, normalise_or_nothing

MAX_TEXT_CHARS = 2_000_000
MAX_TITLE_CHARS = 500
MAX_FEEDS = 3
MAX_REFRESH_SECONDS = 10
"""A slower `<meta http-equiv=refresh>` is a session time-out or a slide show, not a redirect."""

_SNIFF_BYTES = 1024
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE | re.ASCII)
_MARKUP = re.compile(rb"\xff\xfe|\xfe\xff|(\xef\xbb\xbf)?[\s\0]*<")
_PAGE = re.compile(rb"(?i)(\xef\xbb\xbf)?\s*(<\?[^>]*>\s*|<!--[^>]*>\s*)*<(!doctype html|html)")
_DOCUMENTS = {Layer.BASE: DOCUMENTS, Layer.DAILY: DAILY_DOCUMENTS, Layer.REALTIME: DAILY_DOCUMENTS}
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]|^%PDF-")  # MIME Sniffing's binary data bytes


class ContentFilter:
    def apply(self, page: Page, outbox: Outbox) -> None:
        fetch, lease = page.fetch, page.fetch.lease
        digest = _digest(page) if fetch.outcome is Outcome.FETCHED else b""
        if lease.role in CALLS:
            words = page.body[:_SNIFF_BYTES].decode("utf-8-sig", "replace").split()
            _report(outbox, Visit(fetch, words=tuple(words[:1]) if lease.role is Role.KEY_FILE else ()))
        elif fetch.outcome is Outcome.UNCHANGED or (digest and digest == lease.digest):
            _report(outbox, Visit(replace(fetch, outcome=Outcome.UNCHANGED)))
            _list(outbox, lease, [no_news(lease)] if lease.role is Role.FEED else [])
        elif not digest:
            _report(outbox, Visit(fetch))
        elif lease.role is not Role.PAGE and not _PAGE.match(page.body) and (listings := listings_of(page)):
            outcome = Outcome.FEED if listings[0].role is Role.FEED else Outcome.SITEMAP
            document = Document(lease.url, lease.number, fetch.finished_at, noindex=True)
            _report(
                outbox, Visit(replace(fetch, outcome=outcome), digest, essence=digest), document, no_links(lease.url)
            )
            _list(outbox, lease, listings)
        elif lease.role is not Role.PAGE and not lease.endorsed:
            _report(outbox, Visit(replace(fetch, outcome=Outcome.NOT_A_FEED)))
        elif not _is_html(page):
            noindex = read_directives(page.agent, page.robots_tags).noindex
            # The body of such a file is not read, so only its validators can tell of a change.
            essence = xxh3_64_digest((fetch.modified or fetch.etag).encode())
            visit = Visit(
                replace(fetch, outcome=Outcome.NOINDEX if noindex else Outcome.NOT_HTML), digest, essence=essence
            )
            document = Document(lease.url, lease.number, fetch.finished_at, noindex=noindex, urgent=lease.urgent)
            _report(outbox, visit, document, no_links(lease.url))
        else:
            _read_page(page, digest, outbox)

    def give_up(self, page: Page, outbox: Outbox) -> None:
        _report(outbox, Visit(replace(page.fetch, outcome=Outcome.UNPARSEABLE)))


def _read_page(page: Page, digest: bytes, outbox: Outbox) -> None:
    fetch, lease = page.fetch, page.fetch.lease
    charset = _CHARSET.search(page.content_type)
    html = read_html(page.body, charset[1] if charset else None, fetch.location or lease.url)
    noindex, nofollow = read_directives(page.agent, page.robots_tags, html.metas)
    if not nofollow and (location := _refresh_target(html, fetch)):
        _report(outbox, Visit(replace(fetch, outcome=Outcome.MOVED, location=location)))
        return
    if nofollow:
        found = no_links(lease.url)._replace(nofollow=len(html.links))
    else:
        found = group_links(lease.url, html.base, html.links)
    if noindex:
        fetch = replace(fetch, outcome=Outcome.NOINDEX)
        document = Document(lease.url, lease.number, fetch.finished_at, noindex=True, urgent=lease.urgent)
    else:
        # Pages with no text, such as galleries and frame sets, differ in ways that we do not see.
        content = xxh3_128_digest(f"{html.title}\0{html.text}".encode()) if html.text else b""
        title, text = html.title[:MAX_TITLE_CHARS], html.text[:MAX_TEXT_CHARS]
        language = language_of(html.language, text)
        document = Document(
            lease.url, lease.number, fetch.finished_at, title, text, language, content, False, lease.urgent
        )
    essence = xxh3_64_digest(b"\0".join([html.title.encode(), html.main.encode(), *sorted(found.links.targets)]))
    feeds = [] if nofollow else [normalise_or_nothing(href, html.base) for href in html.feeds]
    visit = Visit(
        fetch,
        digest,
        document.content,
        _hint(html),
        found.bad,
        found.nofollow,
        found.excess + html.excess_links,
        essence,
        document.language,
        tuple(filter(None, feeds))[:MAX_FEEDS],
    )
    _report(outbox, visit, document, found)


def _report(outbox: Outbox, visit: Visit, document: Document | None = None, found: PageLinks | None = None) -> None:
    lease = visit.fetch.lease
    partition = partition_of(fingerprint(lease.url), outbox.partitions)
    outbox.send(URGENT_HISTORY if lease.urgent else HISTORY, partition, visit)
    if document:
        outbox.send(URGENT_DOCUMENTS if lease.urgent else _DOCUMENTS[lease.layer], partition, document)
    if found and lease.endorsed:
        outbox.send(LINK_LOG, partition, LinkRecord(lease.number, lease.depth, found.links))


def _list(outbox: Outbox, lease: Lease, listings: list[Listing]) -> None:
    for listing in listings:
        topic = FEED_ENTRIES if lease.urgent and listing.role is Role.FEED else LISTINGS
        outbox.send(topic, partition_of(fingerprint(lease.url), outbox.partitions), listing)


def _digest(page: Page) -> bytes:
    """A hash of all that the result depends on."""
    digest = xxh3_128(repr((page.fetch.location, page.content_type, page.robots_tags, page.agent)).encode())
    digest.update(page.body)
    return digest.digest()


def _is_html(page: Page) -> bool:
    if not may_be_html(page.content_type):
        return False
    start = page.body[:_SNIFF_BYTES]
    return bool(_MARKUP.match(start)) or ("/" in media_type(page.content_type) and not _BINARY.search(start))


def _refresh_target(html: Html, fetch: Fetch) -> str:
    if html.refresh and html.refresh[0] <= MAX_REFRESH_SECONDS:
        with suppress(BadUrl):
            target = normalise(html.refresh[1])
            if target not in (fetch.lease.url, normalise(fetch.location or fetch.lease.url), normalise(html.base)):
                return target
    return ""


def _hint(html: Html) -> str:
    """The canonical that the page names, if it names just one."""
    with suppress(BadUrl):
        named = {normalise(href, html.base) for href in html.canonicals}
        if len(named) == 1:
            return named.pop()
    return ""
