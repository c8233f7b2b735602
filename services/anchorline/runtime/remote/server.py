"""The HTTP server of a service or a gateway. It runs on a thread of its own, and its handlers on a pool."""

import asyncio
import hmac
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ipaddress import ip_address
from threading import Thread

import uvloop
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from msgspec import json, msgpack

from anchorline.errors import AnchorlineError, InputError, Unavailable
from anchorline.runtime.remote.calls import MEDIA_TYPE, Function, unpack_arguments
from anchorline.urls.sites import name_of

MAX_REQUEST_BYTES = 64 * 2**20
_PROBES = ("/healthz", "/readyz")


def bind(listen: str, token: str) -> socket.socket:
    host, port = name_of(listen), int(listen.rpartition(":")[2])
    if not token and not is_loopback(host):
        raise InputError(f"to listen on {listen}, which others can reach, set a secret in ANCHORLINE_TOKEN")
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise AnchorlineError(f"cannot listen on {listen}: {str(error.strerror).partition(' (while')[0]}") from None


def is_loopback(name: str) -> bool:
    try:
        return name == "localhost" or ip_address(name).is_loopback
    except ValueError:
        return False


@contextmanager
def serving(
    listener: socket.socket,
    token: str,
    routes: Sequence[web.RouteDef],
    ready: Callable[[], object],
    public: Sequence[web.RouteDef] = (),
) -> Iterator[None]:
    """`ready` raises an AnchorlineError that says why the service is not. `public` routes see to their own callers."""

    async def health(request: web.Request) -> web.Response:
        if request.path == "/readyz":
            await asyncio.to_thread(ready)
        return as_json({"ok": True})

    public = [*public, *(web.get(path, health) for path in _PROBES)]
    guard = _guard(token, {route.handler for route in public})
    application = web.Application(middlewares=[guard], client_max_size=MAX_REQUEST_BYTES)
    application.add_routes([*routes, *public])
    runner = web.AppRunner(application, access_log=None, shutdown_timeout=1)
    loop = uvloop.new_event_loop()
    loop.run_until_complete(runner.setup())
    loop.run_until_complete(web.SockSite(runner, listener).start())
    thread = Thread(target=loop.run_forever, name="http")
    thread.start()
    try:
        yield
    finally:
        asyncio.run_coroutine_threadsafe(runner.cleanup(), loop).result()
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.run_until_complete(loop.shutdown_default_executor())
        loop.close()


async def answer(request: web.Request, function: Function, run: Callable[..., object]) -> web.Response:
    """Call `run` with the arguments that the request has for `function`."""
    if request.content_type != MEDIA_TYPE:  # No other origin's page can send this type.
        raise InputError(f"the request must be {MEDIA_TYPE}")
    arguments = unpack_arguments(function, await request.read())
    return web.Response(body=await asyncio.to_thread(lambda: msgpack.encode(run(*arguments))), content_type=MEDIA_TYPE)


def as_json(value: object, status: int = 200) -> web.Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    return web.Response(body=json.encode(value), status=status, content_type="application/json", headers=headers)


def bearer(request: web.Request) -> str:
    scheme, _, credential = request.headers.get("Authorization", "").partition(" ")
    return credential.strip() if scheme.lower() == "bearer" else ""


def refusal(request: web.Request, token: str) -> web.Response | None:
    """None for the operator."""
    if token and not hmac.compare_digest(bearer(request).encode(errors="replace"), token.encode()):
        return as_json({"error": "the token is wrong or missing; set ANCHORLINE_TOKEN"}, 401)
    # A web page can point a name of its own at loopback, and so read from it.
    if not token and not is_loopback(request.host.rsplit(":", 1)[0].strip("[]")):
        return as_json({"error": "with no token set, only requests to a loopback name are served"}, 403)
    return None


def _guard(token: str, public: set[object]) -> Middleware:
    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.match_info.handler not in public and (refused := refusal(request, token)) is not None:
            return refused
        try:
            return await handler(request)
        except AnchorlineError as error:
            status = 400 if isinstance(error, InputError) else 503 if isinstance(error, Unavailable) else 500
            return as_json({"error": str(error)}, status)

    return guard
