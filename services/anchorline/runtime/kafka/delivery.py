"""Sends a few messages outside any transaction, and waits until the broker has them."""

from collections.abc import Sequence

from confluent_kafka import KafkaError

from anchorline.runtime.kafka.connection import REQUEST_SECONDS, Connection, doing, failure

Parcel = tuple[str, int, bytes | None, bytes | None]
"""A topic without the prefix, a partition or -1, a key and a value."""


def deliver(connection: Connection, parcels: Sequence[Parcel]) -> None:
    if not parcels:
        return
    errors: list[KafkaError | None] = []
    producer = connection.producer(
        {"message.timeout.ms": int(3000 * REQUEST_SECONDS), "queue.buffering.max.messages": 0}
    )
    what = f"write to {connection.prefix}{parcels[0][0]}"
    for topic, partition, key, value in parcels:
        with doing(what):
            producer.produce(connection.prefix + topic, value, key, partition, lambda error, _: errors.append(error))
    while producer.flush(0.1):
        pass
    for error in filter(None, errors):
        raise failure(error, what)
