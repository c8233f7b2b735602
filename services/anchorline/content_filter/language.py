"""A page's language: what it declares, or else what its text looks like."""

import re

from anchorline.content_filter.html.parsing import guess_language

SAMPLE_CHARS = 400
ENGLISH_WORDS = 3
"""This many of English's own short words settle it, at a twentieth of the detector's cost."""

_ENGLISH = frozenset(
    {"the", "The", "and", "that", "this", "This", "with", "which", "from", "are", "be", "by", "not", "it", "If", "when"}
    | {"you", "have", "has", "been", "they", "their", "should", "would", "used", "only", "other", "there", "than"}
)
_DECLARED = re.compile(r"\s*([a-z]{2,3})(?:[-_]|\s*$)")
_PAIRS = (
    "afr:af aka:ak amh:am ara:ar aze:az bel:be ben:bn bul:bg cat:ca ces:cs cmn:zh cym:cy dan:da deu:de ell:el eng:en "
    "epo:eo est:et fin:fi fra:fr guj:gu heb:he hin:hi hrv:hr hun:hu hye:hy ind:id ita:it jav:jv jpn:ja kan:kn kat:ka "
    "khm:km kor:ko lat:la lav:lv lit:lt mal:ml mar:mr mkd:mk mya:my nep:ne nld:nl nob:nb ori:or pan:pa pes:fa pol:pl "
    "por:pt ron:ro rus:ru sin:si slk:sk slv:sl sna:sn spa:es srp:sr swe:sv tam:ta tel:te tgl:tl tha:th tuk:tk tur:tr "
    "ukr:uk urd:ur uzb:uz vie:vi yid:yi zul:zu"
)
_TWO_LETTERS = {pair[:3]: pair[4:] for pair in _PAIRS.split()}


def language_of(declared: str, text: str) -> str:
    """An ISO 639-1 code where the language has one; empty where nothing tells."""
    if tag := _DECLARED.match(declared.lower()):
        code = tag[1]
    else:
        start = max(0, (len(text) - SAMPLE_CHARS) // 2)  # The edges of a page are mostly navigation.
        sample = text[start : start + SAMPLE_CHARS]
        code = "en" if len(_ENGLISH.intersection(sample.split())) >= ENGLISH_WORDS else guess_language(sample)
    return _TWO_LETTERS.get(code, code)
