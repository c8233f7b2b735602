"""What a page asks of crawlers, in `<meta name=robots>` and X-Robots-Tag."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_TAKES_A_VALUE = frozenset({"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after"})
_ADDRESSED = re.compile(r"\s*([a-z][\w-]*)\s*:(.*)")


class Directives(NamedTuple):
    noindex: bool
    nofollow: bool


def read_directives(agent: str, headers: Iterable[str], metas: Iterable[tuple[str, str]] = ()) -> Directives:
    """The strictest reading of all that is addressed to every crawler, or to `agent`."""
    rules = [content.lower() for name, content in metas if name in ("robots", agent)]
    for header in headers:
        ours = True
        for rule in header.lower().split(","):
            if (addressed := _ADDRESSED.match(rule)) and addressed[1] not in _TAKES_A_VALUE:
                ours, rule = addressed[1] == agent, addressed[2]
            if ours:
                rules.append(rule)
    # `max-image-preview: none` is not `none`.
    words = {word for rule in rules for word in re.split(r"[\s,;]+", re.sub(r":\s*", ":", rule))}
    return Directives(not words.isdisjoint(("noindex", "none")), not words.isdisjoint(("nofollow", "none")))
