"""Flags, made from the settings' declarations."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from anchorline.config.declarations import Declaration, declarations

Command = Callable[..., None]


def flags(*names: str) -> Callable[[Command], Command]:
    """Add these settings' flags. The command gets the ones that were given, as `options`."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def collect(**arguments: Any) -> None:
            given = {name: value for name in names if (value := arguments.pop(name)) not in (None, ())}
            command(options=given, **arguments)

        decorated: Command = collect
        for name in reversed(names):
            decorated = _flag(declarations()[name])(decorated)
        return decorated

    return decorate


def on_a_crawl(command: Command) -> Command:
    """Add the flags that say which crawl is meant. The command gets it as `anchorline`."""

    @_flag(declarations()["data"])
    @click.option("--config", metavar="FILE", help="A TOML file of settings.")
    @wraps(command)
    def open_crawl(data: str | None, config: str | None, **arguments: Any) -> None:
        from anchorline.api import Anchorline

        command(anchorline=Anchorline(data, config=config), **arguments)

    return open_crawl


def _flag(declaration: Declaration) -> Callable[[Command], Command]:
    if declaration.repeats:
        remark = " May be repeated."
    else:
        default = f"{declaration.default:g}" if isinstance(declaration.default, float) else declaration.default
        remark = "" if default is None else f"  [default: {default}]"
    return click.option(
        declaration.flag,
        metavar=declaration.metavar,
        multiple=declaration.repeats,
        help=declaration.description + remark,
    )
