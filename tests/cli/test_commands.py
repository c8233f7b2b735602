"""The command line, as a user runs it."""

import os
import pty
import socket
from contextlib import suppress

import pytest

from tests.support.command import rows, run, start
from tests.support.sites import Reply, links

FIELDS = {
    "pages": {"url", "status", "title", "text", "canonical", "layer", "fetched_at"},
    "links": {"source", "target"},
    "anchors": {"source", "target", "text", "context", "attributes"},
    "ranks": {"url", "rank"},
}


@pytest.fixture
def site(serve):
    return serve(
        {
            "/": "<title>Home</title>See <a href=/pool><em>connection pooling</em></a>"
            + links("/gone", "http://x.test/"),
            "/pool": "<title>Pools \x1b[2J\x9b\u202e</title><p>Connection pooling \x1b]0;owned\x07 saves time.",
        }
    )


def test_crawl_then_search_explain_export_and_status(site, tmp_path):
    crawled = run("crawl", site.url(), "--delay", 0, cwd=tmp_path)
    assert "2 URLs fetched" in crawled.stdout
    assert "1 URL   not found (404)" in crawled.stdout and "1 URL   out of scope" in crawled.stdout
    assert "\x1b" not in crawled.stderr
    data = ("--data", tmp_path / "anchorline-data")

    (hit,) = rows("search", "connection pooling", "--json", "--limit", 1, *data)
    assert set(hit) >= {"url", "title", "snippet", "score", "fetched"}
    assert (hit["url"], hit["fetched"]) == (site.url("/pool"), True)
    assert "have some" in run("search", "connection", "zebra", *data).stderr
    assert rows("search", "zebra", "--json", *data) == []

    for what, fields in FIELDS.items():
        exported = rows("export", what, *data)
        assert len(exported) == 3 and all(fields <= set(row) for row in exported)
    assert sum(row["rank"] for row in exported) == pytest.approx(1)

    (found,) = rows("explain", site.url("/pool#part"), "--json", *data)
    assert (found["indexed"], found["depth"], found["history"][0]["status"]) == (True, 1, 200)
    assert (found["inlinks"][0]["text"], found["inlinks"][0]["attributes"]) == ("connection pooling", ["em"])
    assert "outside the host scope" in run("explain", "http://x.test/", *data).stdout
    assert "not known" in run("explain", "unseen.test", *data).stdout

    (status,) = rows("status", "--json", *data)
    assert (status["outcomes"], status["policy"]["delay"]) == ({"fetched": 2, "not_found": 1}, 0)
    assert "No crawl is running" in run("status", *data).stdout


def test_a_page_cannot_write_to_the_terminal(site, crawler):
    crawler.crawl(site.url())
    for command in (["search", "pooling"], ["explain", site.url("/pool")]):
        shown = run(*command, "--data", crawler.data).stdout
        assert "Pools" in shown and not set(shown) & set("\x1b\x07\x9b\u202e")


def test_progress_is_live_on_a_terminal_and_plain_lines_elsewhere(serve, tmp_path):
    site = serve({"/": links("/slow"), "/slow": Reply("slow", pause=5.5)})
    ours, theirs = pty.openpty()
    with start("crawl", site.url(), "--delay", 0, "--data", tmp_path / "a", stderr=theirs):
        os.close(theirs)
        logged = run("crawl", site.url(), "--delay", 0, "--data", tmp_path / "b").stderr
        shown = b""
        with suppress(OSError), open(ours, "rb", 0) as terminal:
            while chunk := terminal.read(4096):
                shown += chunk
    assert shown.count(b"\r\x1b[K") > 5 and b"1 fetched, 1 queued" in shown and b"\n" not in shown
    assert "1 fetched, 1 queued" in logged and "\x1b" not in logged


@pytest.mark.parametrize(
    ("arguments", "status", "complaint"),
    [
        ("crawl", 2, "give a URL to start from"),
        ("crawl ftp://127.0.0.1/", 2, "only http and https"),
        ("crawl 127.0.0.1:1 --delay soon", 2, "--delay must be a number from 0 up to 86400, not 'soon'"),
        ("crawl 127.0.0.1:1 --scope planet", 2, "--scope must be one of"),
        ("crawl 127.0.0.1:1 --max-pages 0", 2, "--max-pages must be a whole number from 1"),
        ("crawl 127.0.0.1:1 --include (", 2, "not a regular expression"),
        ("crawl 127.0.0.1:1 --allow-network lan", 2, "not a network"),
        ("crawl 127.0.0.1:1 --resolve a.test", 2, "--resolve"),
        ("crawl 127.0.0.1:1 --dealy 1", 2, "--delay"),
        ("crawl 127.0.0.1:1 --data /dev/null/x", 1, "Not a directory"),
        ("crawl --seeds missing.txt", 2, "cannot read missing.txt"),
        ("status --config missing.toml", 2, "cannot read missing.toml"),
        ("search word", 1, "there is no crawl in"),
        ("export pages -o out.jsonl", 1, "there is no crawl in"),
        ("export everything", 2, "'everything' is not one of"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_nothing_behind(tmp_path, arguments, status, complaint):
    done = run(*arguments.split(), status=status, cwd=tmp_path)
    assert done.stderr.startswith("error: ") and done.stderr.count("\n") == 1
    assert complaint in done.stderr
    assert not done.stdout and not list(tmp_path.iterdir())


def test_a_crawl_fails_only_when_no_seed_could_be_fetched(site, tmp_path):
    with socket.socket() as unused:
        unused.bind(("127.0.2.9", 0))
        dead = f"http://127.0.2.9:{unused.getsockname()[1]}/"
        failed = run("crawl", dead, site.url("/gone"), "--delay", 0, "-q", "--data", tmp_path, status=1)
        assert (
            failed.stderr
            == f"error: no seed could be fetched: {dead}: could not connect: Connection refused (and 1 more)\n"
        )
        assert "1 URL deferred" in run("crawl", site.url(), "--data", tmp_path).stdout
