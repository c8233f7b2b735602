"""A small web of our own, and a tour of Anchorline on it."""
