"""The published Avro contract. These need no broker."""

import json
from io import BytesIO
from types import SimpleNamespace

import fastavro
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import inspect

from anchorline.contracts.records import Lease
from anchorline.contracts.settings import Settings
from anchorline.contracts.shapes import Message
from anchorline.contracts.topics import FETCH_REQUESTS, SUBMISSIONS, TOPICS
from anchorline.runtime.kafka.codec import SINGLE_OBJECT, Codec, Unreadable
from anchorline.runtime.kafka.connection import Connection
from anchorline.runtime.kafka.schemas import bare, files, fingerprint_of, schema_of
from tests.support.needs import ROOT

RELEASED = sorted((ROOT / "schemas" / "released").glob("*/*.avsc"))


def codec_knowing(*schemas):
    entries = {f"schema/{fingerprint_of(schema).hex()}": json.dumps(schema) for schema in schemas}
    return Codec(
        Connection(Settings(kafka="unused"), "test"), SimpleNamespace(entries=entries, refresh=lambda: entries)
    )


def written(schema, datum):
    body = BytesIO()
    fastavro.schemaless_writer(body, schema, datum)
    return SINGLE_OBJECT + fingerprint_of(schema) + body.getvalue()


def values(kind):
    match kind := bare(kind):
        case inspect.StructType():
            return st.builds(kind.cls, *(values(field.type) for field in kind.fields))
        case inspect.UnionType():
            return st.one_of(*map(values, kind.types))
        case inspect.ListType() | inspect.VarTupleType():
            return st.lists(values(kind.item_type), max_size=2).map(
                list if isinstance(kind, inspect.ListType) else tuple
            )
        case inspect.EnumType():
            return st.sampled_from(kind.cls)
        case inspect.LiteralType():
            return st.sampled_from(kind.values)
    return {
        inspect.IntType: st.integers(-(2**63), 2**63 - 1),
        inspect.FloatType: st.floats(allow_nan=False),
        inspect.StrType: st.text(max_size=5),
        inspect.BytesType: st.binary(max_size=5),
        inspect.BoolType: st.booleans(),
        inspect.NoneType: st.none(),
    }[type(kind)]


def breaches(reader, writer, path=""):
    """Where data written with one schema could not be read with the other."""
    if isinstance(reader, list) and isinstance(writer, list) and len(reader) == len(writer):
        return [breach for ours, theirs in zip(reader, writer, strict=True) for breach in breaches(ours, theirs, path)]
    if not (isinstance(reader, dict) and isinstance(writer, dict)):
        return [] if reader == writer else [f"{path} changed its type"]
    if (reader["type"], reader.get("name")) != (writer["type"], writer.get("name")):
        return [f"{path} changed its type"]
    if reader["type"] == "array":
        return breaches(reader["items"], writer["items"], path)
    if reader["type"] == "enum":
        return [f"{path} lacks {symbol}" for symbol in set(writer["symbols"]) - set(reader["symbols"])]
    theirs, found = {field["name"]: field["type"] for field in writer["fields"]}, []
    for field in reader["fields"]:
        if field["name"] in theirs:
            found += breaches(field["type"], theirs[field["name"]], f"{path}.{field['name']}")
        elif "default" not in field:
            found.append(f"{path}.{field['name']} has no default")
    return found


def test_the_schema_files_follow_the_records_and_document_every_field():
    assert {path.name: path.read_text() for path in (ROOT / "schemas").glob("*.avsc")} == files(), "run `make schemas`"
    for text in files().values():
        assert text.count('"doc": "') == text.count('"name": "') - text.count('"type": "enum"')
        assert '"doc": ""' not in text


@pytest.mark.parametrize("path", RELEASED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_each_released_schema_and_today_s_read_each_other(path):
    released, today = json.loads(path.read_text()), schema_of(TOPICS[path.stem])
    assert breaches(today, released) == breaches(released, today) == []


def test_a_breach_is_noticed():
    today = schema_of(SUBMISSIONS)
    url, id, *_ = today["fields"]
    assert RELEASED
    assert breaches(today, {**today, "fields": [id]}) == [".url has no default"]
    assert breaches(today, {**today, "fields": [url, {**id, "type": "long"}]}) == [".id changed its type"]


@pytest.mark.parametrize("topic", TOPICS.values(), ids=TOPICS)
@settings(max_examples=20)
@given(data=st.data())
def test_every_record_survives_avro(topic, data):
    record, codec = data.draw(values(inspect.type_info(topic.record))), codec_knowing()
    assert codec.decode(topic, codec.parcel(Message(topic, 0, record))[3]) == record


def test_another_version_s_record_is_read_by_its_published_schema():
    other = json.loads(json.dumps(schema_of(FETCH_REQUESTS)))
    lease = other["fields"][2]["type"]["items"]
    lease["fields"] = [*lease["fields"][:2], {"name": "novelty", "type": "string"}]
    value = written(other, {"host": "a.test", "policy": {}, "leases": [{"url": "u", "number": 3, "novelty": "x"}]})
    assert codec_knowing(other).decode(FETCH_REQUESTS, value).leases == [Lease("u", 3)]
    with pytest.raises(Unreadable, match="is not known"):
        codec_knowing().decode(FETCH_REQUESTS, value)


def test_an_outsider_s_schema_may_have_only_plain_fields():
    ours = schema_of(SUBMISSIONS)
    theirs = {**ours, "fields": [*ours["fields"], {"name": "bomb", "type": {"type": "array", "items": "null"}}]}
    with pytest.raises(Unreadable, match="not that of a Submission"):
        codec_knowing(theirs).decode(SUBMISSIONS, written(theirs, {"url": "u", "bomb": []}))
