"""The content words of a sentence, in the forms in which they are counted."""

import re
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from archivekg.domain.script import HAN, fold
from archivekg.models.words import Segmenter, tokens
from archivekg.preprocessing.text.cleaning import without_addresses

# Numbers with their units, contractions, and the hiragana of Japanese grammar.
_NOT_CONTENT = re.compile(
    r"\d.*|第?[〇零一二两三四五六七八九十百千万亿几多余]+.?|.*'(?:t|ll|ve|re|d|m)|[\u3041-\u309f]+"
)
_NOT_PLURAL = re.compile(r".*(?:ss|us|is|as|ics|ies(?<=series)|ies(?<=species)|news|means)|.{1,3}")
_LONGEST_WORD = 30


class Word(NamedTuple):
    term: str
    written: str
    # Its place among the sentence's words and punctuation marks.
    position: int


def content_words(sentence: str, language: str | None, names: Segmenter | None) -> list[Word]:
    sentence = without_addresses(sentence)
    return [
        Word(term, token.removesuffix("'s").removesuffix("’s"), position)
        for position, token in enumerate(
            names.cut(sentence) if names else tokens(sentence, language)
        )
        if (term := _term(token, language in ("en", "zh")))
    ]


@cache
def _stop_words() -> frozenset[str]:
    return frozenset(files(__package__).joinpath("stop_words.txt").read_text("utf-8").split())


@lru_cache(maxsize=100_000)
def _term(token: str, known_language: bool) -> str | None:
    """One script and case, and singular. None for a word that says nothing of the subject."""
    term = fold(token).replace("’", "'").removesuffix("'s")
    # With no stop list for a language, its short words are the likeliest to be grammar.
    shortest = 2 if HAN.search(term) or token.isupper() else 3 if known_language else 5
    if not shortest <= len(term) <= _LONGEST_WORD or _NOT_CONTENT.fullmatch(term):
        return None
    # A capitalised word may be a name, such as Adams or United States.
    counted = _singular(term) if known_language and token.islower() else term
    return None if term in _stop_words() or counted in _stop_words() else counted


def _singular(word: str) -> str:
    if not word.endswith("s") or _NOT_PLURAL.fullmatch(word):
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes", "viruses")) else word[:-1]
