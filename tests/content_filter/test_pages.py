"""What the filter reads from a page."""

from typing import NamedTuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from anchorline.content_filter import links
from anchorline.content_filter.reading import MAX_LINKS
from anchorline.content_filter.transform import ContentFilter
from anchorline.contracts.annotations import CONTEXT_CHARS, Attribute, unpack_annotations
from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.outline import unpack_outline
from anchorline.contracts.records import Document, Fetch, Lease, Page, Visit
from anchorline.contracts.shapes import Outbox
from bench import news
from tests.support.needs import public_data

URL = "http://a.test/dir/page"


class Read(NamedTuple):
    visit: Visit
    document: Document
    links: dict

    @property
    def text(self):
        return self.document.text.decode()


def read(body, content_type="text/html", robots_tags=()):
    outbox = Outbox(1)
    body = body.encode() if isinstance(body, str) else body
    page = Page(Fetch(Lease(URL, 1), Outcome.FETCHED, 200), content_type, robots_tags, "anchorline", body)
    ContentFilter().apply(page, outbox)
    visit, document, record = (message.record for message in outbox.take())
    found = zip(record.links.urls, map(unpack_annotations, record.links.annotations), strict=True)
    return Read(visit, document, {url.removeprefix("http://a.test"): annotations for url, annotations in found})


def test_blocks_part_words_and_inline_tags_do_not():
    page = read(
        "<title> A\n title </title><style>p{}</style><h1>one</h1><p>t<b>w</b>o</p><script>no()</script>"
        "<table><caption>three</caption><tr><td>four<td>five</table><ul><li>six<li>seven</ul><template>no</template>"
    )
    assert page.document.title == "A title"
    assert page.text.split() == ["one", "two", "three", "four", "five", "six", "seven"]


def test_a_link_has_its_text_context_attributes_and_position():
    page = read(f"<p>{'far ' * 50}see <em><a href=/x>the <code>x</code> module</a></em> or else <a href=/y>y</a> after")
    (x,), (y,) = page.links["/x"], page.links["/y"]
    assert (x.text, x.after, x.attributes) == ("the x module", "or else", Attribute.EM | Attribute.CODE)
    assert x.before.endswith("far see") and 70 < len(x.before) <= CONTEXT_CHARS
    assert (y.before, y.after, y.attributes) == ("or else", "after", 0)
    assert page.text[x.position :].startswith(x.text)
    assert page.text[y.position :] == "y after"


def test_links_come_from_areas_frames_and_images_and_obey_the_first_real_base():
    page = read(
        "<!-- <base href=/no/> --><base href=../base/><base href=/second/><a href=i><img alt='a map'></a>"
        "<map><area href=a alt=north></map><iframe src=f></iframe><a href='http://[bad'>x</a><a href=mailto:a@b>m</a>"
        "</html><a href=late>late</a>"
    )
    texts = {url: annotation.text for url, (annotation,) in page.links.items()}
    assert texts == {"/base/i": "a map", "/base/a": "north", "/base/f": "", "/base/late": "late"}
    assert page.visit.bad_links == 1


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        (b"\xef\xbb\xbf<meta charset=koi8-r>caf\xc3\xa9", "text/html; charset=latin1"),
        (b"<meta charset=utf-8>caf\xe9", 'text/html; charset="ISO-8859-1"'),
        (b"<meta charset=utf-8>caf\xc3\xa9", "text/html; charset=nonsense"),
        ("<p>café".encode("utf-16"), "text/html"),
    ],
)
def test_the_encoding_is_found_in_the_standard_s_order(body, content_type):
    assert read(body, content_type).text == "café"


def test_a_binary_file_labelled_html_is_not_indexed_and_an_empty_page_is_a_page():
    binary = read(b"\x89PNG\r\n\x1a\n\0\0 text <a href=/x>")
    assert (binary.visit.fetch.outcome, binary.text, binary.links) == (Outcome.NOT_HTML, "", {})
    assert read(b"").visit.fetch.outcome is Outcome.FETCHED


@pytest.mark.parametrize(
    ("meta", "header", "noindex", "followed"),
    [
        ("<meta name=ROBOTS content='NoIndex, follow'>", "", True, True),
        ("<meta name=anchorline content=nofollow>", "", False, False),
        ("<meta name=otherbot content=none>", "otherbot: noindex, nofollow", False, True),
        ("", "anchorline: none", True, False),
        ("", "max-image-preview: none", False, True),
    ],
)
def test_robots_directives_apply_only_when_they_are_ours(meta, header, noindex, followed):
    page = read(meta + "<a href=/x>x</a>", robots_tags=(header,))
    assert (page.document.noindex, bool(page.links)) == (noindex, followed)


