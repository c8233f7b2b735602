"""Reads an HTML document. This is the only module that knows the parser."""

from itertools import accumulate
from typing import NamedTuple

import turbohtml
from turbohtml import Document, Element, PlainText, Text

from anchorline.contracts.annotations import Annotation, Attribute

MAX_LINKS = 100_000
MAX_ANCHOR_CHARS = 300
CONTEXT_CHARS = 80
"""How far a link's context reaches on each side, unless another link is nearer."""

# The parser renders text far faster than Python can walk a tree, so each link is fenced with marks and found again
# in the rendered text. No page can forge a mark: the HTML standard lets no NUL through into text.
_OPEN, _CLOSE = "\0[", "\0]"
_PLAIN = PlainText(layout="strict", bullet="")

_UNSEEN = frozenset({"script", "style", "template", "noembed", "datalist"})
_FRAMES = frozenset({"area", "frame", "iframe", "noframes"})
# The renderer pads tables into grids, numbers and indents lists, and runs the other elements here into their
# neighbours. As `div`s they are plain blocks.
_BLOCKS = frozenset(
    {"table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th", "ol", "ul", "li", "dd", "blockquote", "center"}
    | {"fieldset", "legend", "form", "button", "option", "textarea", "dialog", "menu", "dir", "hgroup", "search", "svg"}
)
_FURNITURE = frozenset({"nav", "aside", "footer"})
_NOTABLE = tuple(_UNSEEN | _FRAMES | _BLOCKS | _FURNITURE | {"main", "meta", "link", "title"})
_FEED_TYPES = frozenset({"application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json"})
_ATTRIBUTES = {str(attribute.name).lower(): attribute.value for attribute in Attribute}
_STYLED = f":is({','.join(_ATTRIBUTES)})"

Hyperlink = tuple[str, str | None, Annotation]
"""The `href`, the `rel`, and what the page says."""


class Html(NamedTuple):
    title: str
    text: str
    language: str
    """The root's `lang`."""
    base: str
    links: list[Hyperlink]
    excess_links: int
    metas: list[tuple[str, str]]
    """Each `<meta name>` in lower case, with its content."""
    canonicals: list[str]
    refresh: tuple[float, str] | None
    feeds: list[str]
    main: str
    """The characters of the main text, good only for telling whether it has changed."""


def read_html(body: bytes, charset: str | None, url: str) -> Html:
    document = _parse(body, charset)
    title, refreshes = None, False
    metas: list[tuple[str, str]] = []
    canonicals: list[str] = []
    feeds: list[str] = []
    frames: list[Hyperlink] = []
    mains: list[Element] = []
    furniture: list[Element] = []
    elements = list(document.iter_elements(_NOTABLE))
    if templates := [element for element in elements if element.tag == "template"]:
        for template in templates:
            template.extract()
        elements = list(document.iter_elements(_NOTABLE))
    for element in elements:
        tag = element.tag
        if tag in _BLOCKS:
            element.tag = "div"
        elif tag == "meta":
            if name := element.attr("name"):
                metas.append((name.strip().lower(), element.attr("content") or ""))
            refreshes = refreshes or (element.attr("http-equiv") or "").lower() == "refresh"
        elif tag == "link":
            relations = (element.attr("rel") or "").lower().split()
            if "canonical" in relations:
                canonicals.append(element.attr("href") or "")
            elif "alternate" in relations and _names_a_feed(element):
                feeds.append(element.attr("href") or "")
        elif tag == "main":
            mains.append(element)
        elif tag in _FURNITURE:
            furniture.append(element)
        else:
            if tag == "title" and title is None and element.namespace is turbohtml.Namespace.HTML:
                title = " ".join(element.text.split())
            elif tag in _FRAMES and (href := element.attr("href" if tag == "area" else "src")):
                label = " ".join((element.attr("alt") or element.attr("title") or "").split())
                frames.append((href, element.attr("rel"), Annotation(label[:MAX_ANCHOR_CHARS], "", "", 0, 0)))
            element.extract()
    text, links, excess = _text_and_links(document)
    root = document.root
    language = (root.attr("lang") or root.attr("xml:lang") or "") if root else ""
    base = document.base_url(url)
    refresh = document.meta_refresh(base) if refreshes else None
    for element in furniture:
        element.extract()
    main = mains[0].text if len(mains) == 1 else document.text if furniture else text
    return Html(title or "", text, language, base, links + frames, excess, metas, canonicals, refresh, feeds, main)


