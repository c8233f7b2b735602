"""Errors that a user can act on. Any other exception is a bug."""


class AnchorlineError(Exception):
    """The job cannot be done. The message is one line that names the cause."""


class InputError(AnchorlineError, ValueError):
    """An option, seed, query or file is wrong. Nothing was changed."""


class ConfirmationNeeded(InputError):
    """The change would remove stored pages. Nothing was changed."""

    def __init__(self, pages: int) -> None:
        self.pages = pages
        noun = "page" if pages == 1 else "pages"
        super().__init__(f"this change would remove {pages:,} stored {noun}; add --yes to go ahead")


class Unavailable(AnchorlineError):
    """A part of the cluster does not answer now. It may soon."""


class NothingFetched(AnchorlineError):
    """The crawl ran, but none of its seeds could be fetched."""
