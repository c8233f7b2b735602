"""One page in; its history entry, its document and its link record out."""

import re
from contextlib import suppress

from msgspec.structs import replace
from xxhash import xxh3_128, xxh3_128_digest

from anchorline.content_filter.directives import read_directives
from anchorline.content_filter.html import Html, read_html
from anchorline.content_filter.language import language_of
from anchorline.content_filter.links import PageLinks, group_links, no_links
from anchorline.contracts.media import may_be_html, media_type
from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.records import Document, Fetch, LinkRecord, Page, Visit
from anchorline.contracts.shapes import Outbox
from anchorline.contracts.topics import DOCUMENTS, HISTORY, LINK_LOG
from anchorline.urls.fingerprints import fingerprint, partition_of
from anchorline.urls.normalise import BadUrl, normalise

MAX_TEXT_CHARS = 2_000_000
MAX_TITLE_CHARS = 500
MAX_REFRESH_SECONDS = 10
"""A slower `<meta http-equiv=refresh>` is a session time-out or a slide show, not a redirect."""

_SNIFF_BYTES = 1024
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w:.-]+)""", re.IGNORECASE | re.ASCII)
_MARKUP = re.compile(rb"\xff\xfe|\xfe\xff|(\xef\xbb\xbf)?[\s\0]*<")
_BINARY = re.compile(rb"[\x00-\x08\x0b\x0e-\x1a\x1c-\x1f]|^%PDF-")  # MIME Sniffing's binary data bytes


class ContentFilter:
    def apply(self, page: Page, outbox: Outbox) -> None:
        fetch, lease = page.fetch, page.fetch.lease
        if fetch.outcome is not Outcome.FETCHED:
            _report(outbox, Visit(fetch))
        elif (digest := _digest(page)) == lease.digest:
            _report(outbox, Visit(replace(fetch, outcome=Outcome.UNCHANGED)))
        elif not _is_html(page):
            noindex = read_directives(page.agent, page.robots_tags).noindex
            visit = Visit(replace(fetch, outcome=Outcome.NOINDEX if noindex else Outcome.NOT_HTML), digest)
            document = Document(lease.url, lease.number, fetch.finished_at, noindex=noindex)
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
        document = Document(lease.url, lease.number, fetch.finished_at, noindex=True)
    else:
        # Pages with no text, such as galleries and frame sets, differ in ways that we do not see.
        content = xxh3_128_digest(f"{html.title}\0{html.text}".encode()) if html.text else b""
        title, text = html.title[:MAX_TITLE_CHARS], html.text[:MAX_TEXT_CHARS]
        language = language_of(html.language, text)
        document = Document(lease.url, lease.number, fetch.finished_at, title, text, language, content)
    visit = Visit(
        fetch, digest, document.content, _hint(html), found.bad, found.nofollow, found.excess + html.excess_links
    )
    _report(outbox, visit, document, found)


def _report(outbox: Outbox, visit: Visit, document: Document | None = None, found: PageLinks | None = None) -> None:
    lease = visit.fetch.lease
    partition = partition_of(fingerprint(lease.url), outbox.partitions)
    outbox.send(HISTORY, partition, visit)
    if document:
        outbox.send(DOCUMENTS, partition, document)
    if found and lease.endorsed:
        outbox.send(LINK_LOG, partition, LinkRecord(lease.number, lease.depth, found.links))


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
