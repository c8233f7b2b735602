"""The files that users hand us."""
