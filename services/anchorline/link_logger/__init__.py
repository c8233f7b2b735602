"""The link logger: turns each page's links into differences for the anchor map and the link map."""
