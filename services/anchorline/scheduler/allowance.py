"""Page limits. A URL is charged when it is first leased, and refunded if no HTTP answer comes.

The crawl's limit spans partitions, so each claims what it is about to use from partition 0, which grants no more than
the limit in all. Claims and grants are running totals, so repeats do no harm. A site rule's limit lies within one
partition, and needs only a count.
"""

from msgspec import field

from anchorline.contracts.commands import Claim
from anchorline.contracts.shapes import Seat
from anchorline.contracts.store import Cell, Row, Store, Table
from anchorline.contracts.topics import CLAIMS
from anchorline.scheduler.seeds import Seeds
from anchorline.scheduler.urls import UrlRow

GRANTOR = 0


class Account(Row):
    limit: int | None = None
    revision: int = 0
    used: int = 0
    claimed: int = 0
    granted: int = 0
    # The grantor's books, by partition.
    claims: dict[int, Claim] = field(default_factory=dict)
    grants: dict[int, int] = field(default_factory=dict)


def account_cell(store: Store) -> Cell[Account]:
    return Cell(store, b"a", Account)


class Allowance:
    def __init__(self, seat: Seat, seeds: Seeds) -> None:
        self._seat = seat
        self._seeds = seeds
        self._cell = account_cell(seat.store)
        self._account = self._cell.value
        self._used_by_rule = Table(seat.store, b"b", int)

    @property
    def available(self) -> bool:
        return self._account.limit is None or self._account.used < self._account.granted

    @property
    def worth_trying(self) -> bool:
        """False once a claim for more is out, and has not been granted."""
        return self.available or self._account.claimed <= self._account.used

    def rule_allows(self, url: str) -> bool:
        rule = self._seeds.policy.rule_for(url)
        if rule is None or rule.max_pages is None:
            return True
        return (self._used_by_rule.get(rule.prefix.encode()) or 0) < rule.max_pages

    def set_charged(self, row: UrlRow, charged: bool) -> None:
        if row.charged != charged:
            row.charged = charged
            step = 1 if charged else -1
            self._account.used += step
            self._cell.save()
            if rule := self._seeds.policy.rule_for(row.url):
                key = rule.prefix.encode()
                self._used_by_rule.put(key, max(0, (self._used_by_rule.get(key) or 0) + step))

    def set_limit(self, limit: int | None) -> None:
        account = self._account
        if limit != account.limit:
            account.limit = limit
            account.revision += 1
            account.granted = account.claimed = account.used
            account.grants = {}
            self._claim()

    def want(self, pages: int) -> None:
        if self._account.used + pages > self._account.claimed:
            self._account.claimed = self._account.used + pages
            self._claim()

    def receive(self, claim: Claim) -> None:
        account = self._account
        if not claim.granted:
            earlier = account.claims.get(claim.partition)
            if earlier is None or (earlier.revision, earlier.total) < (claim.revision, claim.total):
                account.claims[claim.partition] = claim
                self._grant()
        elif claim.revision == account.revision:
            account.granted = max(account.granted, claim.total)
        self._cell.save()

    def _claim(self) -> None:
        account = self._account
        claim = Claim(self._seat.partition, False, account.revision, account.used, account.claimed)
        self._seat.outbox.send(CLAIMS, GRANTOR, claim)
        self._cell.save()

    def _grant(self) -> None:
        account = self._account
        claims = [claim for claim in account.claims.values() if claim.revision == account.revision]
        if account.limit is None or len(claims) < self._seat.outbox.partitions:
            return
        spare = account.limit - sum(account.grants.setdefault(claim.partition, claim.used) for claim in claims)
        for claim in claims:
            more = min(spare, claim.total - account.grants[claim.partition])
            if more > 0:
                spare -= more
                account.grants[claim.partition] += more
                grant = Claim(claim.partition, True, claim.revision, claim.used, account.grants[claim.partition])
                self._seat.outbox.send(CLAIMS, claim.partition, grant)
