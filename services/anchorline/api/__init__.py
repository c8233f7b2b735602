"""The Python API. The command line does nothing that this cannot."""

from anchorline.api.crawling import Crawling, Progress
from anchorline.api.operating import Operating
from anchorline.api.publishing import Publishing
from anchorline.api.reading import Reading

__all__ = ["Anchorline", "Progress"]


class Anchorline(Crawling, Reading, Operating, Publishing):
    """One crawl, in a data folder or on a cluster. Each call sees what any process has committed by then."""
