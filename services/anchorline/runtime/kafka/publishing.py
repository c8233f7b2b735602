"""Submits URLs as a publisher does, and with no more than a publisher's rights."""

from functools import cached_property
from math import inf
from threading import Lock
from time import monotonic

from confluent_kafka import Consumer, Producer

from anchorline.contracts.shapes import Message
from anchorline.contracts.submissions import Receipt, Submission
from anchorline.contracts.topics import ANY_PARTITION, RECEIPTS, SUBMISSIONS
from anchorline.errors import AnchorlineError
from anchorline.runtime.kafka.codec import Codec
from anchorline.runtime.kafka.connection import REQUEST_SECONDS, Connection, doing
from anchorline.runtime.kafka.delivery import deliver, sender
from anchorline.runtime.shards import RECEIPT_SECONDS

FOLLOWED_SECONDS = 30.0
"""After a longer pause, the receipts that came meanwhile are skipped, not read."""

_POLL_SECONDS = 0.02
_RECEIPTS_PER_POLL = 1000


class Publishing:
    """Callers on many threads share its clients, and take turns to read receipts for all."""

    def __init__(self, connection: Connection, codec: Codec) -> None:
        self._connection = connection
        self._codec = codec
        self._reading = Lock()
        self._read_at = -inf
        self._awaited: dict[bytes, list[Receipt]] = {}

    def submit(self, submissions: list[Submission]) -> list[Receipt]:
        receipts: list[Receipt] = []
        with self._reading:
            if not self._awaited and monotonic() - self._read_at > FOLLOWED_SECONDS:
                self._follow()
            self._awaited |= {submission.id.encode(): receipts for submission in submissions}
        try:
            messages = (Message(SUBMISSIONS, ANY_PARTITION, submission) for submission in submissions)
            deliver(self._connection, list(map(self._codec.parcel, messages)), self._producer)
            count, heard_at = 0, monotonic()
            while count < len(submissions) and monotonic() - heard_at < RECEIPT_SECONDS:
                self._read()
                if len(receipts) > count:
                    count, heard_at = len(receipts), monotonic()
        finally:
            for submission in submissions:
                self._awaited.pop(submission.id.encode(), None)
        return receipts

    @cached_property
    def _producer(self) -> Producer:
        return sender(self._connection)

    @cached_property
    def _consumer(self) -> Consumer:
        return self._connection.consumer(config={"auto.offset.reset": "earliest"})

    def _follow(self) -> None:
        connection = self._connection
        counts, _ = connection.partition_counts()
        for topic in (SUBMISSIONS, RECEIPTS):
            if topic.name not in counts:
                raise AnchorlineError(f"missing topic, or no right to see it: {connection.prefix}{topic.name}")
        ends = connection.offsets([(RECEIPTS.name, partition) for partition in range(counts[RECEIPTS.name])])
        with doing("read the receipts"):
            self._consumer.list_topics(connection.prefix + RECEIPTS.name, REQUEST_SECONDS)
            self._consumer.assign([connection.at(place, end) for place, end in ends.items()])
        self._read_at = monotonic()

    def _read(self) -> None:
        if self._reading.acquire(timeout=_POLL_SECONDS):
            try:
                for message in self._consumer.consume(_RECEIPTS_PER_POLL, _POLL_SECONDS):
                    receipts = None if message.error() else self._awaited.pop(message.key() or b"", None)
                    if receipts is not None:
                        receipts.append(self._codec.decode(RECEIPTS, message.value()))
                self._read_at = monotonic()
            finally:
                self._reading.release()
