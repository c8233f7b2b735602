import pytest

from anchorline import Outcome
from tests.support.sites import Reply, links, redirect, text_file


@pytest.mark.parametrize("status", [302, 303, 307])
def test_after_a_temporary_redirect_the_source_takes_the_target_s_content(serve, crawler, status):
    site = serve({"/": links("/latest"), "/latest": redirect("/v3/", status), "/v3/": "shelduck" + links("next")})
    crawler.crawl(site.url())
    assert crawler.explain(site.url("/latest")).canonical == site.url("/latest")
    assert site.url("/latest") in crawler.found("shelduck")
    assert site.paths() == ["/", "/latest", "/v3/", "/v3/next"]


def test_a_temporary_redirect_to_another_site_goes_through_its_scheduler(serve, pipeline):
    other = serve({"/": "home", "/target": "pochard"})
    site = serve({"/": "<a href=/out>wigeon</a>", "/out": redirect(other.url("/target"), 302)})
    pipeline.crawl(site.url(), other.url())
    assert pipeline.outcome(site.url("/out")) is Outcome.DIVERTED
    assert pipeline.found("pochard") == [other.url("/target")]
    assert other.url("/target") in pipeline.found("wigeon")


def test_each_hop_obeys_robots_txt_and_the_scope(serve, crawler):
    site = serve(
        {
            "/": links("/a", "/b"),
            "/a": redirect("/private", 302),
            "/b": redirect("/excluded", 302),
            "/robots.txt": text_file("User-agent: *\nDisallow: /private"),
        }
    )
    crawler.crawl(site.url(), exclude=["excluded"])
    assert site.paths() == ["/", "/a", "/b"]
    assert crawler.outcome(site.url("/a")) is Outcome.REDIRECT_REFUSED


def test_a_cookie_lasts_for_one_chain_of_redirects(serve, crawler):
    def wall(handler):
        admitted = handler.headers["Cookie"] == "pass=1"
        return "inside" + links("/next") if admitted else redirect("/", 302, **{"Set-Cookie": "pass=1; Path=/"})

    site = serve({"/": wall, "/next": "next"})
    crawler.crawl(site.url())
    assert [(request.path, request.headers.get("Cookie")) for request in site.log[1:]] == [
        ("/", None),
        ("/", "pass=1"),
        ("/next", None),
    ]


def test_odd_redirects_get_named_outcomes(serve, crawler):
    routes = {
        "/utf8": redirect("/café".encode().decode("latin-1")),
        "/latin1": redirect("/café"),
        "/missing": Reply(status=301),
        "/mail": redirect("mailto:someone@a.test"),
        "/self": redirect("/self"),
        "/ping": redirect("/pong", 302),
        "/refresh": "<meta http-equiv=refresh content='0; url=/fresh'>",
        "/noscript": "<noscript><meta http-equiv=refresh content='0; url=/plain'></noscript>text",
    }
    site = serve({**routes, "/": links(*routes), "/pong": redirect("/ping", 302)})
    crawler.crawl(site.url())

    assert {"/caf%C3%A9", "/caf%E9", "/fresh"} <= set(site.paths())
    assert "/plain" not in site.paths()
    assert [crawler.outcome(site.url(path)) for path in ("/missing", "/mail", "/self", "/ping", "/refresh")] == [
        Outcome.BAD_REDIRECT,
        Outcome.BAD_REDIRECT,
        Outcome.REDIRECT_LOOP,
        Outcome.REDIRECT_LOOP,
        Outcome.MOVED,
    ]
