"""Records to and from the dictionaries that fastavro takes. Fields match by name, across versions too."""

from collections.abc import Callable
from functools import cache
from typing import Any

from msgspec import inspect
from msgspec.structs import asdict

from anchorline.contracts.topics import Topic
from anchorline.runtime.kafka.schemas import bare

Convert = Callable[[Any], Any]


@cache
def to_datum(topic: Topic[Any]) -> Convert:
    return _outward(inspect.type_info(topic.record)) or asdict


@cache
def from_datum(topic: Topic[Any]) -> Convert:
    return _inward(inspect.type_info(topic.record)) or topic.record


def _outward(kind: inspect.Type) -> Convert | None:
    """None where a value needs no change, as in `_inward`."""
    kind = bare(kind)
    if isinstance(kind, inspect.UnionType):
        return _optional(_outward(kind.types[0]))
    if isinstance(kind, inspect.VarTupleType):  # In a union, fastavro takes a tuple for a name and a value.
        return _each(_outward(kind.item_type), list) or list
    if isinstance(kind, inspect.ListType):
        return _each(_outward(kind.item_type), list)
    if not isinstance(kind, inspect.StructType):
        return None
    nested = [(field.name, convert) for field in kind.fields if (convert := _outward(field.type))]

    def outward(record: Any) -> dict[str, Any]:
        datum = asdict(record)
        for name, convert in nested:
            datum[name] = convert(datum[name])
        return datum

    return outward


def _inward(kind: inspect.Type) -> Convert | None:
    kind = bare(kind)
    if isinstance(kind, inspect.UnionType):
        return _optional(_inward(kind.types[0]))
    if isinstance(kind, inspect.VarTupleType):
        return _each(_inward(kind.item_type), tuple) or tuple
    if isinstance(kind, inspect.ListType):
        return _each(_inward(kind.item_type), list)
    if isinstance(kind, inspect.EnumType):
        return kind.cls
    if not isinstance(kind, inspect.StructType):
        return None
    record, names = kind.cls, {field.name for field in kind.fields}
    nested = [(field.name, convert) for field in kind.fields if (convert := _inward(field.type))]

    def inward(datum: dict[str, Any]) -> Any:
        if not names.issuperset(datum):
            datum = {name: value for name, value in datum.items() if name in names}
        for name, convert in nested:
            if name in datum:
                datum[name] = convert(datum[name])
        return record(**datum)

    return inward


def _optional(convert: Convert | None) -> Convert | None:
    return convert and (lambda value: None if value is None else convert(value))


def _each(convert: Convert | None, collect: Convert) -> Convert | None:
    return convert and (lambda values: collect(map(convert, values)))
