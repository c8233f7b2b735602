"""Which answers are worth reading."""

_HTML_TYPES = frozenset({"text/html", "application/xhtml+xml"})


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].partition(",")[0].strip().lower()


def may_be_html(content_type: str) -> bool:
    kind = media_type(content_type)
    return kind in _HTML_TYPES or "/" not in kind


def may_be_pdf(content_type: str, url: str) -> bool:
    kind = media_type(content_type)
    return kind.endswith("pdf") or (kind.endswith("octet-stream") and file_type(url) == "pdf")


def is_plain_text(content_type: str) -> bool:
    return media_type(content_type) in ("text/plain", "text/markdown")


def may_be_read(content_type: str, url: str) -> bool:
    return may_be_html(content_type) or is_plain_text(content_type) or may_be_pdf(content_type, url)


def file_type(url: str) -> str:
    """The extension of its path, in lower case."""
    _, dot, extension = url.partition("?")[0].rpartition("/")[2].rpartition(".")
    return extension.lower() if dot else ""


def may_list_urls(content_type: str) -> bool:
    """Whether it could be a feed or a sitemap, as servers really label them."""
    kind = media_type(content_type)
    return kind.endswith(("xml", "json", "gzip", "rss", "atom")) or kind in ("text/plain", "application/octet-stream")
