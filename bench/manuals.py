"""Six real manuals from Debian's packages, served by nginx, each on a loopback address of its own."""

import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

DOCS = Path("/usr/share/doc")
MANUALS = {
    "python3.11-doc": DOCS / "python3.11/html",
    "postgresql-doc-15": DOCS / "postgresql-doc-15/html",
    "python-django-doc": DOCS / "python-django-doc/html",
    "apache2-doc": DOCS / "apache2-doc/manual",
    "debian-handbook": DOCS / "debian-handbook/html",
    "sqlite3-doc": DOCS / "sqlite3",
}
START_SECONDS = 10

_CONFIG = """
daemon off;
master_process off;
pid nginx.pid;
error_log error.log crit;
events {{ worker_connections 1024; }}
http {{
    types {{ text/html html; text/plain txt; text/css css; image/png png; image/gif gif; image/svg+xml svg; }}
    default_type application/octet-stream;
    log_format plain '$msec $status http://$http_host$request_uri';
    access_log access.log plain;
    client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;
    sendfile on;
    tcp_nopush on;
    keepalive_requests 1000000;
    autoindex on;
    {servers}
}}
"""


class Request(NamedTuple):
    ended: float
    status: int
    url: str


@dataclass
class Served:
    seeds: list[str]
    log: Path

    def take_requests(self) -> list[Request]:
        """Each request since the last call."""
        lines = self.log.read_text().splitlines()
        self.log.write_text("")
        return [Request(float(at), int(status), url) for at, status, url in (line.split(" ", 2) for line in lines)]


def nginx() -> str | None:
    return shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")


def missing() -> list[str]:
    """The Debian packages that are yet to be installed."""
    absent = [package for package, root in MANUALS.items() if not any(root.glob("**/*.html"))]
    return absent if nginx() else ["nginx-light", *absent]


@contextmanager
def serve(roots: Mapping[str, Path] = MANUALS) -> Iterator[Served]:
    addresses = [f"127.0.1.{number}" for number in range(1, len(roots) + 1)]
    with socket.create_server((addresses[0], 0)) as probe:
        port = probe.getsockname()[1]
    servers = [
        f"server {{ listen {address}:{port}; root {root}; }}"
        for address, root in zip(addresses, roots.values(), strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(_CONFIG.format(servers="\n".join(servers)))
        with subprocess.Popen([str(nginx()), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as server:
            try:
                _await_port(addresses[-1], port)
                yield Served([f"http://{address}:{port}/" for address in addresses], Path(folder, "access.log"))
            finally:
                server.terminate()


def _await_port(address: str, port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while True:
        try:
            socket.create_connection((address, port)).close()
            return
        except ConnectionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)
