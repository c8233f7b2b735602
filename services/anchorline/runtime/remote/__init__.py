"""Reaching a crawl that runs in other processes: typed calls over HTTP."""
