"""The gateway: search and control over HTTP."""
