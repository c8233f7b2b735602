"""The structure of a main text: where its headings, code, tables and lists lie. It travels and rests packed."""

import msgspec

HEADINGS = "h1", "h2", "h3", "h4", "h5", "h6"
TERM, ITEM, CODE, TABLE, ROW, CELL = "dt", "li", "pre", "table", "tr", "td"
MAX_NAME_CHARS = 200
MAX_TERM_CHARS = 60

Span = tuple[int, int, str]
"""Where it starts and ends, in characters, and its kind. Spans are in the order in which they end."""

pack_outline = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[Span]).decode


def unpack_outline(packed: bytes) -> list[Span]:
    return _decode(packed) if packed else []


def headings(text: str, outline: list[Span]) -> list[str]:
    """With the terms that it defines."""
    return [text[start:end][:MAX_NAME_CHARS] for start, end, kind in outline if kind in HEADINGS or kind == TERM]


def terms(text: str, outline: list[Span]) -> list[str]:
    """The start of each term that it defines, and of each row of its tables."""
    starts = (start for start, _, kind in outline if kind in (TERM, ROW))
    return [text[start : start + MAX_TERM_CHARS].lstrip().partition("\n")[0] for start in starts]
