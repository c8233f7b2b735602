"""Reads what outsiders post."""

from typing import TypeVar

from aiohttp import web
from msgspec import DecodeError, json

from anchorline.errors import InputError

T = TypeVar("T")

MAX_BODY_BYTES = 8 * 2**20


async def read_body(request: web.Request) -> bytes:
    return await request.clone(client_max_size=MAX_BODY_BYTES).read()


async def read_json(request: web.Request, kind: type[T]) -> T:
    try:
        return json.decode((await read_body(request)).decode("utf-8-sig"), type=kind)
    except (DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"the body is not the JSON that is expected: {error}") from None
