"""The anchor indexer: the anchor map, the stored pages and the search index."""
