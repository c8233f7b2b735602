"""The commit order of a stage on Kafka. Nothing else writes its output, its changelog or its offsets."""

from collections.abc import Mapping, Sequence
from functools import partial
from time import time
from typing import Any

from anchorline.contracts.store import Change
from anchorline.runtime.kafka.changelog import Copy
from anchorline.runtime.kafka.connection import Connection, Place, doing
from anchorline.runtime.kafka.delivery import Parcel


class Transactions:
    def __init__(self, connection: Connection, service: str, instance: str) -> None:
        self._connection = connection
        # A dead process's open transaction hides everyone's later commits for this long.
        self._seconds = connection.settings.session_timeout / 2
        self._producer = connection.producer(
            {
                "transactional.id": f"{connection.prefix}{service}.{instance}",
                "transaction.timeout.ms": int(1000 * max(3.0, self._seconds)),
                "queue.buffering.max.messages": 0,
                "linger.ms": 100,  # The commit sends all at once.
                "batch.num.messages": 100_000,
                # After a re-bootstrap, librdkafka 2.16 sends offsets to a broker handle that it has retired, and waits
                # for ever. Where the brokers have moved, the commit fails, and the next session has a new producer.
                "metadata.recovery.strategy": "none",
            }
        )
        with doing("start a transactional producer"):
            self._producer.init_transactions(connection.settings.session_timeout)

    def commit(
        self, output: Sequence[Parcel], changes: Mapping[Copy, list[Change]], offsets: Mapping[Place, int], group: Any
    ) -> None:
        """Raises Unavailable where it failed, or where its outcome is unknown. The stages must then be thrown away.

        `group` is the group's metadata as it was when the partitions were assigned. The broker checks it against the
        offsets, and that fences a process that has lost them. So each partition that writes must have an offset.
        """
        assert offsets
        connection, producer, prefix = self._connection, self._producer, self._connection.prefix
        ends: dict[Copy, int] = {}

        def note_end(copy: Copy, error: object, sent: Any) -> None:
            ends[copy] = sent.offset() + 1

        with doing("commit"):
            # 1. In one transaction: the output, the changelog and the input offsets.
            producer.begin_transaction()
            produce = producer.produce
            for topic, partition, key, value in output:
                produce(prefix + topic, value, key, partition)
            for copy, rows in changes.items():
                topic, partition = prefix + copy.place[0], copy.place[1]
                for key, value in rows[:-1]:
                    produce(topic, value, key, partition)
                key, value = rows[-1]
                produce(topic, value, key, partition, partial(note_end, copy))
            positions = [connection.at(place, offset) for place, offset in offsets.items()]
            producer.send_offsets_to_transaction(positions, group, 2 * self._seconds)
            producer.commit_transaction(2 * self._seconds)
        # 2. Only then RocksDB. After a crash between the two, the changelog's tail is replayed.
        for copy, rows in changes.items():
            copy.write(rows, ends[copy], time())

    def close(self) -> None:
        """An open transaction is left for the next producer of this name, or the broker, to abort."""
        self._producer.purge(blocking=False)
        del self._producer
