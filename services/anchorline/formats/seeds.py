"""A file of seeds: OPML, or a URL or a domain on each line, with blank lines and `#` comments."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from anchorline.errors import InputError
from anchorline.formats.opml import feeds_in, is_opml
from anchorline.formats.text import UNREADABLE, read_text
from anchorline.urls.normalise import BadUrl, from_typed

MAX_SEED_FILE_BYTES = 256 * 2**20
REPORTED_LINES = 20

_COMMENT = re.compile(r"(^|\s)#.*")
_PADDING = " \t\xa0\u200b\ufeff\x1a"
_QUOTED = re.compile(r"""["'“‘<](.*)["'”’>]""")  # noqa: RUF001

log = logging.getLogger("anchorline")


def read_seeds(path: Path) -> list[str]:
    """A bad line is logged with its number, and the rest load."""
    seeds: list[str] = []
    problems: list[str] = []
    text = read_text(path, MAX_SEED_FILE_BYTES)
    for number, entry in feeds_in(text) if is_opml(text) else _lines(text):
        if entry:
            try:
                seeds.append(_seed(entry))
            except BadUrl as error:
                problems.append(f"{path}, line {number}: {error}" if len(problems) < REPORTED_LINES else "")
    if not seeds:
        raise InputError(problems[0] if problems else f"{path} holds no seeds")
    for problem in problems[:REPORTED_LINES]:
        log.warning("%s", problem)
    if len(problems) > REPORTED_LINES:
        log.warning("%s: %d more lines were skipped", path, len(problems) - REPORTED_LINES)
    return seeds


def _lines(text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n"), 1):
        yield number, _COMMENT.sub("", line.strip(_PADDING)).strip(_PADDING)


def _seed(entry: str) -> str:
    if quoted := _QUOTED.fullmatch(entry):
        entry = quoted[1]
    if UNREADABLE in entry:
        raise BadUrl("it is not UTF-8; save the file as UTF-8")
    if len(entry.split()) > 1:
        raise BadUrl(f"cannot use {entry[:200]!r}: put one URL on a line, with %20 for a space")
    if "." not in entry and ":" not in entry:
        raise BadUrl(f"cannot use {entry[:200]!r}: it is not a URL or a domain")
    return from_typed(entry)
