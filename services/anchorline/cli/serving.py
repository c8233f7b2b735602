"""The commands that run until they are stopped."""

import gc
import logging
import signal
from threading import Event
from typing import TYPE_CHECKING

import click

from anchorline.cli.crawl import YOUNG_OBJECTS
from anchorline.cli.options import on_a_crawl
from anchorline.cli.terminal import log_with_times
from anchorline.errors import InputError
from anchorline.pipeline import SERVICES

if TYPE_CHECKING:
    from anchorline.api import Anchorline

GATEWAY = "gateway"


@click.command()
@on_a_crawl("listen")
def serve(anchorline: "Anchorline") -> None:
    """Serve /api/search, by default on 127.0.0.1:8700."""
    from anchorline.gateway import server

    server.serve(anchorline, _until_signalled())


@click.command()
@click.argument("name", type=click.Choice([*SERVICES, GATEWAY]))
@on_a_crawl("listen", "advertise", "instance", "session_timeout", "workers")
def service(anchorline: "Anchorline", name: str) -> None:
    """Run one process of a service on Kafka. Start more to share its work."""
    if not anchorline.settings.kafka:
        raise InputError("name the brokers with --kafka HOST:PORT")
    if name == GATEWAY:
        from anchorline.gateway import server

        server.serve(anchorline, _until_signalled())
    else:
        from anchorline import operations

        gc.set_threshold(YOUNG_OBJECTS)
        operations.run_service(anchorline.settings, name, _until_signalled())


def _until_signalled() -> Event:
    log_with_times(logging.INFO)
    stopping = Event()

    def stop(number: int, frame: object) -> None:
        stopping.set()
        signal.signal(number, signal.SIG_DFL)  # A second signal ends the process at once, which is safe too.

    signal.signal(signal.SIGINT, stop)
    signal.signal(signal.SIGTERM, stop)
    return stopping