def test_the_language_is_declared_or_detected():
    assert read("<html lang=pt-BR>text").document.language == "pt"
    german = (
        "Die Möwen fliegen jeden Morgen über den Hafen, während die Fischer ihre Netze einholen und sich unterhalten."
    )
    assert read(f"<meta charset=utf-8><p>{german}").document.language == "de"


def test_only_a_single_canonical_hint_counts():
    assert read("<link rel=canonical href=/c>x").visit.hint == "http://a.test/c"
    assert read("<link rel=canonical href=/c><link rel=canonical href=/d>x").visit.hint == ""


def test_links_past_the_limits_are_counted():
    many = read("".join(f"<a href=/{number}></a>" for number in range(MAX_LINKS + 5)))
    assert (len(many.links), many.visit.excess_links) == (MAX_LINKS, 5)
    assert read("<a href=/x>x</a>" * (links.MAX_ANNOTATIONS_PER_TARGET + 3)).visit.excess_links == 3


def test_thousands_of_unclosed_tags_lose_no_link():
    assert list(read("<div><b>" * 5000 + "<a href=/deep>deep</a>").links) == ["/deep"]


TAGS = "a p div table tr td select option svg math pre li em button textarea noscript iframe object title br h1 ruby"
soup = st.lists(
    st.sampled_from(
        [f"<{tag}>" for tag in TAGS.split()]
        + [f"</{tag}>" for tag in TAGS.split()]
        + [f"<a href=/{number}>" for number in range(12)]
        + ["word", " ", "\n", "\0", "\0[", "&#0;]", "<!--", "-->", "<![CDATA[\0[]]>", "<img alt=x>"]
    ),
    max_size=25,
).map("".join)


@settings(max_examples=1500)
@given(soup)
def test_tag_soup_gives_the_links_that_another_html5_parser_sees(soup):
    body = "<!doctype html><body>" + soup
    page, tree = read(body), LexborHTMLParser(body)
    tree.strip_tags(["title", "iframe"])
    assert set(page.links) == {node.attributes["href"] for node in tree.css("a[href]")}
    assert "\0" not in page.text


PROSE = "<p>" + "The tide came in over the flats, and the waders moved up the shore ahead of it. " * 5


def test_a_manual_loses_its_navigation_but_no_code_or_table():
    page = read(
        "<meta property=og:type content=article><div class=navheader><table><tr><th><a href=/p>Prev</a></table></div>"
        f"<div class='body with-sidebar'><h1>Tides</h1><section id=navigation>{PROSE * 3}</section>"
        "<aside><pre>tide --high\n  --low</pre></aside>"
        "<div class=related><table><tr><th>Day<td>Monday</table></div></div>"
        "<div role=navigation><a href=/index>Index</a></div><footer>Copyright</footer>"
    )
    assert "tide --high\n  --low" in page.text and "waders" in page.text
    parts = [(kind, page.text[start:end].split()) for start, end, kind in unpack_outline(page.document.outline)]
    assert dict(parts) == {
        "pre": ["tide", "--high", "--low"],
        "td": ["Monday"],
        "tr": ["Day", "Monday"],
        "table": ["Day", "Monday"],
    }
    assert set(page.document.rest.split()) == {"Prev", "Tides", "Index", "Copyright"}
    assert page.links["/index"][0].position > len(page.text)


def test_only_the_main_text_and_the_links_make_a_change():
    first, ticked, edited, linked = (
        read(f"{PROSE}{more}<footer>It is {time}").visit
        for more, time in [("", "9:00"), ("", "9:01"), ("Ebb.", "9:00"), ("<a href=/new></a>", "9:00")]
    )
    assert first.essence == ticked.essence
    assert len({first.essence, edited.essence, linked.essence}) == 3


@pytest.mark.parametrize(
    ("body", "shell"),
    [
        ("<title>App</title><noscript>You need to enable JavaScript.</noscript><div id=root></div>", True),
        ("<div id=app>Loading…</div>", True),
        ("<p>A short page.", False),
    ],
)
def test_a_script_shell_needs_javascript(body, shell):
    visit = read(body + "<script src=app.js></script>").visit
    assert (visit.fetch.outcome is Outcome.NEEDS_JAVASCRIPT, not visit.content) == (shell, shell)


def test_the_main_text_of_real_news_pages_is_found():
    public_data("news-pages.tar.xz")
    assert news.f1(news.articles(held_out=True))[0] >= 0.92
