"""Turns a part of a page into text, and finds its links there.

The parser renders text far faster than Python can walk a tree, so each link is fenced with marks and found again in the
rendered text. No page can forge a fence: the HTML standard lets no NUL through into text.
"""

from itertools import accumulate

from turbohtml import Element, PlainText, Text

from anchorline.content_filter.reading import MAX_ANCHOR_CHARS, Hyperlink
from anchorline.contracts import outline
from anchorline.contracts.annotations import Annotation, Attribute

CONTEXT_CHARS = 80
"""How far a link's context reaches on each side, unless another link is nearer."""

_OPEN, _CLOSE = "\0[", "\0]"
_PLAIN = PlainText(layout="strict", bullet="")
_ATTRIBUTES = {str(attribute.name).lower(): attribute.value for attribute in Attribute}
_STYLED = f":is({','.join(_ATTRIBUTES)})"
_AS_SPACES = bytes.maketrans(("\n" + outline.MARKS).encode(), b" " * (1 + len(outline.MARKS)))

# The renderer pads tables into grids, numbers and indents lists, and runs the other elements here into their
# neighbours. As `div`s they are plain blocks.
_BLOCKS = frozenset(
    {"caption", "thead", "tbody", "tfoot", "ol", "ul", "dd", "blockquote", "center", "fieldset", "legend", "form"}
    | {"button", "option", "textarea", "dialog", "menu", "dir", "hgroup", "search", "svg"}
)
_STARTS = {f"h{level}": mark for level, mark in enumerate(outline.HEADINGS, 1)} | {
    "dt": outline.TERM,
    "li": outline.ITEM,
    "tr": outline.ROW,
}
_INNER = outline.CELL.encode(), outline.CODE_END.encode()
_CELLS = ("td", "th")
_SHAPED = (*_BLOCKS, *_STARTS, *_CELLS, "pre", "table")


def render(root: Element, max_links: int, offset: int) -> tuple[str, list[Hyperlink], int]:
    """Its outline, its links, and how many more links it has. `offset` is added to their positions."""
    anchors = [(a, href) for a in root.iter_elements("a") if (href := a.attr("href")) and href[0] != "#"]
    excess = max(0, len(anchors) - max_links)
    del anchors[max_links:]
    attributes = _attributes(root) if anchors else {}
    for anchor, _ in anchors:
        anchor.insert_before(Text(_OPEN))
        anchor.insert_after(Text(_CLOSE))
    used, text = _mark(root), root.to_text(_PLAIN).encode()
    for mark in map(str.encode, used):
        text = text.replace(b"\n\n" + mark, mark if mark in _INNER else b"\n" + mark).replace(mark + b"\n\n", mark)
    if text and chr(text[0]) not in outline.MARKS:
        text = b"\n" + text
    # Each piece is a fence's second character, then the text up to the next fence.
    flat = text.translate(_AS_SPACES).decode().split("\0")
    marked, links = text.replace(b"\0[", b"").replace(b"\0]", b"").decode(), []
    starts = [number for number, piece in enumerate(flat) if number and piece[0] == "["]
    ends = list(accumulate(map(len, flat)))
    for (anchor, href), start in zip(anchors, starts, strict=True):
        before, following = flat[start - 1][1:], flat[start + 1][1:]
        if len(before) > CONTEXT_CHARS:
            before = before[-CONTEXT_CHARS:].split(" ", 1)[-1]
        if len(following) > CONTEXT_CHARS:
            following = following[:CONTEXT_CHARS].rsplit(" ", 1)[0]
        annotation = Annotation(
            (" ".join(flat[start][1:].split()) or _label(anchor))[:MAX_ANCHOR_CHARS],
            before.strip(),
            following.strip(),
            attributes.get(anchor, 0),
            offset + ends[start - 1] - start,
        )
        links.append((href, anchor.attr("rel"), annotation))
    return marked.rstrip(" \n"), links, excess


def _mark(root: Element) -> list[str]:
    """Returns the marks that may be in use."""
    tags = set()
    for element in list(root.iter_elements(_SHAPED)):
        tags.add(tag := element.tag)
        if tag in _CELLS:
            element.tag = "span"
            element.insert_after(Text(outline.CELL))
        elif tag in _STARTS:
            # A mark is the line's break, so the element must make none of its own.
            element.tag = "span"
            element.insert_before(Text(_STARTS[tag]))
            if _STARTS[tag] in outline.HEADINGS:
                element.insert_after(Element("div"))
        elif tag == "pre":
            element.insert_before(Text(outline.CODE))
            element.insert_after(Text(outline.CODE_END))
        else:
            element.tag = "div"
            if tag == "table":
                element.append(Text(outline.TABLE_END))
    used = [mark for tag, mark in _STARTS.items() if tag in tags]
    return used + [outline.CODE, outline.CODE_END] * ("pre" in tags) + [outline.CELL] * ("tr" in tags)


def _label(anchor: Element) -> str:
    """What stands for the text of a link that has none."""
    label = " ".join(image.attr("alt") or "" for image in anchor.iter_elements("img")).strip()
    return " ".join((label or anchor.attr("aria-label") or anchor.attr("title") or "").split())


def _attributes(root: Element) -> dict[Element | None, int]:
    found: dict[Element | None, int] = {}
    for element in root.select(f"a {_STYLED}, {_STYLED} a"):
        if (flags := _ATTRIBUTES.get(element.tag, 0)) == 0:
            anchor: Element | None = element
            for ancestor in element.ancestors:
                flags |= _ATTRIBUTES.get(getattr(ancestor, "tag", ""), 0)
        else:
            anchor = element.closest("a")
        found[anchor] = found.get(anchor, 0) | flags
    return found
