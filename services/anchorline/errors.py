"""Errors that a user can act on. Any other exception is a bug."""


class AnchorlineError(Exception):
    """The job cannot be done. The message is one line that names the cause."""


class InputError(AnchorlineError, ValueError):
    """An option, seed, query or file is wrong. Nothing was changed."""
