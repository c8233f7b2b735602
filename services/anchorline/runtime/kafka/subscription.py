"""A service's place in its group. Partitions arrive paused, and each starts from an offset that its owner names."""

from collections.abc import Callable, Iterable
from typing import Any

from confluent_kafka import Consumer, KafkaError, KafkaException, TopicPartition

from anchorline.errors import AnchorlineError
from anchorline.runtime.kafka.connection import Place
from anchorline.runtime.kafka.inputs import Input
from anchorline.runtime.kafka.member import Member

Offsets = dict[Place, int]


class Subscription:
    """`assigned` gets the group's offsets and where each partition starts. Both callbacks run inside `take`."""

    def __init__(
        self, member: Member, service: str, assigned: Callable[[Offsets, Offsets], None], revoked: Callable[[], None]
    ) -> None:
        self._member = member
        self._connection = member.connection
        self._assigned = assigned
        self._revoked = revoked
        self._changes = 0
        self._closing = False
        self._error: Exception | None = None
        self.group: Any = None
        """The group's metadata as it was at the last assignment."""
        self.consumer = member.connection.member(service, member.instance)
        self.consumer.subscribe(list(member.inputs.topics), self._assign, self._revoke, self._revoke)

    def close(self) -> None:
        self._closing = True
        self.consumer.close()

    def take(self, seconds: float) -> list[Input] | None:
        """None where the group has changed. What was taken before, and is not committed, will come again."""
        changes = self._changes
        inputs = self._member.inputs.take(self.consumer, seconds)
        if self._error:
            raise self._error
        return inputs if self._changes == changes else None

    def start(self, offsets: Offsets) -> bool:
        """False where the client is not yet ready to. Try again after a `take`."""
        positions = [self._connection.at(place, offset) for place, offset in offsets.items()]
        try:
            for at in positions:
                self.consumer.seek(at)
        except KafkaException as error:
            if error.args[0].code() != KafkaError._STATE:
                raise
            return False
        self.consumer.resume(positions)
        return True

    def positions(self, places: Iterable[Place]) -> Offsets:
        """An idle consumer moves past transaction markers. Once that is committed, lag reads zero."""
        asked = [self._connection.at(place) for place in places]
        return self._connection.valid(self.consumer.position(asked)) if asked else {}

    def _assign(self, consumer: Consumer, assigned: list[TopicPartition]) -> None:
        connection = self._connection
        self._changes += 1
        try:
            if assigned and not self._closing:
                self.group = consumer.consumer_group_metadata()
                # This waits until no transaction of an earlier owner is open.
                committed = connection.valid(consumer.committed(assigned, connection.settings.session_timeout))
                starts = connection.offsets([connection.place(at) for at in assigned], earliest=True)
                consumer.assign([connection.at(place, offset) for place, offset in (starts | committed).items()])
                consumer.pause(assigned)
                self._assigned(committed, starts)
                return
            self._assigned({}, {})
        except (AnchorlineError, KafkaException) as error:
            self._error = error  # The client would go on to call others with an exception pending.
        consumer.assign([])

    def _revoke(self, consumer: Consumer, revoked: list[TopicPartition]) -> None:
        self._changes += 1
        if not self._closing:
            self._revoked()
