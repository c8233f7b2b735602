"""The `crawl` command."""

import gc
import signal
from typing import TYPE_CHECKING, Any

import click
from msgspec.structs import replace

from anchorline.cli.options import flags, on_a_crawl
from anchorline.cli.terminal import counted, note
from anchorline.config.declarations import declarations

if TYPE_CHECKING:
    from anchorline.api import Anchorline

POLICY_FLAGS = [name for name, declared in declarations().items() if declared.stored and declared.metavar]
YOUNG_OBJECTS = 50_000
"""A crawl makes many short-lived objects and almost no cycles, so the collector need seldom run."""


@click.command()
@click.argument("seeds", metavar="[SEED]...", nargs=-1)
@click.option("--seeds", "seed_file", metavar="FILE", help="A file with a URL or a domain on each line.")
@flags(*POLICY_FLAGS, "partitions", "workers")
@click.option("--refresh", is_flag=True, help="Recheck every page.")
@click.option("--yes", "-y", is_flag=True, help="Accept new rules that remove stored pages.")
@click.option("--quiet", "-q", is_flag=True, help="Show no progress.")
@on_a_crawl()
def crawl(
    anchorline: "Anchorline",
    seeds: tuple[str, ...],
    seed_file: str | None,
    options: dict[str, Any],
    refresh: bool,
    yes: bool,
    quiet: bool,
) -> None:
    """Fetch from the seeds until done, then rank and index.

    Run it again to resume. An option that is left out keeps its stored value; `none` lifts a limit, and '' empties a
    list.
    """
    from anchorline.cli import reports
    from anchorline.cli.progress import ProgressDisplay

    display = ProgressDisplay(quiet)

    def close(verb: str) -> None:
        if display.first and display.last:
            requests = counted(display.last.requests - display.first.requests, "page request")
            click.echo(f"{verb} after {display.seconds:.1f} s and {requests}.")
            click.echo("\n".join(reports.summary(replace(display.last, crawling=False))))

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    gc.set_threshold(YOUNG_OBJECTS)
    try:
        try:
            anchorline.crawl(seeds, seed_file=seed_file, refresh=refresh, yes=yes, progress=display.show, **options)
        finally:
            display.clear()
    except KeyboardInterrupt:
        if anchorline.cluster:
            note("Stopped watching. The services go on with the crawl.")
        else:
            close("Stopped")
        raise
    close("Done")
