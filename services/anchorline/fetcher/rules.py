"""The rules that one robots.txt sets for us, by RFC 9309."""

import re
from functools import lru_cache
from itertools import islice

from protego import Protego

MAX_CRAWL_DELAY_SECONDS = 7 * 86_400.0
MAX_SITEMAPS = 1000

_TOKEN = re.compile(r"[\w-]*", re.ASCII)
_LINE_END = re.compile(r"\r\n?|\n")
_AGENT_LINE = re.compile(r"\s*user[- ]?agent\s*(?::|\s)\s*([^#]*)", re.IGNORECASE)
_OURS, _THEIRS = "ours", "theirs"


@lru_cache(16)
def agent_name(user_agent: str) -> str:
    """The name in `Name/1.0`, or in `Mozilla/5.0 (compatible; Name/1.0)`, in lower case."""
    return _token(user_agent.rpartition("compatible;")[2])


class Rules:
    def __init__(self, body: bytes, agent: str) -> None:
        lines = _LINE_END.split(body.decode("utf-8-sig", "replace"))
        self._parser = Protego.parse("\n".join(_address(line, agent) for line in lines)) if body else None
        delay = self._parser.crawl_delay(_OURS) if self._parser else None
        self.crawl_delay = min(MAX_CRAWL_DELAY_SECONDS, delay or 0.0)
        self.sitemaps = tuple(islice(self._parser.sitemaps, MAX_SITEMAPS)) if self._parser else ()

    def allow(self, url: str) -> bool:
        return self._parser is None or self._parser.can_fetch(url, _OURS)


def _address(line: str, agent: str) -> str:
    """Protego would give a group for `Anchor` to `Anchorline`, so we say which groups are ours (RFC 9309 2.2.1)."""
    match = _AGENT_LINE.match(line)
    if match is None:
        return line
    if match[1].split()[:1] == ["*"]:
        return "user-agent: *"
    return f"user-agent: {_OURS if agent and _token(match[1]) == agent else _THEIRS}"


def _token(text: str) -> str:
    match = _TOKEN.match(text.strip().lower())
    return match[0] if match else ""
