"""Han characters: finding them, and comparing text across traditional and simplified script."""

import re
import unicodedata
from functools import cache
from typing import Any

HAN_RANGES = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
HAN = re.compile(f"[{HAN_RANGES}]")


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


@cache
def _simplified_character(character: str) -> str:
    converted: str = _converter().convert(character)
    return converted if len(converted) == 1 else character


def simplified(text: str) -> str:
    """The text in simplified script. Characters map one to one, so offsets still hold."""
    return HAN.sub(lambda match: _simplified_character(match[0]), text)


def fold(text: str) -> str:
    """The form in which names and queries are compared: one script, width, case and spacing."""
    return " ".join(simplified(unicodedata.normalize("NFKC", text)).casefold().split())
