"""What passes between a pool and its child processes: MessagePack, behind its length."""

from collections.abc import Iterable

from msgspec import Raw, msgpack

from anchorline.contracts.shapes import Message
from anchorline.contracts.topics import TOPICS

LENGTH_BYTES = 8

_encode = msgpack.Encoder().encode
_decode_envelopes = msgpack.Decoder(list[tuple[str, int, Raw]]).decode
_DECODERS = {name: msgpack.Decoder(topic.record).decode for name, topic in TOPICS.items()}


def pack(messages: Iterable[Message]) -> bytes:
    return _encode([(topic.name, partition, record) for topic, partition, record in messages])


def unpack(data: bytes) -> list[Message]:
    return [Message(TOPICS[name], partition, _DECODERS[name](raw)) for name, partition, raw in _decode_envelopes(data)]


def frame(messages: Iterable[Message]) -> list[bytes]:
    data = pack(messages)
    return [len(data).to_bytes(LENGTH_BYTES), data]
