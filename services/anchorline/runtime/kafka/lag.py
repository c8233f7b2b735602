"""How far each service is behind, read from the broker, so that a dead service shows too."""

from contextlib import closing
from time import time

from anchorline.contracts.topics import SUBMISSIONS
from anchorline.pipeline import SERVICES, Service
from anchorline.runtime.kafka.connection import REQUEST_SECONDS, Connection, Place
from anchorline.runtime.kafka.scanning import Scanner
from anchorline.runtime.remote.cluster import Lag

COUNTED_OFFSETS = 500
"""Transaction markers take up offsets, so a shorter backlog is read and counted. A longer one is in offsets."""


def places_of(service: Service, partitions: int) -> list[Place]:
    return [(topic.name, partition) for topic in service.consumes for partition in range(partitions)]


def replicas(connection: Connection) -> dict[str, int]:
    groups = [connection.prefix + name for name in SERVICES]
    answers = connection.admin.describe_consumer_groups(groups, request_timeout=REQUEST_SECONDS)
    return {
        name: len(connection.result(answers[connection.prefix + name], f"describe {name}").members) for name in SERVICES
    }


def measure(connection: Connection, partitions: int) -> list[Lag]:
    public_partitions = connection.partition_counts()[0][SUBMISSIONS.name]
    alive, lags = replicas(connection), []
    with closing(Scanner(connection)) as scanner:
        for name, service in SERVICES.items():
            places = places_of(service, public_partitions if SUBMISSIONS in service.consumes else partitions)
            starts, committed = connection.offsets(places, earliest=True), connection.committed(name, places)
            ends = connection.offsets(places)
            for topic in service.consumes:
                backlogs = [
                    _backlog(scanner, place, max(starts[place], committed.get(place, 0)), ends[place])
                    for place in places
                    if place[0] == topic.name
                ]
                messages, seconds = sum(count for count, _ in backlogs), max(age for _, age in backlogs)
                lags.append(Lag(name, connection.prefix + topic.name, messages, round(seconds, 1), alive[name]))
    return lags


def _backlog(scanner: Scanner, place: Place, start: int, end: int) -> tuple[int, float]:
    with closing(scanner.read(place, start, end)) as messages:
        first = next(messages, None)
        if first is None:
            return 0, 0.0
        span = max(1, end - (first.offset() or 0))
        count = span if span > COUNTED_OFFSETS else 1 + sum(1 for _ in messages)
    return count, max(0.0, time() - first.timestamp()[1] / 1000)
