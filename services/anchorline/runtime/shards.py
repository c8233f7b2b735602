"""How queries reach the partitions of a crawl, and commands its scheduler, on either runtime."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from anchorline.contracts.shapes import Message, Shard
from anchorline.contracts.submissions import Receipt, Submission

P = ParamSpec("P")
T = TypeVar("T")


class Shards(Protocol):
    @property
    def partitions(self) -> int: ...

    def ask(self, read: Callable[Concatenate[Shard, P], T], partition: int, /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function of a stage's `reads.py` on one partition. Two answers may see different moments."""

    def crawling(self) -> bool:
        """Whether anything is working on the crawl now."""


class Writer(Protocol):
    @property
    def shards(self) -> Shards: ...

    def submit(self, submissions: list[Submission]) -> list[Receipt]: ...

    def crawl(self, commands: list[Message], watch: Callable[[bool], None]) -> None:
        """Block until the work has drained. `watch` is called now and then, with whether the crawl is stopping."""
