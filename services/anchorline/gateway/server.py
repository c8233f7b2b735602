"""Serves one crawl, in a data folder or on a cluster."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from anchorline.api import Anchorline
from anchorline.gateway.indexnow import indexnow_routes
from anchorline.gateway.routes import api_routes, cluster_routes
from anchorline.gateway.submissions import submission_routes
from anchorline.gateway.websub import websub_routes
from anchorline.runtime.remote.server import bind, serving

DEFAULT_LISTEN = "127.0.0.1:8700"

log = logging.getLogger("anchorline")


def listen(anchorline: Anchorline) -> socket.socket:
    return bind(anchorline.settings.listen or DEFAULT_LISTEN, anchorline.settings.token)


@contextmanager
def served(anchorline: Anchorline, listener: socket.socket) -> Iterator[None]:
    settings, cluster = anchorline.settings, anchorline.cluster
    ready = cluster.partition_count if cluster else anchorline.status
    ready()
    url = f"http://{(settings.listen or DEFAULT_LISTEN).rpartition(':')[0]}:{listener.getsockname()[1]}"
    routes = api_routes(anchorline) + (cluster_routes(cluster) if cluster else [])
    public = submission_routes(anchorline) + indexnow_routes(anchorline) + websub_routes(anchorline)
    with serving(listener, settings.token, routes, ready, public):
        log.info("serving %s/api/search?q=", url)
        yield
