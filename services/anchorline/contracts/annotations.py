"""What a page says about a link: the patent's annotations."""

from enum import IntFlag, auto

import msgspec

CONTEXT_CHARS = 80
"""How far a link's context reaches on each side, unless another link is nearer."""


class Attribute(IntFlag):
    """Elements around or inside a link."""

    EM = auto()
    STRONG = auto()
    CITE = auto()
    VAR = auto()
    CODE = auto()


class Annotation(msgspec.Struct, frozen=True, array_like=True, gc=False):
    text: str
    raw_before: str
    raw_after: str
    attributes: int
    position: int
    """Where the link starts in the page's text, in characters."""

    @property
    def before(self) -> str:
        """Less a word that the limit may have cut."""
        return " ".join(self.raw_before.split()[len(self.raw_before) == CONTEXT_CHARS :])

    @property
    def after(self) -> str:
        return " ".join(self.raw_after.split()[: -1 if len(self.raw_after) == CONTEXT_CHARS else None])


# A page's annotations for one target are packed once, by the content filter, and travel and rest in that form.
pack_annotations = msgspec.msgpack.Encoder().encode
unpack_annotations = msgspec.msgpack.Decoder(list[Annotation]).decode
