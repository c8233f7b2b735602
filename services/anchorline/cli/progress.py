"""Shows a crawl as it runs: one live line on a terminal, and a log line now and then elsewhere."""

import shutil
import sys
from collections import deque
from time import monotonic

import click

from anchorline.api import Progress
from anchorline.cli.terminal import note, plain
from anchorline.contracts.outcomes import SNAPSHOTS
from anchorline.queries.status import Status

LOG_SECONDS = {False: 5.0, True: 60.0}
"""By whether the crawl is endless."""

RATE_SAMPLES = 40
IDLE_SAMPLES = 8
_CLEAR_LINE = "\r\x1b[K"


class ProgressDisplay:
    def __init__(self, quiet: bool, endless: bool) -> None:
        self._live = sys.stderr.isatty() and not quiet
        self._quiet = quiet
        self._endless = endless
        self._started = self._logged = monotonic()
        self._samples: deque[tuple[float, int]] = deque(maxlen=RATE_SAMPLES)
        self._stopping = False
        self.first: Status | None = None
        self.last: Status | None = None

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    def show(self, progress: Progress) -> None:
        now, status = monotonic(), progress.status
        self.first, self.last = self.first or status, status
        self._samples.append((now, status.requests))
        if progress.stopping and not self._stopping:
            self._stopping = True
            self.clear()
            note("Stopping: ranking and indexing what was fetched. Press Ctrl-C again to leave that to the next run.")
        if self._live:
            click.echo(_CLEAR_LINE + self._line(status)[: shutil.get_terminal_size().columns - 1], err=True, nl=False)
        elif not self._quiet and now - self._logged >= LOG_SECONDS[self._endless]:
            self._logged = now
            note(self._line(status))

    def clear(self) -> None:
        if self._live:
            click.echo(_CLEAR_LINE, err=True, nl=False)

    def _line(self, status: Status) -> str:
        (since, before), (now, requests) = self._samples[0], self._samples[-1]
        minutes, seconds = divmod(int(self.seconds), 60)
        others = sum(count for outcome, count in status.outcomes.items() if outcome not in SNAPSHOTS)
        if self._stopping or (status.known and not status.queued and not self._endless):
            doing = "ranking and indexing"
        elif status.paused or not status.queued:
            doing = "paused" if status.paused else f"{status.freshness.changes:,} changes seen, nothing due"
        elif status.paused_hosts and requests == self._samples[-min(len(self._samples), IDLE_SAMPLES)][1]:
            doing = plain(f"waiting for {status.paused_hosts[0].host}: {status.paused_hosts[0].reason}")
        else:
            doing = f"{(requests - before) / max(now - since, 1):,.1f} pages/s"
        counts = f"{status.fetched:,} fetched, {status.queued:,} queued, {others:,} redirected or failed"
        return f"{minutes}:{seconds:02}  {counts}, {doing}"
