"""The scheduler's decisions, as pure functions."""
