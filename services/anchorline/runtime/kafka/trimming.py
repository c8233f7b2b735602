"""Work topics never expire by time. The first service that reads one trims it behind all its readers."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

from anchorline.contracts.topics import Topic
from anchorline.errors import AnchorlineError
from anchorline.pipeline import Service, readers_of
from anchorline.runtime.kafka.connection import REQUEST_SECONDS, Connection

TRIM_SECONDS = 60.0

log = logging.getLogger("anchorline")


def trimmed_by(service: Service) -> list[Topic[Any]]:
    return [topic for topic in service.consumes if not topic.public and readers_of(topic)[0] is service]


def trim(connection: Connection, service: Service, partitions: list[int]) -> None:
    for topic in trimmed_by(service) if partitions else ():
        places = [(topic.name, partition) for partition in partitions]
        starts = connection.offsets(places, earliest=True)
        committed = [connection.committed(reader.name, places) for reader in readers_of(topic)]
        read = {place: min(offsets.get(place, 0) for offsets in committed) for place in places}
        if cuts := [connection.at(place, offset) for place, offset in read.items() if offset > starts[place]]:
            for answer in connection.admin.delete_records(cuts, request_timeout=REQUEST_SECONDS).values():
                connection.result(answer, f"trim {topic.name}")


@contextmanager
def trimming(connection: Connection, service: Service, owned: Callable[[], list[int]]) -> Iterator[None]:
    stopped = Event()

    def keep_trimming() -> None:
        while not stopped.wait(TRIM_SECONDS):
            try:
                trim(connection, service, owned())
            except AnchorlineError as error:
                log.warning("%s", error)

    Thread(target=keep_trimming, name="trimming", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
