"""Reads HTML. Only this package knows the parser."""
