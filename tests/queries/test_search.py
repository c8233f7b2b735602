"""What can be asked, on one small crawl."""

from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchorline import InputError
from tests.support import command
from tests.support.crawls import Crawler
from tests.support.sites import Reply, Site
from tests.support.texts import pdf

APART = "<p>" + "filler " * 15


def dated(day, text):
    return f"<meta property=article:published_time content={day}T12:00:00Z>{text}"


PAGES = {
    "/en/a": "<html lang=en><title>Waders</title>The grey plover runs along libraries. <footer>Imprint</footer>",
    "/en/b": "<html lang=en>A plover, grey in winter, was running. Use os.path.join in C++ and foo:bar.",
    "/en/c": "<html lang=en>Plain C has a path, an os and a join.",
    "/de": "<html lang=de>Die Häuser am Café. Der Regenpfeifer heißt plover.",
    "/ru": "<html lang=ru>Ёлки окружают стены домов.",
    "/zh": "<html lang=zh>这是一个搜索引擎的说明。",
    "/ja": "<html lang=ja>東京の検索エンジンについて。",
    "/old": dated("2019-03-01", "godwit report one"),
    "/new": dated("2999-01-01", "godwit report two"),
    "/notes.txt": Reply("Na\xefve whimbrel".encode("latin-1"), content_type="text/plain; charset=latin1"),
    "/paper": Reply(
        pdf("Survey", "Counts of sanderling", "appendix tables", "/hidden"), content_type="application/pdf"
    ),
    "/broken.pdf": Reply(b"%PDF-1.4 nothing", content_type="application/pdf"),
    **{f"/many/{number}": "knot " * (number + 1) + "filler " * 40 for number in range(25)},
}


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    home = "".join(f"<a href={path}>click here</a>{APART}" for path in PAGES) + "<a href=/de>dotterel houses</a>"
    site, crawler = (
        Site("127.0.2.1", {"/": home, "/hidden": "annex", **PAGES}),
        Crawler(tmp_path_factory.mktemp("s"), 2),
    )
    crawler.crawl(site.url())
    site.stop()

    def find(query):
        return [url.removeprefix(site.origin) for url in crawler.found(query.replace("HOST", site.origin))]

    find.crawler = crawler
    return find


@pytest.mark.parametrize(
    ("query", "paths"),
    [
        ('"grey plover"', "/en/a"),
        ("“GREY plover”", "/en/a"),
        ('plover "grey', "/en/a /en/b"),
        ("plover -winter", "/de /en/a"),
        ('plover -"grey plover" -lang:de', "/en/b"),
        ("plover lang:de-AT", "/de"),
        ("plover site:HOST/en/", "/en/a /en/b"),
        ("plover site:example.org", ""),
        ("plover site:127.0.2.1 layer:base lang:de lang:ru", "/de"),
        ("plover layer:real-time", ""),
        ("inanchor:dotterel", "/de"),
        ("inanchor:here", ""),
        ("godwit before:2020", "/old"),
        ("godwit after:2019-03-02", "/new"),
        ("filetype:pdf", "/broken.pdf /paper"),
        ("sanderling filetype:pdf", "/paper"),
        ("appendix tables", "/hidden /paper"),
        ("naive whimbrel filetype:txt", "/notes.txt"),
        ("C++", "/en/b"),
        ("foo:bar", "/en/b"),
        ("library run", "/en/a"),
        ('"running"', "/en/b"),
        ("haus cafe", "/de"),
        ("елка дом", "/ru"),
        ("搜索引擎", "/zh"),
        ("引搜", ""),
        ("検索エンジン", "/ja"),
        ("imprint", "/en/a"),
        ('"', ""),
    ],
)
def test_a_query_finds_these_and_no_others(find, query, paths):
    assert sorted(find(query)) == paths.split()


def test_the_exact_form_the_phrase_and_the_fresher_page_come_first(find):
    assert find("running") == ["/en/b", "/en/a"]
    assert find("os.path.join") == ["/en/b", "/en/c"]
    assert find("godwit report") == ["/new", "/old"]


@pytest.mark.parametrize(
    ("query", "marked"),
    [("library", ["libraries"]), ("搜索引擎", ["搜索引擎"]), ("c++ foo", ["C++", "foo"]), ("cafe", ["Café"])],
)
def test_snippets_mark_the_words(find, query, marked):
    assert [text for text, on in find.crawler.search(query).hits[0].passages() if on] == marked


def test_pages_of_hits_follow_each_other(find):
    pages = [find.crawler.search("knot", 10, offset=offset) for offset in (0, 10, 20)]
    assert [hit for page in pages for hit in page.hits] == find.crawler.search("knot", 100).hits
    assert [page.more for page in pages] == [True, True, False]


def test_a_scores_parts_add_up_to_it(find):
    (hit,) = find.crawler.search("dotterel plover", explain=True).hits
    added = sum(part for name, part in hit.breakdown.items() if not name.startswith("x "))
    assert added * prod(part for name, part in hit.breakdown.items() if name[:2] == "x ") == pytest.approx(
        hit.score, 1e-3
    )
    assert hit.anchors == ["dotterel houses"] and {"anchors", "body"} < set(hit.breakdown)


def test_the_command_takes_an_exclusion_as_a_word(find):
    hits = command.rows("search", "plover", "-winter", "-heißt", "--json", "--data", find.crawler.data)
    assert [hit["title"] for hit in hits] == ["Waders"]


PIECES = [
    '"',
    "-",
    ":",
    " ",
    "site:",
    "lang:",
    "after:",
    "before:",
    "inanchor:",
    "filetype:",
    "0000",
    "9999-13",
    "knot",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map("".join))
def test_nothing_that_can_be_typed_is_a_syntax_error(find, query):
    if query.strip():
        assert len(find.crawler.search(query, explain=True).hits) <= 10
    else:
        with pytest.raises(InputError, match="empty"):
            find.crawler.search(query)
