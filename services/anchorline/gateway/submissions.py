"""Submissions and receipts over HTTP, for the operator or a publisher with its key."""

import asyncio

from aiohttp import web
from msgspec import Struct

from anchorline.api import Anchorline
from anchorline.api.publishing import key_hash
from anchorline.errors import InputError
from anchorline.gateway.bodies import read_json
from anchorline.runtime.remote.server import as_json, bearer, refusal
from anchorline.urls.normalise import BadUrl, from_typed
from anchorline.urls.scope import regions_around


class Submit(Struct, forbid_unknown_fields=True):
    url: str = ""
    urls: tuple[str, ...] = ()
    feed: bool = False


def submission_routes(anchorline: Anchorline) -> list[web.RouteDef]:
    async def objection(request: web.Request, urls: list[str]) -> web.Response | None:
        refused, key = refusal(request, anchorline.settings.token), bearer(request)
        if not key or (refused is None and anchorline.settings.token):
            return refused
        for publisher in await asyncio.to_thread(anchorline.publishers):
            if publisher.key_hash == key_hash(key):
                foreign = next((url for url in urls if not _within(url, publisher.sites)), None)
                return as_json({"error": f"{foreign} is not on a site of {publisher.name}"}, 403) if foreign else None
        return as_json({"error": "the key is not that of a publisher"}, 401)

    async def submit(request: web.Request) -> web.Response:
        if (refused := await objection(request, [])) is not None:
            return refused
        if request.content_type != "application/json":  # No other origin's page can send this type.
            raise InputError("the request must have Content-Type: application/json")
        body = await read_json(request, Submit)
        if not (urls := [url for url in (body.url, *body.urls) if url]):
            raise InputError('give {"url": "..."} or {"urls": [...]}')
        if (refused := await objection(request, urls)) is not None:
            return refused
        return as_json({"receipts": await asyncio.to_thread(anchorline.submit, urls, feed=body.feed)})

    async def receipts(request: web.Request) -> web.Response:
        url = request.query.get("url", "")
        if (refused := await objection(request, [url])) is not None:
            return refused
        return as_json({"receipts": await asyncio.to_thread(anchorline.receipts, url)})

    return [web.post("/api/submit", submit), web.get("/api/receipts", receipts)]


def _within(url: str, regions: tuple[str, ...]) -> bool:
    try:
        return not set(regions).isdisjoint(regions_around(from_typed(url)))
    except BadUrl:
        return True  # Its receipt will name the fault.
