import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from anchorline.urls.fingerprints import fingerprint, murmur2, partition_of
from anchorline.urls.normalise import BadUrl, from_typed, normalise
from anchorline.urls.scope import region_of_seed, regions_around
from anchorline.urls.sites import site_of

PIECES = [
    "/",
    "//",
    "\\",
    "..",
    ".",
    "a",
    "é",
    "%2F",
    "%",
    "?",
    "&",
    "=",
    "#",
    ";",
    " ",
    "\t",
    "@",
    ":",
    "utm_x=1",
    ";jsessionid=1",
    "http://",
    "b.test",
]
references = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@pytest.mark.parametrize(
    ("href", "url"),
    [
        (" ..\\b\n.html#top ", "http://a.test/b.html"),
        ("///Other.TEST:80", "http://other.test/"),
        ("//bücher.test./é", "http://xn--bcher-kva.test/%C3%A9"),
        ("?b=2&utm_medium=x&a=1&b=1&PHPSESSID=9", "http://a.test/dir/page?b=2&a=1&b=1"),
        ("http://user:secret@a.test/x;jsessionid=1?fbclid=2", "http://a.test/x"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
    ],
)
def test_a_link_resolves_as_in_a_browser_less_its_noise(href, url):
    assert normalise(href, "http://a.test/dir/page") == url


@pytest.mark.parametrize(
    "href", ["http://a..test/", f"http://{'a' * 64}.test/", "http://[/", "ftp://a.test/", "/" + "x" * 2048]
)
def test_what_cannot_be_fetched_is_refused(href):
    with pytest.raises(BadUrl):
        normalise(href, "http://a.test/")


@given(references)
def test_the_normal_form_is_stable_and_lies_in_its_own_regions(reference):
    try:
        url = normalise(reference, "http://a.test/dir/page?q")
    except BadUrl:
        assume(False)
    assert normalise(url) == url
    assert url.isascii()
    for scope in ("host", "path", "site"):
        assert region_of_seed(url, scope) in list(regions_around(url))


def test_a_bare_name_means_https():
    assert from_typed(" docs.a.test:8443/x ") == "https://docs.a.test:8443/x"


@pytest.mark.parametrize("typed", ["", "two words", "./seeds.txt", "a.test,b.test", "https://me:secret@a.test/"])
def test_a_typed_mistake_is_refused_and_no_password_echoed(typed):
    with pytest.raises(BadUrl) as refusal:
        from_typed(typed)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("host", "site"),
    [
        ("www.example.co.uk:8080", "example.co.uk"),
        ("a.github.io", "a.github.io"),
        ("www.a.wordpress.com", "a.wordpress.com"),
        ("10.0.0.1:81", "10.0.0.1"),
        ("[::1]", "::1"),
        ("intranet", "intranet"),
    ],
)
def test_a_site_is_a_registrable_domain(host, site):
    assert site_of(f"http://{host}/") == site


def test_a_fingerprint_names_the_partition_that_kafka_gives_its_site():
    assert murmur2(b"foobar") == -790332482 % 2**32  # As Kafka's Java client computes it.
    assert partition_of(fingerprint("http://www.a.test/x"), 7) == (murmur2(b"a.test") & 0x7FFFFFFF) % 7
