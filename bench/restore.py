"""Restores a changelog, beside a bare loop that only consumes it and writes it to RocksDB."""

import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import median
from threading import Event

from rocksdict import WriteBatch

from anchorline.contracts.settings import Settings
from anchorline.pipeline import STAGES, StageService
from anchorline.runtime.kafka.catalog import changelog_of
from anchorline.runtime.kafka.changelog import Copy
from anchorline.runtime.kafka.member import Member
from anchorline.runtime.kafka.scanning import Scanner
from anchorline.runtime.rocks import Database

SMALL_KEYS = 1_000_000
ROUNDS = 3

Restore = Callable[[Member, StageService, Database, Path], int]


def compare(settings: Settings, folder: Path) -> None:
    """`settings` name a cluster that has crawled, and whose services have stopped."""
    stages = {service.name: service for service in STAGES}
    for name, label in (("anchor-indexer", "the anchor indexer's changelog"), ("dupserver", "a million small keys")):
        service = stages[name]
        member = Member(settings, service, "bench", Event())
        if name == "dupserver":
            _fill(member, service)
        pairs = [
            [_rate(way, member, service, folder / f"{name}{number}{way.__name__}") for way in (_ours, _bare)]
            for number in range(ROUNDS)
        ]
        ratios = [ours / bare for ours, bare in pairs]
        print(
            f"Restoring {label}: {median(ours for ours, _ in pairs):,.0f} records a second, "
            f"{median(ratios):.2f}x a bare loop ({min(ratios):.2f} to {max(ratios):.2f})"
        )


def _fill(member: Member, service: StageService) -> None:
    random, producer = Random(0), member.connection.producer({"queue.buffering.max.messages": 0})
    for number in range(SMALL_KEYS):
        producer.produce(
            member.connection.prefix + changelog_of(service), b"\xc3", random.randbytes(17), number % member.partitions
        )
    producer.flush()


def _rate(restore: Restore, member: Member, service: StageService, folder: Path) -> float:
    with closing(Database(folder / "state")) as database:
        started = time.perf_counter()
        return restore(member, service, database, folder) / (time.perf_counter() - started)


def _ours(member: Member, service: StageService, database: Database, folder: Path) -> int:
    with closing(Scanner(member.connection, whole=True)) as scanner:
        copies = [Copy(member, database, folder, service, partition) for partition in range(member.partitions)]
        return sum(sum(copy.restore(scanner)) for copy in copies)


def _bare(member: Member, service: StageService, database: Database, folder: Path) -> int:
    config = {"enable.partition.eof": True, "fetch.wait.max.ms": 10, "queued.max.messages.kbytes": 65_536}
    with closing(member.connection.consumer(config=config)) as consumer:
        consumer.assign([member.connection.at((changelog_of(service), at), 0) for at in range(member.partitions)])
        unfinished, records = member.partitions, 0
        while unfinished:
            batch = WriteBatch(raw_mode=True)
            for message in consumer.consume(20_000, 0.02):
                key, value = message.key(), message.value()
                if key is None:
                    unfinished -= 1
                elif value is None:
                    batch.delete(key)
                else:
                    batch.put(key, value)
            records += len(batch)
            database.rows.write(batch)
    return records
