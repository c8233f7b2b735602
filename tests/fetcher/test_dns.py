"""Look-ups against a name server of our own."""

import asyncio

import pytest
from aiohttp.resolver import AsyncResolver

from anchorline.contracts.outcomes import Outcome
from anchorline.fetcher.dns import Resolver
from anchorline.fetcher.errand import Failure

A_RECORD = b"\xc0\x0c\0\1\0\1\0\0\0\0\0\4\x7f\0\2\7"  # With no time to live, so that only our own cache can hold it.
CODES = {b"missing": 3, b"broken": 2}


class NameServer(asyncio.DatagramProtocol):
    def __init__(self):
        self.questions = 0

    def connection_made(self, transport):
        self.transport = transport

    def datagram_received(self, query, client):
        self.questions += 1
        question = query[12 : query.index(b"\0", 12) + 5]
        code = CODES.get(question[1 : 1 + question[0]], 0)
        answer = A_RECORD if not code and question.endswith(b"\0\1\0\1") else b""
        self.transport.sendto(
            query[:2] + bytes([0x81, 0x80 | code, 0, 1, 0, bool(answer), 0, 0, 0, 0]) + question + answer, client
        )


async def look_up(*names):
    """Each name's addresses, with how many questions the server has had by then."""
    transport, server = await asyncio.get_running_loop().create_datagram_endpoint(NameServer, ("127.0.0.1", 0))
    port = transport.get_extra_info("sockname")[1]
    resolver = Resolver(AsyncResolver(nameservers=[f"127.0.0.1:{port}"], domains=["test"], tries=1))
    try:
        return [(await resolver.addresses(name), server.questions) for name in names]
    finally:
        await resolver.close()
        transport.close()


def test_a_name_is_looked_up_once():
    first, second = asyncio.run(look_up("docs.a.test", "docs.a.test"))
    assert first == second and first[0] == ["127.0.2.7"]


@pytest.mark.parametrize(
    ("name", "outcome"), [("missing.a.test", Outcome.UNKNOWN_HOST), ("broken.a.test", Outcome.UNREACHABLE)]
)
def test_a_missing_name_differs_from_a_failing_name_server(name, outcome):
    with pytest.raises(Failure) as failure:
        asyncio.run(look_up(name))
    assert failure.value.outcome is outcome
