"""Reads a text file that a user hands us."""

from pathlib import Path

import webencodings

from anchorline.errors import InputError

UNREADABLE = "\ufffd"
"""Stands for bytes that are not UTF-8. They do no harm in a comment."""


def read_text(path: Path, max_bytes: int) -> str:
    """UTF-8, unless a byte-order mark says otherwise."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise InputError(f"{path} is larger than {max_bytes // 2**20} MiB")
    text: str = webencodings.decode(data, "utf-8")[0]
    if "\0" in text:
        raise InputError(f"{path} is not a text file; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")
