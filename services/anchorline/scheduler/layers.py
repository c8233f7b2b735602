"""Which layer each URL is in, and which URLs are kept at all. Layers go by daily score, and the whole by rank."""

from anchorline.contracts.records import Layer
from anchorline.contracts.shapes import Seat
from anchorline.scheduler.census import Census
from anchorline.scheduler.ladder import ABSENT, LOWEST, SAFE, Ladder, level_of
from anchorline.scheduler.notices import Notices
from anchorline.scheduler.seeds import Seeds
from anchorline.scheduler.urls import HELD_BACK, UrlRow
from anchorline.urls.sites import site_of

BELOW = {Layer.REALTIME: Layer.DAILY, Layer.DAILY: Layer.BASE}
HIGH_RANK = 4.0
"""A new URL with this many times the average rank starts in the daily layer."""

UNRANKED_WEIGHT = {True: 0.5, False: 0.15}
"""By whether its site is trusted."""

INCUMBENT_LEVELS = 2
"""A newcomer needs a fifth more rank than the stored page that it displaces."""


class Layers:
    def __init__(self, seat: Seat, census: Census, seeds: Seeds, notices: Notices) -> None:
        self._seeds = seeds
        self._notices = notices
        self.ladders = {Layer.REALTIME: Ladder(seat, census, b"R", b"3"), Layer.DAILY: Ladder(seat, census, b"Y", b"4")}
        self._kept = Ladder(seat, census, b"K", b"5")

    def weight(self, row: UrlRow) -> float:
        return row.rank or UNRANKED_WEIGHT[self._seeds.trusts(site_of(row.url))]

    def place(self, key: bytes, row: UrlRow, layer: Layer, daily_score: float) -> None:
        """Into `layer`, or the first below it that has room. The caller stores the row."""
        level = level_of(daily_score)
        while layer is not Layer.BASE and layer is not row.layer:
            if self.ladders[layer].admits(level, self._capacity(layer)):
                break
            layer = BELOW[layer]
        if layer is not row.layer:
            if row.layer is not Layer.BASE:
                self.ladders[row.layer].move(key, row.layer_level, ABSENT)
            row.layer, row.layer_level = layer, ABSENT
            self._notices.layers[key] = layer
        if layer is not Layer.BASE:
            self.ladders[layer].move(key, row.layer_level, level)
            row.layer_level = level

    def place_new(self, key: bytes, row: UrlRow, layer: Layer) -> None:
        """Nothing is known of its changes, so it is taken to have one an epoch."""
        self.place(key, row, layer, self.weight(row) ** 2 / self._seeds.policy.epoch)

    def surplus(self, layer: Layer, limit: int) -> list[bytes]:
        return self.ladders[layer].surplus(self._capacity(layer), limit)

    def has_room_for(self, row: UrlRow) -> bool:
        capacity = self._seeds.policy.capacity
        return capacity is None or self._kept.admits(self._keep_level(row), capacity)

    def keep(self, key: bytes, row: UrlRow) -> None:
        """Bring a URL's keep score up to date. The caller stores the row."""
        if self._seeds.policy.capacity is not None or row.keep_level:
            level = ABSENT if self._seeds.policy.capacity is None or row.state in HELD_BACK else self._keep_level(row)
            self._kept.move(key, row.keep_level, level)
            row.keep_level = level

    def unkept(self, limit: int) -> list[bytes]:
        capacity = self._seeds.policy.capacity
        return [] if capacity is None else self._kept.surplus(capacity, limit)

    def _keep_level(self, row: UrlRow) -> int:
        if row.seed or row.listed:
            return SAFE
        level = level_of(self.weight(row)) if row.rank or row.news else LOWEST
        return level + INCUMBENT_LEVELS * row.charged

    def _capacity(self, layer: Layer) -> int:
        policy = self._seeds.policy
        return policy.realtime_capacity if layer is Layer.REALTIME else policy.daily_capacity
