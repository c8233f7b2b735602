"""Turns a page into text, and finds its links and its structure there.

The parser renders text far faster than Python can walk a tree, and says where the elements of given names came to lie.
So elements are renamed, to choose both how they are rendered and which are reported.
"""

from turbohtml import Element, PlainText, Text

from anchorline.content_filter.reading import MAX_ANCHOR_CHARS, MAX_LINKS, Reading
from anchorline.contracts import outline
from anchorline.contracts.annotations import Annotation, Attribute

CONTEXT_CHARS = 80
"""How far a link's context reaches on each side, unless another link is nearer."""

_PLAIN = PlainText(layout="strict", bullet="")
_ATTRIBUTES = {str(attribute.name).lower(): attribute.value for attribute in Attribute}
_STYLED = f":is({','.join(_ATTRIBUTES)})"
_FILLER = "\xa0"
"""An element with no text is not reported."""

# The renderer pads tables into grids, numbers and indents lists, and runs the other elements here into their
# neighbours. So all become plain blocks, and those that are reported borrow the names of such.
_LINK, _MAIN = "x-link", "main"
_BORROWED = {"table": "figure", "tr": "section", "td": "aside", "th": "aside", "li": "article"}
_UNREPORTED = (
    *("caption", "thead", "tbody", "tfoot", "ol", "ul", "dd", "blockquote", "center", "fieldset", "legend", "form"),
    *("button", "option", "textarea", "dialog", "menu", "dir", "hgroup", "search", "svg", _MAIN, *_BORROWED.values()),
)
_RENAMED = dict.fromkeys(_UNREPORTED, "div") | _BORROWED
_REPORTED = {name: [name] for name in (*outline.HEADINGS, outline.TERM, outline.CODE, _LINK, _MAIN)} | {
    _BORROWED[kind]: [kind] for kind in (outline.TABLE, outline.ROW, outline.CELL, outline.ITEM)
}


def render(root: Element, main: Element, page: Reading) -> None:
    """`main` must come first in `root`."""
    anchors = [(a, href) for a in root.iter_elements("a") if (href := a.attr("href")) and href[0] != "#"]
    page.excess_links = max(0, len(anchors) - MAX_LINKS)
    del anchors[MAX_LINKS:]
    attributes = _attributes(root) if anchors else {}
    for anchor, _ in anchors:
        anchor.tag = _LINK
        if not anchor.text.strip():
            anchor.append(Text(_FILLER))
    for element in list(root.iter_elements(tuple(_RENAMED))):
        element.tag = name = _RENAMED[element.tag]
        if name == "aside" and not element.text.strip():
            element.append(Text(_FILLER))
    main.tag = _MAIN
    text, spans = root.to_annotated_text(_REPORTED, _PLAIN)

    places = sorted([span for span in spans if span[2] == _LINK])
    if len(places) != len(anchors):  # Some link is not shown, so none can be placed.
        places = [(0, 0, "")] * len(anchors)
    flat, previous, links = text.replace("\n", " "), 0, []
    for (anchor, href), (start, end, _), (limit, _, _) in zip(
        anchors, places, [*places[1:], (len(text), 0, "")], strict=False
    ):
        if start - previous > CONTEXT_CHARS:
            before = flat[start - CONTEXT_CHARS : start].partition(" ")[2]
        else:
            before = flat[previous:start]
        after = flat[end : end + CONTEXT_CHARS].rpartition(" ")[0] if limit - end > CONTEXT_CHARS else flat[end:limit]
        said = " ".join((flat[start:end] if end else anchor.text).split()) or _label(anchor)
        annotation = Annotation(
            said[:MAX_ANCHOR_CHARS], before.strip(), after.strip(), attributes.get(anchor, 0), start
        )
        links.append((href, anchor.attr("rel"), annotation))
        previous = end
    page.links[:0] = links

    end = next((end for _, end, kind in spans if kind == _MAIN), 0)
    end = end if text[:end].strip() else len(text)  # Then all that it has is its main text.
    page.main, page.rest = text[:end].rstrip(), text[end:].strip()
    page.outline = [span for span in spans if span[1] <= end and span[2] != _LINK and span[2] != _MAIN]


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
