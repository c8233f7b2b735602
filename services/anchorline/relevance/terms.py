"""Text as numbered terms. A term is the start of a word, which joins most of its forms in any language."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from anchorline.relevance.letters import FOLDED, WIDE

TERM_BITS = 18
TERMS = 2**TERM_BITS
TERM_BYTES = 6
"""Twice as many in a script whose letters take two; and two characters in one that has no spaces."""

Ids = NDArray[np.uint32]
Weights = NDArray[Any]

_PUNCTUATION = "\xa0«»¿¡–—‘’“”„…·、。，"  # noqa: RUF001
_MASKS = np.array([2 ** (8 * size) - 1 for size in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(64 - TERM_BITS)

_COMMON_WORDS = """a about after all also an and any are as at be because been before being between both but by can
could did do does during each for from had has have he her him his how however i if in into is it its many may more
most much my new no not now of on one only or other our out over same see she should since so some such than that the
their them then there these they this those through to two under up use used very was we well were what when where
which while who will with would you your de la le les des du el en et un une y que der die das und den von zu mit ist
http https www com org html htm php"""


class Vector(NamedTuple):
    ids: Ids
    counts: Ids

    def packed(self) -> bytes:
        return bytes((self.ids << 8 | np.minimum(self.counts, 255)).astype("<u4").tobytes())

    @classmethod
    def unpack(cls, packed: bytes) -> "Vector":
        both = np.frombuffer(packed, "<u4")
        return cls(both >> 8, both & 255)


def vector_of(text: str) -> Vector:
    ids, counts = np.unique(_terms(_encoded(text))[0], return_counts=True)
    return Vector(ids, counts.astype(np.uint32))


def terms_of_each(texts: Sequence[str]) -> tuple[Ids, Ids]:
    """The terms of all the texts, and for each term the number of its text."""
    data = _encoded("\0".join(texts))
    ids, starts = _terms(data)
    return ids, np.flatnonzero(np.frombuffer(data, np.uint8) == 0).searchsorted(starts).astype(np.uint32)


def _encoded(text: str) -> bytes:
    if not text.isascii():
        text = text.lower()
        for mark in _PUNCTUATION:
            text = text.replace(mark, " ")
    return text.encode(errors="replace")


def _terms(text: bytes, common: bool = False) -> tuple[Ids, NDArray[np.intp]]:
    """With where each starts."""
    data = np.frombuffer(b" " + text.translate(FOLDED) + b" " * 16, np.uint8)
    spaces = data == 32
    edges = np.flatnonzero(spaces[1:] != spaces[:-1]) + 1
    starts, sizes = edges[::2], edges[1::2] - edges[::2]
    words = np.ndarray((len(data) - 7,), "<u8", data, strides=(1,))
    keys = words[starts] & _MASKS[np.minimum(sizes, TERM_BYTES)]
    if not text.isascii():
        firsts = data[starts]
        if len(doubled := np.flatnonzero(firsts > 127)):
            at, size = starts[doubled], sizes[doubled]
            ends = words[at + 8] & _MASKS[np.clip(size - 8, 0, 2 * TERM_BYTES - 8)]
            keys[doubled] = (words[at] & _MASKS[np.minimum(size, 8)]) + ends * _MIXER
        if len(wide := np.flatnonzero(data >= WIDE)):
            narrow = firsts < WIDE
            keys = np.concatenate([keys[narrow], words[wide] & _MASKS[6]])
            starts = np.concatenate([starts[narrow], wide])
    keys *= _MIXER
    keys ^= keys >> np.uint64(29)
    ids = (keys * _MIXER >> _SHIFT).astype(np.uint32)
    kept = slice(None) if common else ~_COMMON[ids]
    return ids[kept], starts[kept] - 1


_COMMON = np.zeros(TERMS, np.bool_)
_COMMON[_terms(_COMMON_WORDS.encode(), common=True)[0]] = True
