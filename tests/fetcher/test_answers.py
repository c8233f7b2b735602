"""Headers and bodies as servers really send them."""

import gzip
import ssl
import time
import zlib
from contextlib import suppress

import brotli
import pytest
import trustme

from anchorline import NothingFetched, Outcome
from tests.support.command import run
from tests.support.sites import Reply, links


def stream(chunk, count, pause=0.0, content_type=b"text/html"):
    def route(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Type: " + content_type + b"\r\n\r\n")
        with suppress(OSError):
            for _ in range(count):
                handler.wfile.write(chunk)
                time.sleep(pause)

    return route


def test_unusual_but_sound_answers_are_read(serve, crawler):
    body = b"<p>goldeneye "
    routes = {
        "/gzip": Reply(gzip.compress(body + b"1"), headers={"Content-Encoding": "gzip"}),
        "/deflate": Reply(zlib.compress(body + b"2"), headers={"Content-Encoding": "deflate"}),
        "/raw-deflate": Reply(zlib.compress(body + b"3", wbits=-15), headers={"Content-Encoding": "deflate"}),
        "/br": Reply(brotli.compress(body + b"4"), headers={"Content-Encoding": "br"}),
        "/long-header": Reply(body + b"5", headers={"Content-Security-Policy": "x" * 20_000}),
        "/many-headers": Reply(body + b"6", headers={f"X-{number}": "1" for number in range(200)}),
        "/no-type": Reply(body + b"7", content_type=None),
        "/odd-bytes": Reply(body + b"8", headers={"ETag": '"\xe9"'}, content_type="text/html; charset=\xff"),
        "/no-length": stream(body + b"9", 1),
    }
    site = serve({**routes, "/": links(*routes)})
    crawler.crawl(site.url())
    crawler.crawl(refresh=True)
    assert sorted(crawler.found("goldeneye")) == sorted(map(site.url, routes))


def test_size_and_time_are_capped(serve, crawler):
    routes = {
        "/bomb": Reply(gzip.compress(b" " * 2**26), headers={"Content-Encoding": "gzip"}),
        "/endless": stream(b"x" * 65_536, 5000),
        "/film": stream(b"\0" * 65_536, 5000, content_type=b"video/mp4"),
        "/drip": stream(b"x", 100, pause=0.1),
        "/garbage": lambda handler: handler.wfile.write(b"\x16\x03 no HTTP here\r\n\r\n") and None,
    }
    site = serve({**routes, "/": links(*routes)})
    crawler.crawl(site.url(), timeout=1, max_bytes=10**6)
    assert [crawler.outcome(site.url(path)) for path in routes] == [
        Outcome.TOO_LARGE,
        Outcome.TOO_LARGE,
        Outcome.NOT_HTML,
        Outcome.TIMED_OUT,
        Outcome.BAD_RESPONSE,
    ]


def test_urls_are_requested_exactly_as_linked(serve, crawler):
    paths = ["/a%26b%2Fc%3B", "/q?a", "/q?z=1&a=2&z=1", "/q?x=%7e+y", "/100%"]
    site = serve(
        {"/": links(*(path.replace("&", "&amp;") for path in paths), "/t?", "/t?utm_source=x", "/t;jsessionid=1")}
    )
    crawler.crawl(site.url())
    assert sorted(site.paths()) == sorted(["/", "/t", *paths])


def test_a_connection_that_the_server_dropped_costs_no_penalty(serve, crawler):
    def hang_up_on_reuse(handler):
        handler.uses = getattr(handler, "uses", 0) + 1
        return handler.path + links(*range(6)) if handler.uses == 1 else None

    site = serve({"*": hang_up_on_reuse})
    assert crawler.crawl(site.url()).outcomes == {Outcome.FETCHED: 7}
    assert len(crawler.explain(site.url("/3")).history) == 1


def test_certificates_are_verified(serve, crawler, tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.2.1").configure_cert(context)
    site = serve({"/": "smew"}, "127.0.2.1", context)
    with pytest.raises(NothingFetched, match="no trusted TLS connection: unable to get local issuer"):
        crawler.crawl(site.url())

    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    run("crawl", site.url(), "--data", crawler.data)
    assert crawler.found("smew") == [site.url()]
