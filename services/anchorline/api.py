"""The Python API. The command line does nothing that this cannot."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from os import PathLike, fspath
from pathlib import Path
from time import time
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack

from anchorline import orders
from anchorline.config.sources import Given, gather
from anchorline.contracts.policy import Policy, SiteRule
from anchorline.errors import InputError, NothingFetched
from anchorline.queries import export
from anchorline.queries.explain import Explanation, explain
from anchorline.queries.search import Results, search
from anchorline.queries.seeds import seed_failure, stored_seeds
from anchorline.queries.status import Status, status
from anchorline.runtime.embedded.shards import read_folder
from anchorline.runtime.folder import Folder
from anchorline.runtime.shards import Shards
from anchorline.urls.normalise import from_typed
from anchorline.urls.scope import Scope

T = TypeVar("T")
AnyPath = str | PathLike[str]


class CrawlOptions(TypedDict, total=False):
    """The options of `anchorline crawl`. One that is left out keeps its stored value."""

    scope: Scope
    include: Sequence[str]
    exclude: Sequence[str]
    max_pages: int | None
    max_depth: int | None
    delay: float
    per_host: int
    user_agent: str
    allow_network: Sequence[str]
    resolve: Sequence[str]
    timeout: float
    max_bytes: int
    sites: Sequence[SiteRule | Mapping[str, Any]]
    partitions: int
    workers: int


class Progress(NamedTuple):
    status: Status
    stopping: bool
    """The crawl was interrupted, and is ranking and indexing what it has."""


class Anchorline:
    """One crawl. Each call opens it anew, so it sees what any other process has committed."""

    def __init__(self, data: AnyPath | None = None, *, config: AnyPath | None = None) -> None:
        self._config = None if config is None else Path(config)
        self._options: dict[str, object] = {} if data is None else {"data": fspath(data)}
        self._folder = Folder(Path(self._given({}).settings.data).expanduser().absolute())

    def crawl(
        self,
        seeds: str | Iterable[str] = (),
        *,
        seed_file: AnyPath | None = None,
        refresh: bool = False,
        yes: bool = False,
        progress: Callable[[Progress], None] | None = None,
        **options: Unpack[CrawlOptions],
    ) -> Status:
        """Fetch until drained, rank and index. With no seeds, resume.

        `refresh` rechecks every page. `yes` accepts new rules that remove stored pages. `progress` is called on this
        thread at the start, a few times a second, and at the end. Raises NothingFetched where no seed could be fetched.
        """
        from anchorline.runtime.embedded.writer import write_folder

        given = self._given(options)
        typed = [seeds] if isinstance(seeds, str) else seeds
        new_seeds = orders.gather_seeds(typed, None if seed_file is None else Path(seed_file), given)
        no_seeds = InputError(f"give a URL to start from: there is no crawl to resume in {self._folder.path}")
        if not new_seeds and self._folder.label() is None:
            raise no_seeds
        with write_folder(self._folder, given.settings.partitions, given.settings.workers) as writer:
            shards = writer.shards
            if not new_seeds and not any(stored_seeds(shards)):
                raise no_seeds
            policy = orders.new_policy(shards, given.policy, new_seeds, yes)

            def watch(stopping: bool) -> None:
                if progress:
                    progress(Progress(status(shards, time()), stopping))

            writer.crawl(orders.commands(policy, new_seeds, refresh, shards.partitions), watch)
            _check_seeds(shards, new_seeds or stored_seeds(shards), policy)
        return self.status()

    def search(self, query: str, limit: int = 10) -> Results:
        with self._read() as shards:
            return search(shards, query, limit)

    def explain(self, url: str) -> Explanation:
        with self._read() as shards:
            return explain(shards, from_typed(url), time())

    def status(self) -> Status:
        with self._read() as shards:
            return status(shards, time())

    def pages(self) -> Iterator[export.Page]:
        """Every URL that was fetched."""
        return self._stream(export.pages)

    def links(self) -> Iterator[export.Link]:
        return self._stream(export.links)

    def anchors(self) -> Iterator[export.Anchor]:
        return self._stream(export.anchors)

    def ranks(self) -> Iterator[export.Rank]:
        return self._stream(export.ranks)

    def _given(self, options: Mapping[str, object]) -> Given:
        return gather(self._config, {**self._options, **options})

    def _read(self) -> AbstractContextManager[Shards]:
        return read_folder(self._folder)

    def _stream(self, rows: Callable[[Shards], Iterator[T]]) -> Iterator[T]:
        with self._read() as shards:
            yield from rows(shards)


def _check_seeds(shards: Shards, seeds: Iterable[str], policy: Policy) -> None:
    first, count = "", 0
    for seed in seeds:
        failure = seed_failure(shards, seed, policy, time())
        if failure is None:
            return
        first, count = first or failure, count + 1
    raise NothingFetched(f"no seed could be fetched: {first}" + (f" (and {count - 1:,} more)" if count > 1 else ""))
