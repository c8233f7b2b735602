"""Which answers are worth reading."""

_HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].partition(",")[0].strip().lower()


def may_be_html(content_type: str) -> bool:
    kind = media_type(content_type)
    return kind in _HTML_TYPES or "/" not in kind


def may_list_urls(content_type: str) -> bool:
    """Whether it could be a feed or a sitemap, as servers really label them."""
    kind = media_type(content_type)
    return kind.endswith(("xml", "json", "gzip", "rss", "atom")) or kind in ("text/plain", "application/octet-stream")
