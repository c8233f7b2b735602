"""Studies of a crawl's text and links together."""
