"""The sitemaps of seed sites: their URLs are endorsed, and their dates and periods are hints."""

from anchorline.contracts.records import Discoveries, Listing, Role
from anchorline.scheduler.admission import Admission
from anchorline.scheduler.feeds import Feeds
from anchorline.scheduler.parts import Parts
from anchorline.scheduler.subscriptions import Reason, Subscription
from anchorline.scheduler.urls import State, UrlRow
from anchorline.urls.fingerprints import fingerprint
from anchorline.urls.normalise import normalise_or_nothing
from anchorline.urls.sites import site_of

MAX_CHANGES_PER_EPOCH = 4
"""The most that a `changefreq` is believed."""


class Sitemaps:
    def __init__(self, parts: Parts, admission: Admission, feeds: Feeds) -> None:
        self._parts = parts
        self._admission = admission
        self._feeds = feeds

    def found(self, seed: UrlRow, hrefs: tuple[str, ...], now: float) -> None:
        """Under a depth limit they are left alone, since they would bring every page within one step."""
        if self._parts.seeds.policy.at(seed.url).max_depth is None:
            for href in hrefs:
                if (url := normalise_or_nothing(href, seed.url)) and site_of(url) == site_of(seed.url):
                    self._feeds.subscribe(Subscription(url, Role.SITEMAP, Reason.FOUND, seed.url), 0, now)

    def read(self, listing: Listing, now: float) -> None:
        parts, site = self._parts, site_of(listing.source)
        sitemap = self._feeds.subscription_of(listing, now)
        if sitemap is None:
            return
        entries = [
            (fingerprint(url), url, changed_at, period)
            for url, changed_at, period in zip(listing.urls, listing.times, listing.periods, strict=True)
            if site_of(url) == site and url != listing.source
        ]
        if listing.index:
            for _, url, _, _ in entries:
                self._feeds.subscribe(
                    Subscription(url, Role.SITEMAP, Reason.FOUND, sitemap.origin, nested=True), 0, now
                )
        else:
            keys, urls = [entry[0] for entry in entries], [entry[1] for entry in entries]
            self._admission.discover(Discoveries(keys, urls, [1] * len(keys)), now)
        believed = parts.sites.believes_hints(site, now)
        for key, _, changed_at, period in entries:
            if row := parts.frontier.urls.get(key):
                prior = min(1 / period, MAX_CHANGES_PER_EPOCH / parts.seeds.policy.epoch) if period else 0.0
                # A date far ahead would claim a change at every reading.
                hinted = (
                    believed
                    and row.state is State.DONE
                    and row.visited_at < changed_at < now + parts.seeds.policy.epoch
                )
                if hinted or prior != row.prior:
                    row.prior, row.hinted = prior, row.hinted or hinted
                    parts.frontier.urls.put(key, row)
                    parts.plans.update(key, row, now)
