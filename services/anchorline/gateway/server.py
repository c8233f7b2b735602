"""Serves one crawl, in a data folder or on a cluster."""

import logging
from threading import Event

from anchorline.api import Anchorline
from anchorline.gateway.routes import api_routes, cluster_routes
from anchorline.runtime.remote.server import bind, serving

DEFAULT_LISTEN = "127.0.0.1:8700"

log = logging.getLogger("anchorline")


def serve(anchorline: Anchorline, stopping: Event) -> None:
    settings, cluster = anchorline.settings, anchorline.cluster
    listen = settings.listen or DEFAULT_LISTEN
    ready = cluster.partition_count if cluster else anchorline.status
    with bind(listen, settings.token) as listener:
        ready()
        url = f"http://{listen.rpartition(':')[0]}:{listener.getsockname()[1]}"
        with serving(
            listener, settings.token, api_routes(anchorline) + (cluster_routes(cluster) if cluster else []), ready
        ):
            log.info("serving %s/api/search?q=", url)
            stopping.wait()
