"""The Python API. The command line does nothing that this cannot."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path
from time import time
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack
from uuid import uuid4

from anchorline import operations, orders
from anchorline.config.sources import Given, gather
from anchorline.contracts.policy import Policy, SiteRule
from anchorline.contracts.settings import Mechanism, Security, Settings
from anchorline.contracts.submissions import Receipt, Submission
from anchorline.errors import InputError, NothingFetched
from anchorline.queries import export
from anchorline.queries.explain import Explanation, explain
from anchorline.queries.search import Results, search
from anchorline.queries.seeds import seed_failure, stored_seeds
from anchorline.queries.status import Status, status
from anchorline.runtime.embedded.shards import read_folder
from anchorline.runtime.folder import Folder
from anchorline.runtime.remote.cluster import Cluster, ClusterWriter, Lag
from anchorline.runtime.shards import Shards, Writer
from anchorline.urls.normalise import from_typed
from anchorline.urls.scope import Scope

T = TypeVar("T")
AnyPath = str | PathLike[str]

READ_PATIENCE_SECONDS = 5.0
CRAWL_PATIENCE_SECONDS = 30.0
"""How long to wait for a shard that is restarting. A search does not wait, and says what it lacks."""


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


class Where(TypedDict, total=False):
    """The settings that say where a cluster is."""

    kafka: str
    kafka_prefix: str
    kafka_security: Security
    kafka_mechanism: Mechanism
    kafka_user: str
    kafka_password: str
    kafka_ca: str
    kafka_cert: str
    kafka_key: str
    registry: str
    gateway: str
    token: str


class Progress(NamedTuple):
    status: Status
    stopping: bool
    """The crawl was interrupted, and is ranking and indexing what it has."""


class Anchorline:
    """One crawl, in a data folder or on a cluster. Each call sees what any process has committed by then."""

    def __init__(
        self, data: AnyPath | None = None, *, config: AnyPath | None = None, **settings: Unpack[Where]
    ) -> None:
        self._config = None if config is None else Path(config)
        self._options: dict[str, object] = {**settings} if data is None else {"data": fspath(data), **settings}
        self.settings = self._given({}).settings
        self._folder = Folder(Path(self.settings.data).expanduser().absolute())

    @cached_property
    def cluster(self) -> Cluster | None:
        """None for a crawl in a data folder. Brokers beat a gateway, unless only the gateway is named outright."""
        settings = self.settings
        if settings.gateway and (not settings.kafka or ("gateway" in self._options and "kafka" not in self._options)):
            from anchorline.runtime.remote.through_gateway import GatewayCluster

            return GatewayCluster(settings.gateway, settings.token)
        return operations.connect(settings) if settings.kafka else None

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
        given = self._given(options)
        new_seeds = orders.gather_seeds(_listed(seeds), None if seed_file is None else Path(seed_file), given)
        no_seeds = InputError("give a URL to start from: there is no crawl to resume")
        if not new_seeds and self.cluster is None and self._folder.label() is None:
            raise no_seeds
        with self._write(given.settings) as writer:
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
        with self._read(patience=0) as shards:
            return search(shards, query, limit)

    def explain(self, url: str) -> Explanation:
        with self._read() as shards:
            return explain(shards, from_typed(url), time())

    def status(self) -> Status:
        with self._read() as shards:
            return status(shards, time())

    def submit(self, urls: str | Iterable[str]) -> list[Receipt | None]:
        """Submit URLs as a publisher would. Gives each one's receipt, or None where a cluster has not answered yet."""
        submissions = [Submission(url.encode(errors="replace").decode(), uuid4().hex) for url in _listed(urls)]
        if self.cluster is None:
            self.status()
        with self._write(self.settings) as writer:
            receipts = {receipt.id: receipt for receipt in writer.submit(submissions)}
        return [receipts.get(submission.id) for submission in submissions]

    def lag(self) -> list[Lag]:
        if self.cluster is None:
            raise InputError("only a cluster has lag; give --kafka or --gateway")
        return self.cluster.lag()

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

    def _read(self, patience: float = READ_PATIENCE_SECONDS) -> AbstractContextManager[Shards]:
        return nullcontext(self.cluster.waiting(patience)) if self.cluster else read_folder(self._folder)

    def _write(self, settings: Settings) -> AbstractContextManager[Writer]:
        if self.cluster is None:
            from anchorline.runtime.embedded.writer import write_folder

            return write_folder(self._folder, settings.partitions, settings.workers)
        if settings.partitions and settings.partitions != self.cluster.partitions:
            raise InputError(
                f"the cluster was made with --partitions {self.cluster.partitions}, and that cannot change"
            )
        return nullcontext(ClusterWriter(self.cluster.waiting(CRAWL_PATIENCE_SECONDS)))

    def _stream(self, rows: Callable[[Shards], Iterator[T]]) -> Iterator[T]:
        with self._read() as shards:
            yield from rows(shards)


def _listed(urls: str | Iterable[str]) -> Iterable[str]:
    return [urls] if isinstance(urls, str) else urls


def _check_seeds(shards: Shards, seeds: Iterable[str], policy: Policy) -> None:
    first, count = "", 0
    for seed in seeds:
        failure = seed_failure(shards, seed, policy, time())
        if failure is None:
            return
        first, count = first or failure, count + 1
    raise NothingFetched(f"no seed could be fetched: {first}" + (f" (and {count - 1:,} more)" if count > 1 else ""))
