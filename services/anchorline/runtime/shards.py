"""How queries reach the partitions of a crawl, on either runtime."""

from collections.abc import Callable
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from anchorline.contracts.shapes import Shard

P = ParamSpec("P")
T = TypeVar("T")


class Shards(Protocol):
    @property
    def partitions(self) -> int: ...

    def ask(self, read: Callable[Concatenate[Shard, P], T], partition: int, /, *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a function of a stage's `reads.py` on one partition. Two answers may see different moments."""

    def crawling(self) -> bool:
        """Whether anything is working on the crawl now."""
