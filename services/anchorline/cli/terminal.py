"""Writes to a terminal or a pipe. Text from pages stays text: it can move no cursor and start no line."""

import logging
import re
import sys
from collections.abc import Iterable
from datetime import datetime
from itertools import islice
from traceback import format_exception
from typing import BinaryIO

import click
from msgspec import json

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_C1_CONTROLS = re.compile(rb"\xc2([\x80-\x9f])")
_ROWS_PER_WRITE = 100


def plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def note(text: str) -> None:
    click.echo(plain(text), err=True)


def local_time(moment: datetime) -> str:
    return moment.astimezone().strftime("%Y-%m-%d %H:%M:%S")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def write_json(rows: Iterable[object], file: BinaryIO | None = None) -> None:
    """A line for each row."""
    file, encoder, remaining = file or sys.stdout.buffer, json.Encoder(), iter(rows)
    to_terminal = file.isatty()
    while batch := list(islice(remaining, _ROWS_PER_WRITE)):
        lines = encoder.encode_lines(batch)
        # JSON escapes the other control characters itself.
        file.write(_C1_CONTROLS.sub(lambda match: b"\\u%04x" % match[1][0], lines) if to_terminal else lines)
    file.flush()


class Notes(logging.Handler):
    timed = False

    def emit(self, record: logging.LogRecord) -> None:
        when = datetime.fromtimestamp(record.created).isoformat(" ", "milliseconds") + " " if self.timed else ""
        note(f"{when}{record.levelname.lower()}: {record.getMessage()}")
        for line in "".join(format_exception(record.exc_info[1])).splitlines() if record.exc_info else ():
            note(line)


def log_with_times(level: int) -> None:
    Notes.timed = True
    logging.getLogger("anchorline").setLevel(level)
