"""Sends receipts, and keeps the latest for those who cannot read the topic."""

from anchorline.contracts.shapes import Outbox
from anchorline.contracts.store import Cell, Store, Table
from anchorline.contracts.submissions import Receipt, Result, Submitted
from anchorline.contracts.topics import ANY_PARTITION, RECEIPTS
from anchorline.urls.fingerprints import fingerprint

KEPT_RECEIPTS = 50_000
SHOWN_RECEIPTS = 1000


class ReceiptLog:
    """It takes the table prefixes `0`, `1` and `2` of a stage's store."""

    def __init__(self, store: Store) -> None:
        self._by_url = Table(store, b"0", Receipt)
        self._ring = Table(store, b"1", bytes)
        self._count = Cell(store, b"2", int)

    def send(self, outbox: Outbox, submitted: Submitted, result: Result, reason: str, now: float) -> None:
        receipt = Receipt(submitted.id, submitted.key, submitted.url, result, reason, now)
        outbox.send(RECEIPTS, ANY_PARTITION, receipt)
        self._count.value += 1
        self._count.save()
        number = self._count.value
        slot, key = (number % KEPT_RECEIPTS).to_bytes(4), fingerprint(receipt.url) + (2**64 - number).to_bytes(8)
        if oldest := self._ring.get(slot):
            self._by_url.delete(oldest)
        self._ring.put(slot, key)
        self._by_url.put(key, receipt)

    def of(self, url: str) -> list[Receipt]:
        """Newest first."""
        return [receipt for _, receipt in self._by_url.take(SHOWN_RECEIPTS, fingerprint(url))]
