"""What a page says about a link: the patent's annotations."""

from enum import IntFlag, auto

import msgspec


class Attribute(IntFlag):
    """Elements around or inside a link."""

    EM = auto()
    STRONG = auto()
    CITE = auto()
    VAR = auto()
    CODE = auto()


class Annotation(msgspec.Struct, frozen=True, array_like=True, gc=False):
    text: str
    before: str
    after: str
    attributes: int
    position: int
    """Where the link starts in the page's text, in characters."""


# A page's annotations for one target are packed once, by the content filter, and travel and rest in that form.
pack_annotations = msgspec.msgpack.Encoder().encode
unpack_annotations = msgspec.msgpack.Decoder(list[Annotation]).decode
