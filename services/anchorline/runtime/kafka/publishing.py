"""Submits URLs as a publisher does, and with no more than a publisher's rights."""

from contextlib import closing
from time import monotonic, sleep

from anchorline.contracts.shapes import Message
from anchorline.contracts.submissions import Receipt, Submission
from anchorline.contracts.topics import ANY_PARTITION, RECEIPTS, SUBMISSIONS
from anchorline.errors import AnchorlineError
from anchorline.runtime.kafka.codec import Codec
from anchorline.runtime.kafka.connection import Connection
from anchorline.runtime.kafka.delivery import deliver
from anchorline.runtime.kafka.scanning import Scanner

RECEIPT_SECONDS = 10.0
"""How long to wait for the next receipt."""

_POLL_SECONDS = 0.05


def submit(connection: Connection, codec: Codec, submissions: list[Submission]) -> list[Receipt]:
    counts, _ = connection.partition_counts()
    for topic in (SUBMISSIONS, RECEIPTS):
        if topic.name not in counts:
            raise AnchorlineError(f"missing topic, or no right to see it: {connection.prefix}{topic.name}")
    places = [(RECEIPTS.name, partition) for partition in range(counts[RECEIPTS.name])]
    positions = connection.offsets(places)
    deliver(connection, [codec.parcel(Message(SUBMISSIONS, ANY_PARTITION, submission)) for submission in submissions])
    awaited, receipts, heard = {submission.id.encode() for submission in submissions}, [], monotonic()
    with closing(Scanner(connection)) as scanner:
        while awaited and monotonic() - heard < RECEIPT_SECONDS:
            sleep(_POLL_SECONDS)
            for place, end in connection.offsets(places).items():
                for message in scanner.read(place, positions[place], end):
                    if (key := message.key() or b"") in awaited:
                        awaited.remove(key)
                        receipts.append(codec.decode(RECEIPTS, message.value()))
                        heard = monotonic()
                positions[place] = scanner.position
    return receipts
