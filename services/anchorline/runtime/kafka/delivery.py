"""Sends a few messages outside any transaction, and waits until the broker has them."""

from collections.abc import Sequence

from confluent_kafka import KafkaError, Producer

from anchorline.runtime.kafka.connection import REQUEST_SECONDS, Connection, doing, failure

Parcel = tuple[str, int, bytes | None, bytes | None]
"""A topic without the prefix, a partition or -1, a key and a value."""


def sender(connection: Connection) -> Producer:
    return connection.producer({"message.timeout.ms": int(3000 * REQUEST_SECONDS), "queue.buffering.max.messages": 0})


def deliver(connection: Connection, parcels: Sequence[Parcel], producer: Producer | None = None) -> None:
    if not parcels:
        return
    errors: list[KafkaError | None] = []
    producer = sender(connection) if producer is None else producer
    what = f"write to {connection.prefix}{parcels[0][0]}"
    for topic, partition, key, value in parcels:
        with doing(what):
            producer.produce(connection.prefix + topic, value, key, partition, lambda error, _: errors.append(error))
    while len(errors) < len(parcels):
        producer.flush(0.1)
    for error in filter(None, errors):
        raise failure(error, what)
