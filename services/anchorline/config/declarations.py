"""Every setting, as flags, variables, files and the docs know it."""

from functools import cache
from typing import Any, NamedTuple, get_args

from msgspec import structs

from anchorline.contracts.policy import Policy
from anchorline.contracts.settings import Settings


class Declaration(NamedTuple):
    name: str
    type: Any
    default: Any
    metavar: str
    """Empty for a setting that only a file can give."""
    description: str
    stored: bool

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def variable(self) -> str:
        return "ANCHORLINE_" + self.name.upper()

    @property
    def repeats(self) -> bool:
        return isinstance(self.default, tuple)


@cache
def declarations() -> dict[str, Declaration]:
    found = {}
    for struct in (Policy, Settings):
        for field in structs.fields(struct):
            meta = get_args(field.type)[-1]
            found[field.name] = Declaration(
                field.name, field.type, field.default, meta.title or "", meta.description, struct is Policy
            )
    return found
