"""A page's main text with its structure. Control characters mark headings, code, tables and lists.

Each mark stands for one character of the plain text, and the first character of all stands for none. So a position in
one form is a position in the other.
"""

import re
from itertools import islice

HEADINGS = "\x11\x12\x13\x14\x15\x16"
TERM, ITEM = "\x17", "\x18"
"""Each starts a line: a heading by its level, the term of a definition, or an item of a list."""

CODE, CODE_END = "\x02", "\x03"
ROW, CELL, TABLE_END = "\x1e", "\x1f", "\x1d"
MARKS = HEADINGS + TERM + ITEM + CODE + CODE_END + ROW + CELL + TABLE_END

_PLAIN = bytes.maketrans(MARKS.encode(), "".join("\t" if mark == CELL else "\n" for mark in MARKS).encode())
_TERMS = re.compile(f"[{TERM}{ROW}]\\s*([^\n{MARKS}]{{1,60}})")
_TITLES = re.compile(f"[{HEADINGS}{TERM}]\\s*([^\n{MARKS}]{{1,200}})")


def plain(outline: str) -> str:
    return outline[1:].encode().translate(_PLAIN).decode()


def unmarked(text: str) -> str:
    """The outline of a text with no structure."""
    return text and "\n" + text.encode(errors="replace").translate(_PLAIN).decode().replace("\0", "")


def headings(outline: str, most: int | None = None) -> list[str]:
    """With the terms that it defines."""
    return _TITLES.findall(outline) if most is None else [match[1] for match in islice(_TITLES.finditer(outline), most)]


def terms(outline: str) -> list[str]:
    """The start of each term that it defines, and of each row of its tables."""
    return _TERMS.findall(outline)
