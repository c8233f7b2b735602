"""Serves each folder of `sites/` on a port of its own. In a page, `{name}` stands for that site's origin."""

import mimetypes
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SITES = Path(__file__).parent / "sites"


class Site(ThreadingHTTPServer):
    def __init__(self, root: Path, origins: dict[str, str]) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.files = {"/" + path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
        self.origins = origins
        origins[root.name] = f"http://{root.name}.test:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    server: Site

    def do_GET(self) -> None:
        files = self.server.files
        if file := files.get(self.path) or files.get(self.path + "index.html"):
            self.send_response(200)
            self.send_header("Content-Type", str(mimetypes.guess_type(file.name)[0]))
            self.end_headers()
            self.wfile.write(file.read_text().format_map(self.server.origins).encode())
        elif self.path + "/index.html" in files:
            self.send_response(301)
            self.send_header("Location", self.path + "/")
            self.end_headers()
        else:
            self.send_error(404)

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def serve() -> Iterator[dict[str, str]]:
    """Each site's origin. The names end in `.test`, and need `--resolve '*.test=127.0.0.1'`."""
    origins: dict[str, str] = {}
    with ExitStack() as stack:
        for root in sorted(SITES.iterdir()):
            site = stack.enter_context(Site(root, origins))
            threading.Thread(target=site.serve_forever, args=(0.05,)).start()
            stack.callback(site.shutdown)
        yield origins
