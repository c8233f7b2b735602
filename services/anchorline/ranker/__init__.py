"""The ranker: PageRank over the link map."""
