"""How queries reach the partitions of a crawl, and commands its scheduler, on either runtime."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from anchorline.contracts.shapes import Message, Shard
from anchorline.contracts.submissions import Receipt, Submission

P = ParamSpec("P")
T = TypeVar("T")

RECEIPT_SECONDS = 10.0
"""How long a submission waits for its first receipt."""


class Shards(Protocol):
    @property
    def partitions(self) -> int: ...

    def ask(self, read: Callable[Concatenate[Shard, P], T], partition: int, /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function of a stage's `reads.py` on one partition. Two answers may see different moments."""

    def crawling(self) -> bool:
        """Whether anything is working on the crawl now."""


class Writer(Protocol):
    """Where orders go: to a data folder that we hold, to the crawl that holds one, or to a cluster."""

    def read(self) -> AbstractContextManager[Shards]:
        """The rows as they stand now."""

    def order(self, commands: list[Message]) -> None:
        """Once this returns, they will be carried out."""

    def working(self) -> bool:
        """Whether anything is still acting on orders."""

    def submit(self, submissions: list[Submission]) -> list[Receipt]:
        """The receipts that come within a few seconds. The other submissions are stored too."""


class Running(Protocol):
    def wait(self, seconds: float) -> bool:
        """Whether the work has ended. Raises what ended it, if that was an error."""


class Crawler(Writer, Protocol):
    def running(self, commands: list[Message], watch: Callable[[bool], None]) -> AbstractContextManager[Running]:
        """Work for as long as the block lasts. `watch` is called now and then, with whether the crawl is stopping."""
