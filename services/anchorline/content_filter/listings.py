"""Turns a feed or a sitemap into listings for the scheduler."""

from anchorline.content_filter.feeds import read_feed
from anchorline.content_filter.sitemaps import read_sitemap
from anchorline.contracts.records import Lease, Listing, Page, Role
from anchorline.contracts.topics import chunks

_ENTRY_BYTES = 200  # Each entry is several rows in the scheduler, so a listing holds fewer than would fit.


def listings_of(page: Page) -> list[Listing]:
    """None at all where the body is neither."""
    lease = page.fetch.lease
    url = page.fetch.location or lease.url
    if lease.role is not Role.FEED and (sitemap := read_sitemap(page.body, url)):
        entries, index = sitemap
    elif (feed := read_feed(page.body, page.content_type, url, page.link_headers)) is None:
        return []
    elif lease.role is Role.SITEMAP:  # The sitemap protocol allows a feed.
        entries, index = [(link, time, 0.0) for time, link in feed.entries], False
    else:
        urls, times = [link for _, link in feed.entries], [time for time, _ in feed.entries]
        return [Listing(lease.url, lease.number, Role.FEED, urls, times, [], False, feed.home, feed.hub, feed.topic)]
    return [
        Listing(
            lease.url,
            lease.number,
            Role.SITEMAP,
            [link for link, _, _ in chunk],
            [time for _, time, _ in chunk],
            [period for _, _, period in chunk],
            index,
        )
        for chunk in list(chunks(entries, lambda entry: len(entry[0]) + _ENTRY_BYTES)) or [[]]
    ]


def no_news(lease: Lease) -> Listing:
    """A poll of a feed that has not changed still draws on its backlog."""
    return Listing(lease.url, lease.number, Role.FEED, [], [], [])
