"""A running cluster, as commands see it: the same through Kafka as through a gateway."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from copy import copy
from time import monotonic, sleep
from typing import Concatenate, Self

from msgspec import Struct

from anchorline.contracts.records import Command
from anchorline.contracts.shapes import Message, Shard
from anchorline.contracts.submissions import Receipt, Submission
from anchorline.errors import Unavailable
from anchorline.runtime.shards import P, T

POLL_SECONDS = 0.15
POLL_PER_SECOND_WAITED = 0.01
MAX_POLL_SECONDS = 1.0
WATCH_SECONDS = 1.0
WARN_SECONDS = 30.0

log = logging.getLogger("anchorline")


class Lag(Struct, frozen=True):
    service: str
    topic: str
    messages: int
    seconds: float
    """The age of the oldest message that the service has not finished."""
    replicas: int
    """How many of the service's processes the broker counts as alive."""


class Cluster(ABC):
    patience = 0.0
    """For how many seconds a call waits for a part that is restarting or restoring."""

    @property
    def partitions(self) -> int:
        return self.partition_count()

    def waiting(self, patience: float) -> Self:
        """The same connections, with another patience."""
        other = copy(self)
        other.patience = patience
        return other

    def ask(self, read: Callable[Concatenate[Shard, P], T], partition: int, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self.persist(lambda: self.ask_once(read, partition, *args, **kwargs))

    def persist(self, attempt: Callable[[], T]) -> T:
        deadline = monotonic() + self.patience
        while True:
            try:
                return attempt()
            except Unavailable:
                if monotonic() >= deadline:
                    raise
                sleep(POLL_SECONDS)

    @abstractmethod
    def ask_once(self, read: Callable[..., T], partition: int, /, *args: object, **kwargs: object) -> T: ...

    # A gateway serves the methods below under their own names.

    @abstractmethod
    def partition_count(self) -> int: ...

    @abstractmethod
    def crawling(self) -> bool: ...

    @abstractmethod
    def command(self, partition: int, commands: list[Command]) -> None:
        """Once this returns, the broker has them."""

    @abstractmethod
    def drained(self) -> bool:
        """One poll. Where only held-back work is left, it makes one service's due. Raises Unavailable."""

    @abstractmethod
    def lag(self) -> list[Lag]: ...

    @abstractmethod
    def submit(self, submissions: list[Submission]) -> list[Receipt]:
        """The receipts that come within a few seconds. The broker has the other submissions too."""


SERVED = {
    method.__name__: method
    for method in (
        Cluster.partition_count,
        Cluster.crawling,
        Cluster.command,
        Cluster.drained,
        Cluster.lag,
        Cluster.submit,
    )
}


class ClusterWriter:
    """Hands a crawl to the running services, and waits. If the wait is interrupted, they go on."""

    COMMANDS_PER_CALL = 16

    def __init__(self, cluster: Cluster) -> None:
        self.shards = cluster

    def submit(self, submissions: list[Submission]) -> list[Receipt]:
        return self.shards.submit(submissions)

    def crawl(self, commands: list[Message], watch: Callable[[bool], None]) -> None:
        cluster = self.shards
        watch(False)
        for partition in range(cluster.partitions):
            own = [message.record for message in commands if message.partition == partition]
            for start in range(0, len(own), self.COMMANDS_PER_CALL):
                cluster.command(partition, own[start : start + self.COMMANDS_PER_CALL])
        started = watched = answered = monotonic()
        while True:
            try:
                if cluster.drained():
                    watch(False)
                    return
                if monotonic() - watched >= WATCH_SECONDS:
                    watch(False)
                    watched = monotonic()
                answered = monotonic()
            except Unavailable as error:
                if monotonic() - answered >= WARN_SECONDS:
                    log.warning("still waiting: %s", error)
                    answered = monotonic()
            sleep(min(MAX_POLL_SECONDS, POLL_SECONDS + POLL_PER_SECOND_WAITED * (monotonic() - started)))
