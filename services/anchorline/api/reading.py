"""Questions about a crawl."""

from collections.abc import Iterator
from time import time

from anchorline.api.place import Place
from anchorline.errors import InputError
from anchorline.queries import export
from anchorline.queries.explain import Explanation, explain
from anchorline.queries.search import Results, search
from anchorline.queries.status import Status, status
from anchorline.runtime.remote.cluster import Lag
from anchorline.urls.normalise import from_typed


class Reading(Place):
    def search(self, query: str, limit: int = 10, *, offset: int = 0, explain: bool = False) -> Results:
        """`explain` gives each hit its matching anchors and the parts of its score."""
        with self._read(patience=0) as shards:
            return search(shards, query, limit, offset, explain)

    def explain(self, url: str) -> Explanation:
        with self._read() as shards:
            return explain(shards, from_typed(url), time())

    def status(self) -> Status:
        with self._read() as shards:
            return status(shards, time())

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
