"""What a document says, whatever its format."""

from dataclasses import dataclass, field

from anchorline.contracts.annotations import Annotation
from anchorline.contracts.outline import Span

MAX_LINKS = 100_000
MAX_ANCHOR_CHARS = 300

Hyperlink = tuple[str, str | None, Annotation]
"""The `href`, the `rel`, and what the page says."""


@dataclass(slots=True)
class Reading:
    title: str = ""
    main: str = ""
    outline: list[Span] = field(default_factory=list)
    rest: str = ""
    language: str = ""
    """As it is declared."""
    base: str = ""
    links: list[Hyperlink] = field(default_factory=list)
    excess_links: int = 0
    metas: list[tuple[str, str]] = field(default_factory=list)
    """Each `<meta>` name or property in lower case, with its content."""
    canonicals: list[str] = field(default_factory=list)
    refresh: tuple[float, str] | None = None
    feeds: list[str] = field(default_factory=list)
    scripts: bool = False
