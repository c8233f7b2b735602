"""Every setting, as flags, variables, files and the docs know it."""

from functools import cache
from typing import Annotated, Any, NamedTuple, get_args

from msgspec import Meta, Struct, structs

from anchorline.contracts.policy import Policy, option

MAX_PARTITIONS = 256


class Settings(Struct, frozen=True):
    """How this process runs. Unlike the policy, these are not stored."""

    data: Annotated[str, option("DIR", "The folder that holds the crawl.")] = "anchorline-data"
    partitions: Annotated[
        Annotated[int, Meta(ge=1, le=MAX_PARTITIONS)] | None, option("N", "How many partitions a new crawl has (1).")
    ] = None
    workers: Annotated[
        Annotated[int, Meta(ge=1, le=256)] | None, option("N", "Processes that parse pages (one a core, up to 4).")
    ] = None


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
