"""Anchorline crawls sites, ranks their pages and finds them by what other pages say about them."""
