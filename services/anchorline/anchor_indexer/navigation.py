"""Anchor texts that say where a link leads on the page, and nothing of what is there."""

from functools import lru_cache

from anchorline.anchor_indexer.words import words_of

_TEXTS = (
    "next|prev|previous|up|back|top|home|home page|homepage|main page|next page|previous page|first|last|older|newer"
    "|older posts|newer posts|back to top|go back|here|click|click here|this|this link|this page|link|permalink|more"
    "|read more|learn more|see more|more info|continue|continue reading|skip to content|skip to main content|menu"
    "|weiter|zurück|startseite|hier|mehr|weiterlesen|suivant|précédent|accueil|ici|cliquez ici|lire la suite"
    "|siguiente|anterior|inicio|aquí|leer más|próximo|avanti|indietro|volgende|vorige|далее|назад|главная"
    "|下一页|上一页|首页|次へ|前へ|ホーム"
)


@lru_cache(1)
def _navigation() -> set[tuple[str, ...]]:
    return {(), *(tuple(words_of(text)) for text in _TEXTS.split("|"))}


@lru_cache(20_000)
def is_navigation(text: str) -> bool:
    return len(text) < 24 and tuple(words_of(text)) in _navigation()
