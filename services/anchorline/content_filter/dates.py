"""Dates as sitemaps and JSON Feed write them."""

from datetime import UTC, datetime


def iso_time(text: str) -> float:
    """0 where it cannot be read. With no zone it is UTC."""
    try:
        date = datetime.fromisoformat(text.strip())
    except ValueError:
        return 0.0
    return max(0.0, date.replace(tzinfo=date.tzinfo or UTC).timestamp())
