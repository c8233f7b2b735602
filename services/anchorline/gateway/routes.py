"""The gateway's routes. They only parse, call and render."""

import asyncio
from functools import partial

from aiohttp import web

from anchorline.api import Anchorline
from anchorline.errors import InputError
from anchorline.runtime.remote.calls import find_read
from anchorline.runtime.remote.cluster import SERVED, Cluster
from anchorline.runtime.remote.server import answer, as_json

SHARD_PATIENCE_SECONDS = 0.01
"""The caller does the waiting. Any patience at all gives a long read the time that it needs."""


def whole_number(request: web.Request, name: str, default: int) -> int:
    text = request.query.get(name) or str(default)
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise InputError(f"the {name} must be a whole number")
    return int(text)


def api_routes(anchorline: Anchorline) -> list[web.RouteDef]:
    async def search(request: web.Request) -> web.Response:
        limit, offset = whole_number(request, "limit", 10), whole_number(request, "offset", 0)
        query, explain = request.query.get("q", ""), request.query.get("explain") in ("1", "true")
        return as_json(await asyncio.to_thread(anchorline.search, query, limit, offset=offset, explain=explain))

    return [web.get("/api/search", search)]


def cluster_routes(cluster: Cluster) -> list[web.RouteDef]:
    """What commands with `--gateway` call, in place of the brokers and the shards."""

    async def read(request: web.Request) -> web.Response:
        function = find_read(request.match_info["service"], request.match_info["name"])
        shards = cluster.waiting(SHARD_PATIENCE_SECONDS if request.query.get("patient") == "1" else 0)
        return await answer(request, function, partial(shards.ask, function, int(request.match_info["partition"])))

    async def call(request: web.Request) -> web.Response:
        if (name := request.match_info["name"]) not in SERVED:
            raise InputError(f"the gateway has no call named {name}")
        return await answer(request, SERVED[name], getattr(cluster, name))

    return [web.post(r"/shards/{service}/{partition:\d{1,3}}/{name}", read), web.post("/cluster/{name}", call)]
