"""One polite, guarded and bounded HTTP request. Redirects are the caller's business."""

import os
from collections.abc import Mapping
from time import monotonic, time

import aiohttp
from yarl import URL

from anchorline.contracts.media import may_be_read, may_list_urls
from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.records import CALLS, Role
from anchorline.fetcher.answers import SUCCESSES, THROTTLES, Answer, printable
from anchorline.fetcher.dns import OVERRIDES, Resolver
from anchorline.fetcher.errand import Errand, Failure
from anchorline.fetcher.gates import Gates, Pace
from anchorline.fetcher.guard import PERMIT, Permit, guarded_socket, permits
from anchorline.urls.sites import host_of, name_of

MAX_HEADER_BYTES = 64 * 1024
MAX_HEADERS = 500
MAX_ROBOTS_BYTES = 512 * 1024
"""RFC 9309 2.5 asks for at least 500 KiB."""

DRAINED_BYTES = 64 * 1024
"""A body that we do not want is read this far, since that costs less than a new connection."""

KEEP_ALIVE_SECONDS = 5.0
THROTTLE_SECONDS = 60.0
_ACCEPT = "text/html,application/xhtml+xml;q=0.9,*/*;q=0.8"


class Client:
    def __init__(self, gates: Gates) -> None:
        self._gates = gates
        self._resolver = Resolver()
        connector = aiohttp.TCPConnector(
            resolver=self._resolver,
            use_dns_cache=False,
            limit=0,
            keepalive_timeout=KEEP_ALIVE_SECONDS,
            socket_factory=guarded_socket,
        )
        self._session = aiohttp.ClientSession(
            connector=connector,
            cookie_jar=aiohttp.DummyCookieJar(),
            max_line_size=MAX_HEADER_BYTES,
            max_field_size=MAX_HEADER_BYTES,
            max_headers=MAX_HEADERS,
        )

    async def close(self) -> None:
        await self._session.close()
        await self._resolver.close()

    async def get(
        self, errand: Errand, url: str, pace: Pace, deadline: float, headers: Mapping[str, str], robots: bool = False
    ) -> Answer:
        """Raises Failure, or Later where the request cannot start by `deadline`."""
        host, request = host_of(url), errand.request
        permit = Permit(request.policy.allow_network, request.exempt and host == request.host)
        PERMIT.set(permit)
        OVERRIDES.set(request.policy.resolve)
        gates = self._gates
        host_gate, address_gate = gates.of_host(host), gates.of_address(await self._address(host, permit))
        host_gate.assume_used(errand.adopted_at)
        await gates.enter(host_gate, address_gate, pace, deadline, errand.lease.urgent)
        try:
            answer = await self._send(errand, url, headers, robots)
            if answer.status in THROTTLES:
                now = time()
                host_gate.close((answer.retry_after(now) or now + THROTTLE_SECONDS) - now)
            return answer
        finally:
            gates.leave(host_gate, address_gate, robots, errand.lease.urgent)

    async def _address(self, host: str, permit: Permit) -> str:
        addresses = await self._resolver.addresses(name_of(host))
        for address in sorted(addresses):
            if permits(permit, address):
                return address
        raise Failure(Outcome.PRIVATE_ADDRESS, addresses[0])

    async def _send(self, errand: Errand, url: str, headers: Mapping[str, str], robots: bool) -> Answer:
        policy, lease, started = errand.request.policy, errand.lease, monotonic()
        try:
            async with self._session.request(
                "POST" if lease.form else "GET",
                URL(url, encoded=True),
                data=lease.form.encode() or None,
                headers={"User-Agent": policy.user_agent, "Accept": _ACCEPT, **headers},
                allow_redirects=False,
                timeout=aiohttp.ClientTimeout(policy.timeout, ceil_threshold=policy.timeout + 1),
            ) as response:
                status = response.status
                if status in SUCCESSES and (
                    robots or _wanted(lease.role, response.headers.get("Content-Type", ""), url)
                ):
                    small = robots or lease.role in CALLS
                    body, whole = await _read(response, MAX_ROBOTS_BYTES if small else policy.max_bytes)
                else:
                    body, whole = b"", True
                    if (response.content_length or 0) <= DRAINED_BYTES:
                        await _read(response, DRAINED_BYTES)
                return Answer(url, status, response.headers, body, whole, monotonic() - started)
        except TimeoutError:
            raise Failure(Outcome.TIMED_OUT) from None
        except aiohttp.ClientConnectorCertificateError as error:
            reason = getattr(error.certificate_error, "verify_message", "") or str(error.certificate_error)
            raise Failure(Outcome.BAD_CERTIFICATE, printable(reason)) from None
        except aiohttp.ClientSSLError as error:
            raise Failure(Outcome.BAD_CERTIFICATE, printable(str(error.strerror))) from None
        except aiohttp.ClientConnectorError as error:
            raise Failure(Outcome.UNREACHABLE, os.strerror(error.errno) if error.errno else "") from None
        except (aiohttp.ClientError, aiohttp.http.HttpProcessingError, OSError, ValueError) as error:
            reason = str(getattr(error, "message", error))
            raise Failure(Outcome.BAD_RESPONSE, " ".join(printable(reason).split())[:200]) from None


def _wanted(role: Role, content_type: str, url: str) -> bool:
    if role in (Role.PAGE, Role.SEED):
        return may_be_read(content_type, url) or (role is Role.SEED and may_list_urls(content_type))
    return True


async def _read(response: aiohttp.ClientResponse, limit: int) -> tuple[bytes, bool]:
    """The body, decompressed, and whether that is all of it."""
    chunks, size = [], 0
    while size <= limit and (chunk := await response.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)[:limit], size <= limit
