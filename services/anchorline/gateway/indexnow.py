"""IndexNow (indexnow.org/documentation). The scheduler verifies the key, so the rules are those of any submission."""

import asyncio
import re

from aiohttp import web
from msgspec import Struct

from anchorline.api import Anchorline
from anchorline.contracts.submissions import BAD_KEY, Submission
from anchorline.errors import InputError
from anchorline.gateway.bodies import read_json
from anchorline.runtime.remote.server import as_json
from anchorline.urls.normalise import from_typed
from anchorline.urls.sites import host_of, name_of, origin_of

_KEY = re.compile(r"[a-zA-Z0-9-]{8,128}")


class Notice(Struct, rename="camel"):
    host: str
    key: str
    url_list: list[str]
    key_location: str | None = None


def indexnow_routes(anchorline: Anchorline) -> list[web.RouteDef]:
    async def notify(request: web.Request) -> web.Response:
        if request.method == "POST":
            notice = await read_json(request, Notice)
        else:
            url, query = from_typed(request.query.get("url", "")), request.query
            notice = Notice(host_of(url), query.get("key", ""), [url], query.get("keyLocation"))
        if not notice.url_list:
            raise InputError("urlList is empty")
        if not _KEY.fullmatch(notice.key):
            return as_json({"error": "the key must be 8 to 128 letters, digits and dashes"}, 422)
        urls = await asyncio.to_thread(lambda: list(map(from_typed, notice.url_list)))
        key_file = from_typed(notice.key_location or f"{origin_of(urls[0])}/{notice.key}.txt")
        host = host_of(key_file)
        if name_of(host) != name_of(host_of(from_typed(notice.host))) or any(host_of(url) != host for url in urls):
            return as_json({"error": "the URLs and the key file must be on the host"}, 422)
        submissions = [Submission(url, key_file=key_file, site_key=notice.key) for url in urls]
        receipts = await asyncio.to_thread(anchorline.send, submissions)
        reasons = [receipt.reason for receipt in receipts if receipt and not receipt.accepted]
        if len(reasons) < len(receipts):
            return as_json({"receipts": receipts}, 200 if all(receipts) else 202)
        status = 403 if reasons[0].startswith(BAD_KEY) else 429 if "quota" in reasons[0] else 422
        return as_json({"error": reasons[0], "receipts": receipts}, status)

    return [web.get("/indexnow", notify, allow_head=False), web.post("/indexnow", notify)]
