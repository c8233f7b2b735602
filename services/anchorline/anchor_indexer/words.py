"""How text becomes the words of the index. Case and accents fold, and all but letters and digits parts words.

`prepare` makes up for what the tokenizer cannot do. It changes no position but by the gaps that it adds.
"""

import re
import unicodedata
from functools import cache

import tantivy

MAX_WORD_BYTES = 120
GAP = "\u200b"
"""Parts the characters of a script that has no spaces. Each is then a word, and a query asks for them side by side."""

SPACELESS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"

_UNACCENTED = str.maketrans("άέήίόύώϊϋΐΰΆΈΉΊΌΎΏςёЁ", "αεηιουωιυιυαεηιουωσее")
_FOREIGN = re.compile(f"[\u0386-\u03ce\u0401\u0451{SPACELESS}]+")
_SIGNS = re.compile(r"(?<=\w)\+\+|(?<=\b[CcFf])#")
_SIGNS_AS_LETTERS = str.maketrans("+#", "\u01c2\u01c1")
_LEAD_BYTES = bytes(range(0xCE, 0xE2)) + bytes(range(0xE3, 0xF5))
_ORDINARY_BYTES = bytes(set(range(256)) - set(_LEAD_BYTES))


def composed(text: str) -> str:
    """Ligatures, full-width letters and combining accents in their usual forms."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text).replace(GAP, " ").replace("\xad", "")


def prepare(text: str) -> str:
    """For text that is `composed`."""
    if "++" in text or "C#" in text or "c#" in text or "F#" in text or "f#" in text:
        text = _SIGNS.sub(lambda signs: signs[0].translate(_SIGNS_AS_LETTERS), text)
    # Most text that is not ASCII has only Latin letters and punctuation, which this tells faster than a pattern.
    if not text.isascii() and text.encode().translate(None, _ORDINARY_BYTES):
        text = _FOREIGN.sub(_parted, text)
    return text


def words_of(text: str) -> list[str]:
    return analyzer().analyze(prepare(composed(text)))


@cache
def analyzer() -> tantivy.TextAnalyzer:
    builder = tantivy.TextAnalyzerBuilder(tantivy.Tokenizer.simple())
    for step in (tantivy.Filter.remove_long(MAX_WORD_BYTES), tantivy.Filter.lowercase(), tantivy.Filter.ascii_fold()):
        builder = builder.filter(step)
    return builder.build()


def _parted(run: re.Match[str]) -> str:
    return run[0].translate(_UNACCENTED) if run[0][0] < "\u0e00" else GAP + GAP.join(run[0]) + GAP
