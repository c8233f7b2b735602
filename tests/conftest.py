import os

import pytest
from hypothesis import HealthCheck, settings

from anchorline import Anchorline
from tests.support.sites import Site

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in [name for name in os.environ if name.startswith("ANCHORLINE_") and "_TEST_" not in name]:
        monkeypatch.delenv(name)


@pytest.fixture
def serve():
    """Starts a site, on a loopback address of its own unless one is given."""
    sites = []

    def start(routes, address=None, tls=None):
        sites.append(Site(address or f"127.0.2.{len(sites) + 1}", routes, tls))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


class Crawler(Anchorline):
    """The public API, with no delay by default, and short forms of its answers."""

    def __init__(self, data, partitions):
        super().__init__(data)
        self.data = data
        self.partitions = partitions

    def crawl(self, *seeds, **options):
        return super().crawl(seeds, **{"delay": 0, "workers": 1, "partitions": self.partitions, **options})

    def found(self, query):
        results = self.search(query, 100)
        return [hit.url for hit in results.hits] if results.every_word else []

    def outcome(self, url):
        return self.explain(url).outcome


@pytest.fixture
def crawler(tmp_path):
    return Crawler(tmp_path / "data", 1)


@pytest.fixture(params=[1, 4], ids=["1 partition", "4 partitions"])
def pipeline(request, tmp_path):
    return Crawler(tmp_path / "data", request.param)
