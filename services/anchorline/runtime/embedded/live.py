"""A data folder that a running crawl holds, as the operator's commands and publishers reach it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from time import monotonic, sleep, time

from anchorline.contracts.shapes import Message, Outbox
from anchorline.contracts.submissions import Arrival, Receipt, Submission
from anchorline.contracts.topics import RECEIPTS, SUBMITTED
from anchorline.errors import Unavailable
from anchorline.pipeline import INTAKE
from anchorline.runtime.embedded import control
from anchorline.runtime.folder import Folder
from anchorline.runtime.shards import Shards

START_SECONDS = 30.0
"""A crawl holds its folder for a moment before it listens."""


class LiveFolder:
    def __init__(self, folder: Folder, read: Callable[[], AbstractContextManager[Shards]]) -> None:
        self._folder = folder
        self.read = read

    def order(self, commands: list[Message]) -> None:
        self._send(commands)

    def working(self) -> bool:
        return self._folder.in_use()

    def submit(self, submissions: list[Submission]) -> list[Receipt]:
        return take_in(submissions, self._folder.require().partitions, self._send)

    def _send(self, messages: list[Message]) -> list[Message]:
        deadline = monotonic() + START_SECONDS
        while True:
            try:
                return control.send(self._folder, messages)
            except Unavailable:
                if monotonic() > deadline or not self._folder.in_use():
                    raise
                sleep(0.05)


def take_in(
    submissions: list[Submission], partitions: int, deliver: Callable[[list[Message]], list[Message]]
) -> list[Receipt]:
    """Run the intake here, and give the scheduler what it passes."""
    intake, outbox = INTAKE.start(), Outbox(partitions)
    for number, submission in enumerate(submissions):
        intake.apply(Arrival(0, number, b"", b"", time(), submission), outbox)
    sent = outbox.take()
    answers = deliver([message for message in sent if message.topic is SUBMITTED])
    return [message.record for message in sent + answers if message.topic is RECEIPTS]
