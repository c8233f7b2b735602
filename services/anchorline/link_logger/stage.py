"""The link logger's stage: it compares each page's links with the last ones, and sends on the difference."""

from collections.abc import Sequence
from math import inf

from xxhash import xxh3_64_intdigest

from anchorline.contracts.records import Deletion, LinkRecord, Links, Standings
from anchorline.contracts.shapes import Seat
from anchorline.link_logger.log import Logged, link_log
from anchorline.link_logger.output import Entry, Output, as_links
from anchorline.urls.fingerprints import fingerprint

DELETE_ENTRY = b""


class LinkLogger:
    def __init__(self, seat: Seat) -> None:
        self._log = link_log(seat.store)
        self._output = Output(seat)

    def process(self, records: Sequence[LinkRecord | Standings], now: float) -> None:
        for record in records:
            if isinstance(record, LinkRecord):
                self._snapshot(record)
            else:
                for deletion in record.deletions:
                    self._delete(deletion)
                for key, depth in zip(record.nearer, record.depths, strict=True):
                    self._lower_depth(key, depth)
        self._output.send()

    def tick(self, now: float) -> None:
        pass

    def next_due(self) -> float:
        return inf

    def busy(self, now: float) -> bool:
        return False

    def settle(self, now: float) -> bool:
        return False

    def _snapshot(self, record: LinkRecord) -> None:
        key = fingerprint(record.links.source)
        old = self._log.get(key) or Logged()
        if record.version > old.version:
            self._replace(key, old, record.links, record.version, min(old.depth, record.depth), "")

    def _delete(self, deletion: Deletion) -> None:
        key = fingerprint(deletion.url)
        old = self._log.get(key) or Logged()
        if deletion.version >= old.version:
            location = deletion.location if deletion.endorsed else ""
            self._replace(key, old, Links(deletion.url, [], [], [], []), deletion.version, old.depth, location)

    def _lower_depth(self, key: bytes, depth: int) -> None:
        row = self._log.get(key) or Logged()
        if depth < row.depth:
            row.depth = depth
            self._log.put(key, row)
            self._output.discover(zip(row.targets, row.urls, strict=True), depth + 1)

    def _replace(self, key: bytes, old: Logged, links: Links, version: int, depth: int, location: str) -> None:
        digests = list(map(xxh3_64_intdigest, links.annotations))
        new = Logged(
            links.source, version, depth, location, links.targets, links.urls, links.wordings, digests, links.voice
        )
        self._log.put(key, new)
        if not old.targets:
            if links.targets:
                self._output.anchors(links)
        elif entries := _difference(old, new, links.annotations):
            self._output.anchors(as_links(links, entries))
        seen = set(old.targets)
        found = zip(links.targets, links.urls, strict=True)
        if seen and depth == old.depth:
            self._output.discover((link for link in found if link[0] not in seen), depth + 1)
        else:
            self._output.discover(found, depth + 1)
        if location != old.location or seen != set(links.targets):
            self._output.link_map(key, [fingerprint(location)] if location else links.targets)


def _difference(old: Logged, new: Logged, annotations: list[bytes]) -> list[Entry]:
    before = dict(
        zip(zip(old.targets, old.wordings, strict=True), zip(old.urls, old.digests, strict=True), strict=True)
    )
    entries = [
        (target, url, wording, packed)
        for target, url, wording, digest, packed in zip(
            new.targets, new.urls, new.wordings, new.digests, annotations, strict=True
        )
        if before.pop((target, wording), None) != (url, digest) or new.voice != old.voice
    ]
    return entries + [(target, url, wording, DELETE_ENTRY) for (target, wording), (url, _) in before.items()]
