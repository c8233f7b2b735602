"""The owners of one scheduler partition's tables."""

from anchorline.contracts.shapes import Seat
from anchorline.scheduler.allowance import Allowance
from anchorline.scheduler.frontier import Frontier
from anchorline.scheduler.history import History
from anchorline.scheduler.hosts import Hosts
from anchorline.scheduler.leases import Leases
from anchorline.scheduler.notices import Notices
from anchorline.scheduler.seeds import Seeds

HORIZON_SECONDS = 60.0
"""A crawl waits for URLs that are due within this time. The rest are deferred."""


class Parts:
    def __init__(self, seat: Seat) -> None:
        self.hosts = Hosts(seat.store)
        self.frontier = Frontier(seat.store, self.hosts)
        self.leases = Leases(seat.store, lost=seat.alone)
        self.seeds = Seeds(seat.store)
        self.allowance = Allowance(seat, self.seeds)
        self.history = History(seat.store)
        self.notices = Notices(seat)
