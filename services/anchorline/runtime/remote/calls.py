"""A function's arguments and result as MessagePack, by its type hints. Its first parameter stays with the server."""

import inspect
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, get_type_hints

from msgspec import DecodeError, msgpack

from anchorline.contracts.shapes import Shard
from anchorline.errors import InputError
from anchorline.pipeline import STAGES

MEDIA_TYPE = "application/vnd.msgpack"
Function = Callable[..., Any]


class Wire(NamedTuple):
    signature: inspect.Signature
    arguments: "msgpack.Decoder[Any]"
    result: "msgpack.Decoder[Any]"


@cache
def _wire(function: Function) -> Wire:
    hints, signature = get_type_hints(function), inspect.signature(function)
    kinds = tuple(hints[name] for name in list(signature.parameters)[1:])
    return Wire(signature, msgpack.Decoder(tuple.__class_getitem__(kinds)), msgpack.Decoder(hints["return"]))


def pack_arguments(function: Function, *args: object, **kwargs: object) -> bytes:
    return msgpack.encode(_wire(function).signature.bind(None, *args, **kwargs).args[1:])


def unpack_arguments(function: Function, body: bytes) -> tuple[Any, ...]:
    try:
        return tuple(_wire(function).arguments.decode(body))
    except DecodeError as error:
        raise InputError(f"the arguments of {function.__name__} are wrong: {error}") from None


def unpack_result(function: Function, body: bytes) -> Any:
    return _wire(function).result.decode(body)


def find_read(service: str, name: str) -> Function:
    """A public function of a stage's `reads.py` that takes a shard. Nothing else can be called from outside."""
    if any(stage.name == service for stage in STAGES) and not name.startswith("_"):
        module = import_module(f"anchorline.{service.replace('-', '_')}.reads")
        read = getattr(module, name, None)
        if (
            inspect.isfunction(read)
            and read.__module__ == module.__name__
            and read.__annotations__.get("shard") is Shard
        ):
            return read
    raise InputError(f"{service} has no read named {name}")
