"""The `bulletins` topic: a compacted table of text, which every process may read. It never holds a secret.

format                                   the format version and the number of partitions
topic/NAME                               the id of a topic that is ours
schema/FINGERPRINT                       a writer's Avro schema
owner/SERVICE/PARTITION                  the URL of the process that serves a shard
skip/SERVICE/TOPIC/PARTITION/OFFSET      a record that the operator set aside
replayed/PARTITION/OFFSET                a dead letter that was sent again
"""

from collections.abc import Mapping
from contextlib import closing
from threading import Lock

from anchorline.runtime.kafka.connection import Connection
from anchorline.runtime.kafka.delivery import deliver
from anchorline.runtime.kafka.scanning import Scanner

BULLETINS = "bulletins"
KEY_PREFIX = "anchorline/"
"""Tells our entries from those of a topic that only shares the name."""


class Bulletins:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._position = 0
        self._lock = Lock()
        self.entries: dict[str, str] = {}
        self.foreign = False

    def refresh(self) -> dict[str, str]:
        place, connection = (BULLETINS, 0), self._connection
        with self._lock:
            end = connection.offsets([place])[place]
            if end > self._position:
                entries = dict(self.entries)
                with closing(Scanner(connection)) as scanner:
                    start = self._position or connection.offsets([place], earliest=True)[place]
                    for message in scanner.read(place, start, end):
                        key = (message.key() or b"").decode(errors="replace")
                        if key.startswith(KEY_PREFIX):
                            entries[key.removeprefix(KEY_PREFIX)] = (message.value() or b"").decode(errors="replace")
                        elif "format" not in entries:
                            self.foreign = True
                            break
                    self._position, self.entries = scanner.position, entries
        return self.entries

    def publish(self, entries: Mapping[str, str]) -> None:
        """Write those that differ from what was last read."""
        changed = {name: text for name, text in entries.items() if self.entries.get(name) != text}
        deliver(self._connection, [(BULLETINS, 0, key_of(name), text.encode()) for name, text in changed.items()])
        self.entries = self.entries | changed


def key_of(name: str) -> bytes:
    return (KEY_PREFIX + name).encode()
