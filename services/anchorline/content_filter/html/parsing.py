"""Reads an HTML document: its head, its main text, the rest of its text, and its links."""

import turbohtml
from turbohtml import Document, Element

from anchorline.content_filter.html.furniture import FURNITURE_TAGS, article_in, is_furniture
from anchorline.content_filter.html.rendering import render
from anchorline.content_filter.reading import MAX_ANCHOR_CHARS, Reading
from anchorline.contracts.annotations import Annotation

_UNSEEN = frozenset({"script", "style", "template", "noembed", "datalist"})
_FRAMES = frozenset({"area", "frame", "iframe", "noframes"})
_BOXES = FURNITURE_TAGS | {"div", "ul", "section", "header", "form", "main", "article"}
_NOTABLE = tuple(_UNSEEN | _FRAMES | _BOXES | {"meta", "link", "title", "base"})
_FEED_TYPES = frozenset({"application/rss+xml", "application/atom+xml", "application/rdf+xml", "application/feed+json"})


def read_html(body: bytes, charset: str | None, url: str) -> Reading:
    document, page = _parse(body, charset), Reading()
    elements = list(document.iter_elements(_NOTABLE))
    if templates := [element for element in elements if element.tag == "template"]:
        for template in templates:
            template.extract()
        elements = list(document.iter_elements(_NOTABLE))
    boxes, title, refreshes, based = [], None, False, False
    for element in elements:
        tag = element.tag
        if tag in _BOXES:
            boxes.append((element, tag))
        elif tag == "meta":
            if name := element.attr("name") or element.attr("property"):
                page.metas.append((name.strip().lower(), element.attr("content") or ""))
            refreshes = refreshes or (element.attr("http-equiv") or "").lower() == "refresh"
        elif tag == "base":
            based = True
        elif tag == "link":
            relations = (element.attr("rel") or "").lower().split()
            if "canonical" in relations:
                page.canonicals.append(element.attr("href") or "")
            elif "alternate" in relations and _names_a_feed(element):
                page.feeds.append(element.attr("href") or "")
        else:
            if tag == "title" and title is None and element.namespace is turbohtml.Namespace.HTML:
                title = page.title = " ".join(element.text.split())
            elif tag in _FRAMES and (href := element.attr("href" if tag == "area" else "src")):
                label = " ".join((element.attr("alt") or element.attr("title") or "").split())
                page.links.append((href, element.attr("rel"), Annotation(label[:MAX_ANCHOR_CHARS], "", "", 0, 0)))
            page.scripts = page.scripts or tag == "script"
            element.extract()
    page.base = document.base_url(url) if based else url
    page.refresh = document.meta_refresh(page.base) if refreshes else None
    if root := document.root:
        page.language = root.attr("lang") or root.attr("xml:lang") or ""
        _read_text(root, boxes, page)
    return page


def _read_text(root: Element, boxes: list[tuple[Element, str]], page: Reading) -> None:
    """The main text is moved to the front, and the furniture in it to the end."""
    furniture, mains, article = [], [], any(name.startswith(("og:", "article:")) for name, _ in page.metas)
    for element, tag in boxes:
        role = element.attr("role")
        if tag == "main" or role == "main":
            mains.append(element)
        elif (role or tag != "section") and is_furniture(element, tag, role):
            furniture.append(element)
        article = article or tag == "article"
    body = next(root.iter_elements(("body", "frameset")), None) or root
    main = mains[0] if len(mains) == 1 and mains[0].select_one("p, pre, table, li") else body
    for element in furniture:
        root.append(element)
    if article:
        main, furniture = article_in(main)
        for element in furniture:
            element.tag = "div" if element.tag in ("span", "time") else element.tag
            root.append(element)
    if main != root:
        root.insert(0, main)
    render(root, main, page)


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
