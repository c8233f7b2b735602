"""Reads a stretch of a partition, outside any group."""

from collections.abc import Generator, Mapping
from contextlib import closing
from time import monotonic

from confluent_kafka import KafkaError, Message

from anchorline.errors import Unavailable
from anchorline.runtime.kafka.connection import REQUEST_SECONDS, Connection, Place, doing, failure

MESSAGES_PER_SLICE = 20_000
_WAIT_SECONDS = 0.05
_CONFIG: dict[str, object] = {"enable.partition.eof": True, "fetch.wait.max.ms": 10}


class Scanner:
    def __init__(self, connection: Connection, whole: bool = False) -> None:
        """With `whole`, it is an error where records that were asked for have been trimmed."""
        self._connection = connection
        self._consumer = connection.consumer(config=_CONFIG if whole else _CONFIG | {"auto.offset.reset": "earliest"})
        self._closed = False
        self.position = 0

    def close(self) -> None:
        self._closed = True
        self._consumer.close()

    def slices(self, place: Place, start: int, end: int, wait: bool) -> Generator[list[Message], None, None]:
        """The committed messages from `start` on, until `end` is passed. A slice may be empty.

        An open transaction hides what follows it. With `wait`, this waits for it to end; without, it stops there.
        """
        self.position = start
        if start >= end:
            return
        self._assign({place: start})
        try:
            heard, at_end = monotonic(), False
            while self.position < end and (wait or not at_end):
                first = self._consumer.poll(_WAIT_SECONDS)
                messages = [first, *self._consumer.consume(MESSAGES_PER_SLICE, 0)] if first is not None else []
                if messages:
                    heard = monotonic()
                    sound = [message for message in messages if message.error() is None]
                    if sound:
                        self.position = (sound[-1].offset() or 0) + 1
                    if len(sound) < len(messages):
                        at_end = self._heed_errors(place, messages)
                    messages = sound
                elif not wait and monotonic() - heard > REQUEST_SECONDS:
                    raise Unavailable(f"cannot read {self._connection.prefix}{place[0]}: the broker does not answer")
                yield messages
        finally:
            if not self._closed:
                self._consumer.incremental_unassign([self._connection.at(place)])

    def read(self, place: Place, start: int, end: int) -> Generator[Message, None, None]:
        with closing(self.slices(place, start, end, wait=False)) as slices:
            for messages in slices:
                yield from messages

    def survey(self, stretches: Mapping[Place, range], counted: int) -> dict[Place, tuple[int, float]]:
        """For each stretch with a committed message: how many it has, and when the first was written.

        All are read at once. One that spans more than `counted` offsets is measured in offsets.
        """
        connection, found = self._connection, dict[Place, tuple[int, float]]()
        unread = {place for place, stretch in stretches.items() if stretch}
        self._assign({place: stretches[place].start for place in unread})
        deadline = monotonic() + REQUEST_SECONDS
        while unread:
            if monotonic() > deadline:
                raise Unavailable(f"cannot read {connection.prefix}{min(unread)[0]}: the broker does not answer")
            for message in self._consumer.consume(MESSAGES_PER_SLICE, _WAIT_SECONDS):
                place = (message.topic() or "").removeprefix(connection.prefix), message.partition() or 0
                if message.error() is not None:
                    self._heed_errors(place, [message])
                elif place in unread and (span := stretches[place].stop - (message.offset() or 0)) > 0:
                    count, written = found.get(place, (0, message.timestamp()[1] / 1000))
                    found[place] = span if span > counted else count + 1, written
                    if span <= counted:
                        continue
                if place in unread:
                    unread.remove(place)
                    self._consumer.incremental_unassign([connection.at(place)])
        return found

    def _assign(self, starts: Mapping[Place, int]) -> None:
        with doing("list the topics"):
            for topic in {topic for topic, _ in starts}:  # Else the client looks a new topic up only after a second.
                self._consumer.list_topics(self._connection.prefix + topic, REQUEST_SECONDS)
        self._consumer.incremental_assign([self._connection.at(place, start) for place, start in starts.items()])

    def _heed_errors(self, place: Place, messages: list[Message]) -> bool:
        for message in messages:
            if error := message.error():
                if error.code() != KafkaError._PARTITION_EOF:
                    raise failure(error, f"read {self._connection.prefix}{place[0]}")
                self.position = max(self.position, message.offset() or 0)  # Past any transaction markers.
        return True
