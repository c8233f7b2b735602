"""What the scheduler tells other services about its URLs, gathered into a few records for each batch."""

from collections import defaultdict

from anchorline.contracts.records import Deletion, Discoveries, Fate, Member, Members, Standings
from anchorline.contracts.shapes import Seat
from anchorline.contracts.topics import DISCOVERIES, FINGERPRINTS, STANDINGS, chunks
from anchorline.scheduler.frontier import UrlRow
from anchorline.urls.fingerprints import FINGERPRINT_BYTES, fingerprint, partition_of

MAX_REDIRECTS = 10
"""A longer chain of reported redirects is not scheduled further."""

_ENTRY_BYTES = 48


class Notices:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self.nodes: dict[bytes, bool] = {}
        """Whether each URL is now a node of the rank graph."""
        self.depths: dict[bytes, int] = {}
        self._deletions: list[Deletion] = []
        self._members: defaultdict[int, list[Member]] = defaultdict(list)

    def membership(self, row: UrlRow, present: bool = True) -> None:
        if row.content:
            member = Member(row.content, row.url, present, row.endorsed, row.rank, row.defers)
            self._members[partition_of(row.content, self._seat.outbox.partitions)].append(member)

    def delete(self, row: UrlRow, version: int, fate: Fate, location: str = "") -> None:
        """End a row's stored copy, here and everywhere."""
        self.membership(row, present=False)
        row.version, row.stands, row.location, row.content = version, fate is Fate.REDIRECTED, location, b""
        row.drop_validators()
        self._deletions.append(Deletion(row.url, version, fate, location, row.endorsed))

    def redirect(self, row: UrlRow) -> None:
        """Schedule the target of a redirect, with its source's standing."""
        if row.redirects < MAX_REDIRECTS:
            key, outbox = fingerprint(row.location), self._seat.outbox
            found = Discoveries([key], [row.location], [row.depth], row.endorsed, row.redirects + 1)
            outbox.send(DISCOVERIES, partition_of(key, outbox.partitions), found)

    def send(self) -> None:
        outbox, own = self._seat.outbox, self._seat.partition
        for nodes in chunks(self.nodes.items(), lambda _: FINGERPRINT_BYTES + 1):
            entered, left = [key for key, node in nodes if node], [key for key, node in nodes if not node]
            outbox.send(STANDINGS, own, Standings(entered, left, [], [], []))
        for deletions in chunks(self._deletions, lambda entry: len(entry.url) + len(entry.location) + _ENTRY_BYTES):
            outbox.send(STANDINGS, own, Standings([], [], deletions, [], []))
        for nearer in chunks(self.depths, lambda _: _ENTRY_BYTES):
            outbox.send(STANDINGS, own, Standings([], [], [], nearer, [self.depths[key] for key in nearer]))
        for partition, members in self._members.items():
            for chunk in chunks(members, lambda member: len(member.url) + _ENTRY_BYTES):
                outbox.send(FINGERPRINTS, partition, Members(chunk))
        self.nodes, self.depths, self._deletions = {}, {}, []
        self._members.clear()
