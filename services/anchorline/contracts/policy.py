"""The crawl policy: what the operator asks of a crawl. It is stored with the crawl, and each field is an option."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, structs

from anchorline.urls.scope import Scope
from anchorline.urls.sites import without_scheme

MAX_BODY_BYTES = 15 * 2**20
MAX_TIMEOUT_SECONDS = 120

Delay = Annotated[float, Meta(ge=0, le=86_400)]
PerHost = Annotated[int, Meta(ge=1, le=256)]
PageLimit = Annotated[int, Meta(ge=1, le=2**53)]
DepthLimit = Annotated[int, Meta(ge=0, le=2**53)]


def option(metavar: str, description: str) -> Meta:
    return Meta(title=metavar, description=description)


class SiteRule(Struct, frozen=True, forbid_unknown_fields=True):
    """Overrides of the policy for the URLs under one prefix. A null keeps the policy's value."""

    prefix: str
    """A normalised URL. It matches whole path segments, on http and https alike."""
    scope: Literal["host", "path", "site"] | None = None
    """What a seed under the prefix brings into scope."""
    include: tuple[str, ...] | None = None
    """Replaces the policy's include patterns."""
    exclude: tuple[str, ...] | None = None
    """Replaces the policy's exclude patterns."""
    max_pages: PageLimit | None = None
    """The most URLs to fetch under the prefix."""
    max_depth: DepthLimit | None = None
    """Replaces the policy's depth limit."""
    delay: Delay | None = None
    """Seconds between requests."""
    per_host: PerHost | None = None
    """Connections to the host."""

    def covers(self, url: str) -> bool:
        prefix, rest = without_scheme(self.prefix), without_scheme(url)
        return rest.startswith(prefix) and (prefix.endswith("/") or rest[len(prefix) :][:1] in ("", "/", "?", "&"))


class Policy(Struct, frozen=True, forbid_unknown_fields=True):
    """The rules of a crawl."""

    scope: Annotated[Scope, option("host|path|site|web", "How far from its seeds the crawl may go.")] = "host"
    include: Annotated[tuple[str, ...], option("REGEX", "Fetch only URLs that match one of these.")] = ()
    exclude: Annotated[tuple[str, ...], option("REGEX", "Fetch no URL that matches one of these.")] = ()
    max_pages: Annotated[PageLimit | None, option("N", "The most URLs to fetch, over all runs.")] = None
    max_depth: Annotated[DepthLimit | None, option("N", "The most links from a seed; seeds are 0.")] = None
    delay: Annotated[Delay, option("SECONDS", "The pause between requests to a host.")] = 1.0
    per_host: Annotated[PerHost, option("N", "The most connections to a host.")] = 1
    user_agent: Annotated[str, option("TEXT", "The User-Agent header; robots.txt sees its name.")] = "Anchorline/0.1"
    allow_network: Annotated[tuple[str, ...], option("CIDR", "A private network that may be fetched.")] = ()
    resolve: Annotated[tuple[str, ...], option("NAME=ADDRESS", "Use this address for a name, not DNS.")] = ()
    timeout: Annotated[
        float, Meta(gt=0, le=MAX_TIMEOUT_SECONDS), option("SECONDS", "The most time for one whole request.")
    ] = 30.0
    max_bytes: Annotated[
        int, Meta(ge=1, le=MAX_BODY_BYTES), option("N", "The most bytes in a page, once decompressed.")
    ] = 10 * 2**20
    sites: Annotated[tuple[SiteRule, ...], Meta(description="Overrides by URL prefix; the longest wins.")] = ()

    def rule_for(self, url: str) -> SiteRule | None:
        if not self.sites:
            return None
        covering = (rule for rule in self.sites if rule.covers(url))
        return max(covering, key=lambda rule: len(without_scheme(rule.prefix)), default=None)

    def at(self, url: str) -> "Policy":
        """This policy with the overrides for `url`. A rule's page limit is its own, beside the crawl's."""
        rule = self.rule_for(url)
        if rule is None:
            return self
        overrides = {name: value for name, value in structs.asdict(rule).items() if value is not None}
        overrides.pop("max_pages", None)
        del overrides["prefix"]
        return structs.replace(self, **overrides)

    def bounds(self) -> object:
        """The part that decides which URLs are in scope."""
        rules = [(rule.prefix, rule.scope, rule.include, rule.exclude) for rule in self.sites]
        return self.scope, self.include, self.exclude, rules
