"""Gathers the link logger's differences into a few records for each batch and partition."""

from collections import defaultdict
from collections.abc import Iterable

from anchorline.contracts.records import Anchors, Discoveries, LinkMap, Links
from anchorline.contracts.shapes import Seat
from anchorline.contracts.topics import ANCHORS, CHUNK_BYTES, DISCOVERIES, LINK_MAP, chunks
from anchorline.urls.fingerprints import FINGERPRINT_BYTES, partition_of

Entry = tuple[bytes, str, bytes, bytes]
"""One target of a page: fingerprint, URL, wording and annotations."""

_ENTRY_BYTES = 32


class Output:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._partitions = seat.outbox.partitions
        self._anchors: defaultdict[int, list[Links]] = defaultdict(list)
        self._found: defaultdict[int, dict[bytes, str]] = defaultdict(dict)  # by depth
        self._rows: dict[bytes, bytes] = {}

    def anchors(self, links: Links) -> None:
        owners = {partition_of(target, self._partitions) for target in links.targets} if self._partitions > 1 else {0}
        if len(owners) == 1 and _size(links) <= CHUNK_BYTES:
            self._anchors[owners.pop()].append(links)
            return
        by_partition: defaultdict[int, list[Entry]] = defaultdict(list)
        for entry in zip(links.targets, links.urls, links.wordings, links.annotations, strict=True):
            by_partition[partition_of(entry[0], self._partitions)].append(entry)
        for partition, entries in by_partition.items():
            for chunk in chunks(entries, lambda entry: len(entry[1]) + len(entry[3]) + _ENTRY_BYTES):
                self._anchors[partition].append(as_links(links, chunk))

    def discover(self, targets: Iterable[tuple[bytes, str]], depth: int) -> None:
        self._found[depth].update(targets)

    def link_map(self, source: bytes, targets: list[bytes]) -> None:
        self._rows[source] = b"".join(targets)

    def send(self) -> None:
        outbox = self._seat.outbox
        for partition, changes in self._anchors.items():
            for chunk in chunks(changes, _size):
                outbox.send(ANCHORS, partition, Anchors(chunk, []))
        for depth in sorted(self._found):
            self._send_discoveries(self._found[depth], depth)
        for sources in chunks(self._rows, lambda source: FINGERPRINT_BYTES + len(self._rows[source])):
            outbox.send(LINK_MAP, self._seat.partition, LinkMap(sources, [self._rows[source] for source in sources]))
        self._anchors.clear()
        self._found.clear()
        self._rows.clear()

    def _send_discoveries(self, found: dict[bytes, str], depth: int) -> None:
        by_partition: defaultdict[int, list[bytes]] = defaultdict(list)
        for target in found:
            by_partition[partition_of(target, self._partitions)].append(target)
        for partition, targets in by_partition.items():
            for chunk in chunks(targets, lambda target: len(found[target]) + _ENTRY_BYTES):
                record = Discoveries(chunk, [found[target] for target in chunk], [depth] * len(chunk))
                self._seat.outbox.send(DISCOVERIES, partition, record)


def as_links(whole: Links, entries: list[Entry]) -> Links:
    targets, urls, wordings, annotations = zip(*entries, strict=True)
    return Links(whole.source, list(targets), list(urls), list(wordings), list(annotations), whole.voice)


def _size(links: Links) -> int:
    strings = len(links.source) + sum(map(len, links.urls)) + sum(map(len, links.annotations))
    return strings + _ENTRY_BYTES * len(links.targets)
