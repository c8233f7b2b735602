"""The embedded runtime: every service in one process, over one data folder."""
