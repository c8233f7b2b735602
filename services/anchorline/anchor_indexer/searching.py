"""One commit of a partition's index, open for questions."""

from pathlib import Path

import tantivy

from anchorline.anchor_indexer.fields import EVERY, TAGS, WITH_POSITIONS, open_index
from anchorline.anchor_indexer.question import Spread
from anchorline.anchor_indexer.stems import STEMMERS, forms_of

KEPT_COMMITS = 256
CACHED_WORDS = 5000


class Commit:
    def __init__(self, folder: Path, identity: object) -> None:
        self.identity = identity
        self.searcher = open_index(folder).searcher()
        self.documents = self.searcher.doc_freq(TAGS, EVERY)
        self._spreads: dict[str, Spread] = {}
        languages = (tag.removeprefix("lang:") for tag, _ in self.searcher.terms_with_prefix(TAGS, "lang:"))
        self._languages = [language for language in languages if language in STEMMERS] or ["en"]

    def spread(self, word: str) -> Spread:
        """A form in the most common language holds for every page, since many name no language or the wrong one."""
        if (spread := self._spreads.get(word)) is None:
            forms = forms_of(self.searcher, word, self._languages)
            forms = {form: [] if self._languages[0] in languages else languages for form, languages in forms.items()}
            common = [word, *(form for form, languages in forms.items() if not languages)]
            documents = max(self.searcher.doc_freq(field, form) for field in WITH_POSITIONS for form in common)
            if len(self._spreads) > CACHED_WORDS:
                self._spreads.clear()
            spread = self._spreads[word] = Spread(documents, forms)
        return spread

    def keys(self, addresses: list[tantivy.DocAddress]) -> list[bytes]:
        highs, lows = self.numbers("key_high", addresses), self.numbers("key_low", addresses)
        return [(high << 64 | low).to_bytes(16) for high, low in zip(highs, lows, strict=True)]

    def numbers(self, field: str, addresses: list[tantivy.DocAddress]) -> list[int]:
        return [int(value or 0) for value in self.searcher.fast_field_values(field, addresses)]


_commits: dict[Path, Commit] = {}


def latest(folder: Path) -> Commit:
    """Each commit replaces Tantivy's list of segments, so one serves until that file is another."""
    meta = (folder / "meta.json").stat()
    identity, known = (meta.st_ino, meta.st_mtime_ns, meta.st_size), _commits.get(folder)
    if known is None or known.identity != identity:
        if len(_commits) > KEPT_COMMITS:
            _commits.clear()
        known = _commits[folder] = Commit(folder, identity)
    return known
