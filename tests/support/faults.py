"""The `anchorline` command, with a way to crash or freeze a stage at a chosen step of its commit.

A test writes `STEP SIGNAL` to a file beside its data folder. The process deletes it when it gets there.
"""

import os
import signal
import sys
import time
from pathlib import Path

from anchorline.cli.main import main
from anchorline.runtime.kafka.changelog import Copy
from anchorline.runtime.kafka.shard import OwnedShard
from anchorline.runtime.kafka.stage_host import StageHost
from anchorline.runtime.kafka.transaction import Transactions

COMMIT_STEPS = ["stage-ran", "records-sent", "offsets-sent", "committed", "stored"]
PROGRAM = [sys.executable, "-m", "tests.support.faults"]


def trigger_of(data):
    return Path(data).with_suffix(".trigger")


def armed_for(step):
    trigger = trigger_of(sys.argv[sys.argv.index("--data") + 1])
    return trigger if trigger.exists() and trigger.read_text().startswith(step + " ") else None


def reach(step):
    if trigger := armed_for(step):
        name = trigger.read_text().split()[1]
        trigger.unlink()
        os.kill(os.getpid(), signal.Signals[name])


class WatchedProducer:
    def __init__(self, producer):
        self._producer = producer

    def __getattr__(self, name):
        return getattr(self._producer, name)

    def send_offsets_to_transaction(self, *arguments):
        if armed_for("records-sent"):
            self._producer.flush(5)
            reach("records-sent")
        self._producer.send_offsets_to_transaction(*arguments)
        reach("offsets-sent")

    def commit_transaction(self, *arguments):
        self._producer.commit_transaction(*arguments)
        reach("committed")


def install():
    commit, write, work, gather = Transactions.commit, Copy.write, OwnedShard.work, StageHost._gather

    def watched_commit(self, output, changes, offsets, group):
        if not changes:
            return commit(self, output, changes, offsets, group)
        reach("stage-ran")
        producer, self._producer = self._producer, WatchedProducer(self._producer)
        try:
            return commit(self, output, changes, offsets, group)
        finally:
            self._producer = producer

    def watched_write(self, changes, offset, as_of):
        write(self, changes, offset, as_of)
        if changes:
            reach("stored")

    def watched_gather(self):
        due = any(shard.seat.stage.next_due() <= time.time() for shard in self._working.values())
        return [] if due and armed_for("tick") else gather(self)

    def watched_work(self, records, clock):
        """Once armed, a tick is put off until it has a transaction to itself."""
        stage = self.seat.stage
        if not armed_for("tick"):
            work(self, records, clock)
        elif records:
            stage.process([record for _, record in records], clock())
        elif stage.next_due() <= clock():
            stage.tick(clock())
            reach("tick")

    Transactions.commit, Copy.write, OwnedShard.work = watched_commit, watched_write, watched_work
    StageHost._gather = watched_gather


if __name__ == "__main__":
    install()
    main()
