"""Questions about a crawl, asked of every partition and merged."""
