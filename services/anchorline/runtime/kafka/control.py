"""What a stage's process answers beside its reads. Both the client and the host follow this."""

from typing import Protocol


class Control(Protocol):
    def busy(self, partition: int) -> bool:
        """Whether a crawl must wait for the stage."""

    def settle(self, partition: int) -> bool:
        """Make held-back work due, and say whether any work is left."""

    def flush(self, partition: int) -> bool:
        """Have the projection brought up to date, and say whether it is still behind."""


CONTROLS = {method.__name__: method for method in (Control.busy, Control.settle, Control.flush)}
