"""The ranker: PageRank over the link map, and BlogRank over its sites."""
