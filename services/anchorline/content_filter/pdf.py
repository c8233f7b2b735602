"""Reads a PDF's text and links. This is the only module that knows PDFium."""

import ctypes
from collections.abc import Iterator
from contextlib import closing

import pypdfium2
from pypdfium2 import raw

from anchorline.content_filter.reading import MAX_ANCHOR_CHARS, MAX_LINKS, Reading
from anchorline.contracts.annotations import Annotation

MAX_PAGES = 5000


def read_pdf(body: bytes, url: str, max_chars: int) -> Reading | None:
    """None where it is broken, or needs a password."""
    reading, texts, size = Reading(base=url), [], 0
    try:
        with closing(pypdfium2.PdfDocument(body)) as document:
            reading.title = _line(document.get_metadata_value("Title"))
            for number in range(min(len(document), MAX_PAGES)):
                with closing(document[number]) as page, closing(page.get_textpage()) as words:
                    # PDFium writes U+FFFE where a hyphen split a word at the end of a line.
                    texts.append(text := words.get_text_range().replace("\r\n", "\n").replace("\ufffe", "").strip())
                    for href, box in _links(document, page) if len(reading.links) < MAX_LINKS else ():
                        label = _line(words.get_text_bounded(*box))[:MAX_ANCHOR_CHARS]
                        reading.links.append(
                            (href, None, Annotation(label, "", "", 0, size + max(0, text.find(label))))
                        )
                if (size := size + len(text) + 2) > max_chars:
                    break
    except pypdfium2.PdfiumError:
        return None
    reading.main = "\n\n".join(texts).rstrip().encode(errors="replace").decode().replace("\0", "")
    return reading


def _links(document: pypdfium2.PdfDocument, page: pypdfium2.PdfPage) -> Iterator[tuple[str, tuple[float, ...]]]:
    position, link, box = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        action = raw.FPDFLink_GetAction(link)
        if action and raw.FPDFAction_GetType(action) == raw.PDFACTION_URI and raw.FPDFLink_GetAnnotRect(link, box):
            uri = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(document, action, None, 0))
            raw.FPDFAction_GetURIPath(document, action, uri, len(uri))
            if href := uri.value.decode(errors="replace"):
                yield href, (box.left, min(box.bottom, box.top), box.right, max(box.bottom, box.top))


def _line(text: str) -> str:
    return " ".join(text.encode(errors="replace").decode().split())
