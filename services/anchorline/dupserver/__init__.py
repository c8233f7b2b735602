"""The dupserver: sets of duplicate pages, and the canonical page of each."""
