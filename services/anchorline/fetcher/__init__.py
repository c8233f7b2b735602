"""The fetcher: turns leases into pages, politely and safely."""