def guess_language(text: str) -> str:
    """An ISO 639-3 code, or nothing where the text does not tell."""
    from turbohtml.detect import LanguageDetection, detect_language

    return detect_language(text, LanguageDetection(threshold=0.5)).language or ""


def _names_a_feed(link: Element) -> bool:
    """Plain JSON is more often an API than a JSON Feed. A feed of comments lists no new pages."""
    kind, href = (link.attr("type") or "").strip().lower(), (link.attr("href") or "").lower()
    if "/comments/" in href or "comments feed" in (link.attr("title") or "").lower():
        return False
    return kind in _FEED_TYPES or (kind == "application/json" and href.endswith("feed.json"))


def _parse(body: bytes, charset: str | None) -> Document:
    try:
        return turbohtml.parse(
            body, encoding=charset, detect_encoding=True, positions=False, allow_declarative_shadow_roots=False
        )
    except LookupError:  # The HTML standard ignores a label that it does not know.
        return _parse(body, None)


def _text_and_links(document: Document) -> tuple[str, list[Hyperlink], int]:
    anchors = [(a, href) for a in document.iter_elements("a") if (href := a.attr("href")) and href[0] != "#"]
    excess = max(0, len(anchors) - MAX_LINKS)
    del anchors[MAX_LINKS:]
    attributes = _attributes(document)
    for anchor, _ in anchors:
        anchor.insert_before(Text(_OPEN))
        anchor.insert_after(Text(_CLOSE))
    # Each piece is a mark's second character, then the text up to the next mark.
    outside, *pieces = document.to_text(_PLAIN).split("\0")
    parts = [outside.lstrip()]
    starts = []
    for piece in pieces:
        if piece[0] == "[":
            starts.append(len(parts))
        if piece[1:2] != " " or parts[-1][-1:] != " ":
            parts.append(piece[1:])
        else:  # A mark kept two spaces from collapsing.
            parts.append(piece[2:])
    positions = [0, *accumulate(map(len, parts))]
    text = "".join(parts)
    indent = len(text) - len(text := text.lstrip())
    links = []
    for (anchor, href), start in zip(anchors, starts, strict=True):
        before, following = parts[start - 1], parts[start + 1]
        if len(before) > CONTEXT_CHARS:
            before = before[-CONTEXT_CHARS:].replace("\n", " ").split(" ", 1)[-1]
        if len(following) > CONTEXT_CHARS:
            following = following[:CONTEXT_CHARS].replace("\n", " ").rsplit(" ", 1)[0]
        annotation = Annotation(
            (" ".join(parts[start].split()) or _label(anchor))[:MAX_ANCHOR_CHARS],
            before.strip().replace("\n", " "),
            following.strip().replace("\n", " "),
            attributes.get(anchor, 0),
            positions[start] - indent if positions[start] > indent else 0,
        )
        links.append((href, anchor.attr("rel"), annotation))
    return text.rstrip(), links, excess


def _label(anchor: Element) -> str:
    """What stands for the text of a link that has none."""
    label = " ".join(image.attr("alt") or "" for image in anchor.iter_elements("img")).strip()
    return " ".join((label or anchor.attr("aria-label") or anchor.attr("title") or "").split())


def _attributes(document: Document) -> dict[Element | None, int]:
    found: dict[Element | None, int] = {}
    for element in document.select(f"a {_STYLED}, {_STYLED} a"):
        if (flags := _ATTRIBUTES.get(element.tag, 0)) == 0:
            anchor: Element | None = element
            for ancestor in element.ancestors:
                flags |= _ATTRIBUTES.get(getattr(ancestor, "tag", ""), 0)
        else:
            anchor = element.closest("a")
        found[anchor] = found.get(anchor, 0) | flags
    return found
