"""Mends two things that OCR gets wrong in older printing, and that cost names and dates."""

import re

# Old-style figures have a zero that looks like a small o, as in "167o".
_YEAR = re.compile(r"\b1[4-9][\do]{2}\b")
# Small capitals are read as a jumble of cases, as in "BaRNABAs".
_JUMBLED = re.compile(r"\b(?!Ma?c[A-Z])(?=\w*[a-z])[A-Z][A-Za-z]{3,}\b")
_PLURAL_INITIALS = re.compile(r"[A-Z]{3,5}s")


def mend_old_type(text: str) -> str:
    return _JUMBLED.sub(_even_case, _YEAR.sub(lambda year: year[0].replace("o", "0"), text))


def _even_case(match: re.Match[str]) -> str:
    word = match[0]
    capitals = sum(map(str.isupper, word))
    jumbled = capitals > max(2, len(word) / 2 - 0.5) and not _PLURAL_INITIALS.fullmatch(word)
    return word.capitalize() if jumbled else word
