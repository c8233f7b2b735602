"""Dead letters, and setting a record aside."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime

from msgspec import Struct

from anchorline.contracts.submissions import DeadLetter
from anchorline.contracts.topics import DEAD_LETTERS
from anchorline.errors import InputError
from anchorline.pipeline import SERVICES
from anchorline.runtime.kafka import catalog
from anchorline.runtime.kafka.bulletins import Bulletins
from anchorline.runtime.kafka.codec import Codec
from anchorline.runtime.kafka.connection import Connection
from anchorline.runtime.kafka.delivery import deliver
from anchorline.runtime.kafka.inputs import skip_key
from anchorline.runtime.kafka.scanning import Scanner


class Letter(Struct, frozen=True):
    id: str
    replayed: bool
    at: datetime
    service: str
    topic: str
    partition: int
    offset: int
    cause: str
    key: bytes
    value: bytes


class Letters:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._bulletins = Bulletins(connection)
        self._partitions = catalog.verify(connection, self._bulletins, [DEAD_LETTERS.name])
        self._codec = Codec(connection, self._bulletins)

    def list(self) -> Iterator[Letter]:
        connection = self._connection
        places = [(DEAD_LETTERS.name, at) for at in range(connection.partition_counts()[0][DEAD_LETTERS.name])]
        starts, ends = connection.offsets(places, earliest=True), connection.offsets(places)
        with closing(Scanner(connection)) as scanner:
            for place in places:
                for message in scanner.read(place, starts[place], ends[place]):
                    dead: DeadLetter = self._codec.decode(DEAD_LETTERS, message.value())
                    id = f"{place[1]}:{message.offset()}"
                    replayed, at = f"replayed/{id}" in self._bulletins.entries, datetime.fromtimestamp(dead.at, UTC)
                    yield Letter(
                        id,
                        replayed,
                        at,
                        dead.service,
                        dead.topic,
                        dead.partition,
                        dead.offset,
                        dead.cause,
                        dead.key,
                        dead.value,
                    )

    def replay(self, ids: Sequence[str]) -> int:
        """Send these letters again to where they came from; with no ids, all that have not been. Returns how many."""
        letters = [letter for letter in self.list() if (letter.id in ids if ids else not letter.replayed)]
        for id in set(ids) - {letter.id for letter in letters}:
            raise InputError(f"there is no dead letter {id}")
        deliver(
            self._connection, [(letter.topic, letter.partition, letter.key or None, letter.value) for letter in letters]
        )
        self._bulletins.publish({f"replayed/{letter.id}": "yes" for letter in letters})
        return len(letters)

    def skip(self, service: str, topic: str, partition: int, offset: int) -> None:
        read = [topic.name for topic in SERVICES[service].consumes if not topic.public]
        name = topic if topic in read else topic.removeprefix(self._connection.prefix)
        if name not in read:
            raise InputError(f"{service} reads no internal topic named {topic}")
        if not 0 <= partition < self._partitions:
            raise InputError(f"{topic} has partitions 0 to {self._partitions - 1}")
        place = name, partition
        first, end = (
            self._connection.committed(service, [place]).get(place, 0),
            self._connection.offsets([place])[place],
        )
        if not first <= offset < end:
            raise InputError(f"offset {offset} is not waiting for {service}: it has read to {first}, of {end}")
        self._bulletins.publish({skip_key(service, name, partition, offset): "yes"})
