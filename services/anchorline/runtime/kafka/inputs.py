"""What a service reads: its messages as records, less those that the operator has set aside."""

from collections.abc import Sequence
from time import time
from typing import Any, NamedTuple

import confluent_kafka
from confluent_kafka import Consumer, KafkaError

from anchorline.contracts.shapes import Message
from anchorline.contracts.submissions import DeadLetter
from anchorline.contracts.topics import ANY_PARTITION, DEAD_LETTERS, Topic
from anchorline.errors import AnchorlineError
from anchorline.pipeline import Service
from anchorline.runtime.kafka.codec import Codec, Unreadable
from anchorline.runtime.kafka.connection import Connection, failure

MESSAGES_PER_CALL = 500


class Input(NamedTuple):
    topic: Topic[Any]
    partition: int
    offset: int
    key: bytes | None
    value: bytes | None


def skip_key(service: str, topic: str, partition: int, offset: int) -> str:
    return f"skip/{service}/{topic}/{partition}/{offset}"


class Inputs:
    def __init__(self, connection: Connection, service: Service, codec: Codec, bulletins: dict[str, str]) -> None:
        self._prefix = connection.prefix
        self._service = service
        self._codec = codec
        self.topics = {connection.prefix + topic.name: topic for topic in service.consumes}
        self._skips = {key for key in bulletins if key.startswith(f"skip/{service.name}/")}

    def take(self, consumer: Consumer, seconds: float) -> list[Input]:
        """Wait for a first message, and take those behind it. Rebalance callbacks run in here."""
        first = consumer.poll(seconds)
        if first is None:
            return []
        messages = [first, *consumer.consume(MESSAGES_PER_CALL, 0)]
        return [self._input(message) for message in messages if self._sound(message)]

    def read(self, inputs: Sequence[Input]) -> tuple[list[tuple[Input, Any]], list[Message]]:
        """Each input with its record; and the dead letters of those that are skipped."""
        records, letters, name = [], [], self._service.name
        for input in inputs:
            topic, partition, offset, key, value = input
            if self._skips and skip_key(name, topic.name, partition, offset) in self._skips:
                cause = "the operator skipped it"
                letter = DeadLetter(name, topic.name, partition, offset, key or b"", value or b"", cause, time())
                letters.append(Message(DEAD_LETTERS, ANY_PARTITION, letter))
                continue
            try:
                records.append((input, self._codec.decode(topic, value)))
            except Unreadable as error:
                raise self.fatal(input, str(error)) from None
        return records, letters

    def fatal(self, input: Input, cause: str) -> AnchorlineError:
        service, topic = self._service.name, self._prefix + input.topic.name
        return AnchorlineError(
            f"{service} cannot get past topic {topic}, partition {input.partition}, offset {input.offset}: {cause}; "
            f"to set it aside, run `anchorline skip {service} {topic} {input.partition} {input.offset}`"
        )

    def _input(self, message: Any) -> Input:
        return Input(
            self.topics[message.topic()], message.partition(), message.offset(), message.key(), message.value()
        )

    def _sound(self, message: confluent_kafka.Message) -> bool:
        error = message.error()
        if error is None:
            return True
        if error.code() in (KafkaError._AUTO_OFFSET_RESET, KafkaError.OFFSET_OUT_OF_RANGE):
            raise AnchorlineError(
                f"{self._service.name} has lost records of topic {message.topic()}, partition {message.partition()}, "
                f"offset {message.offset()}: {error.str()}"
            )
        raise failure(error, f"read {message.topic() or 'from Kafka'}")
