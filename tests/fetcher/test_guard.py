"""The address guard. Addresses that are not our own servers' are only ever judged, never connected to."""

import socket

import pytest

from anchorline import NothingFetched, Outcome
from anchorline.fetcher.guard import PERMIT, Permit, guarded_socket, permits
from tests.support.sites import links, redirect

PRIVATE = ["127.0.0.1", "10.1.2.3", "192.168.0.1", "100.64.0.1", "0.0.0.0", "::1", "fc00::1", "::ffff:10.0.0.1"]
TUNNELLED = ["64:ff9b::a00:1", "2002:a00:1::", "::10.0.0.1"]
NEVER_BY_A_SEED = ["169.254.1.1", "fe80::1", "::ffff:169.254.1.1", "224.0.1.1", "ff0e::1"]


@pytest.mark.parametrize("address", PRIVATE + TUNNELLED + NEVER_BY_A_SEED)
def test_an_address_that_is_not_public_needs_naming(address):
    assert not permits(Permit(), address)
    assert permits(Permit(exempt=True), address) is (address not in NEVER_BY_A_SEED)
    assert permits(Permit(("0.0.0.0/0", "::/0")), address)


def test_public_addresses_pass():
    assert permits(Permit(), "93.184.216.34") and permits(Permit(), "2606:2800:220:1::1")


def test_no_socket_is_made_for_a_private_address():
    PERMIT.set(Permit())
    with pytest.raises(PermissionError):
        guarded_socket((socket.AF_INET, socket.SOCK_STREAM, 0, "", ("127.0.2.1", 80)))


def test_a_seed_opens_its_own_host_and_port_alone(serve, crawler):
    other_port, other_host = serve({"*": "secret"}, "127.0.2.1"), serve({"*": "secret"}, "127.0.2.2")
    site = serve({}, "127.0.2.1")
    named = f"http://intranet.test:{other_host.port}/"
    site.routes["/"] = links(other_port.url(), other_host.url(), named, "/hop", "/moved")
    site.routes["/hop"] = redirect(other_port.url("/hop"), 302)
    site.routes["/moved"] = redirect(other_host.url("/moved"))
    options = {"scope": "web", "resolve": [f"intranet.test={other_host.address}"]}

    assert crawler.crawl(site.url(), **options).outcomes[Outcome.PRIVATE_ADDRESS] == 5
    assert not other_port.log and not other_host.log

    crawler.crawl(allow_network=["127.0.2.2/32"])
    assert sorted(other_host.paths()) == ["/", "/", "/moved"]
    assert not other_port.log


def test_robots_txt_cannot_redirect_to_a_private_address(serve, crawler):
    hidden = serve({"*": "secret"})
    site = serve({"/": "home", "/robots.txt": redirect(hidden.url("/admin"), 302)})
    with pytest.raises(NothingFetched, match="private address"):
        crawler.crawl(site.url())
    assert not hidden.log


def test_a_seed_from_a_file_is_exempt_only_as_a_literal_address(serve, crawler, tmp_path):
    literal, named = serve({"/": "one"}), serve({"/": "two"})
    by_name = f"http://intranet.test:{named.port}/"
    (tmp_path / "seeds").write_text(f"{literal.url()}\n{by_name}\n")
    crawler.crawl(seed_file=tmp_path / "seeds", resolve=[f"intranet.test={named.address}"])
    assert literal.paths() == ["/"] and not named.log

    crawler.crawl(by_name)
    assert named.paths() == ["/"]
