"""A sketch of a main text, from which to tell how much of it another text shares. This is part of the data format.

It is a MinHash by one permutation: the hashes of the text's shingles fall into bins, and a byte of the least in each
bin is kept. Texts that agree in a whole band of bins are worth comparing.
"""

BINS = 128
BANDS, BINS_PER_BAND, BAND_BYTES = 10, 3, 8

_BINS_START = BANDS * BAND_BYTES
_BINS_END = _BINS_START + BINS

LIKE_ELSEWHERE = 0.55
LIKE_AT_HOME = 0.9
"""Shares of shingles. One site's pages share boilerplate, so they need more, and the same title and headings."""


def bands_of(sketch: bytes) -> list[bytes]:
    return [sketch[start : start + BAND_BYTES] for start in range(0, _BINS_START, BAND_BYTES)] if sketch else []


def similarity(one: bytes, other: bytes) -> float:
    differences = int.from_bytes(one[_BINS_START:_BINS_END]) ^ int.from_bytes(other[_BINS_START:_BINS_END])
    return differences.to_bytes(BINS).count(0) / BINS


def resemble(one: bytes, other: bytes, same_site: bool) -> bool:
    if same_site:
        return one[_BINS_END:] == other[_BINS_END:] and similarity(one, other) >= LIKE_AT_HOME
    return similarity(one, other) >= LIKE_ELSEWHERE


def voice_of(sketch: bytes, content: bytes) -> bytes:
    """Two bytes of each band. Copies of one page nearly always share one such part, and other pages seldom do."""
    return b"".join(band[:2] for band in bands_of(sketch)) or content[: 2 * BANDS]
