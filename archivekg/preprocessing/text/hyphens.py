"""Tells a hyphen that a typesetter put at a line's end from one that belongs to the word."""

import re
from collections.abc import Iterable
from functools import cached_property

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_HEAD = re.compile(r"(?:(?P<before>[A-Za-z]+) )?(?P<word>[^\W\d_]+(?:-[^\W\d_]+)*).$")
_COMPOUND = re.compile(
    r"(?:self|well|ill|half|vice|non|quasi|above|so(?=-called)|(?:twen|thir|for|fif|six|seven|eigh"
    r"|nine)ty)-(?!ish|fare|roy|sense|ness|u[sm]|egal)\w+"
    r"|\w{3,}-(?:general|known|based|owned|elect|scale|term|class|called|mentioned|named|(?:in|of|to"
    r"|and|the|at|de)-.+)"
)
_SYLLABLE = r"(?:ch|sh|hs|ts|tz|[fhjklmnpstwy])?[aeiou]{1,3}(?:ng|n|k|t|h)?"
# Chiang Kai-shek, Mao Tse-tung, Sun Yat-sen.
_ROMANISED_NAME = re.compile(rf"(?!(?:in|to|at|on|an?) ){_SYLLABLE} {_SYLLABLE}-{_SYLLABLE}")


class Hyphens:
    """Goes first by how the record spells the word elsewhere."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = texts

    @cached_property
    def _spellings(self) -> set[str]:
        return {word for text in self._texts for word in _WORD.findall(text.lower())}

    def only_splits(self, line: str, following: str) -> bool:
        """`line` ends in the hyphen."""
        ending, opening = _HEAD.search(line[-60:]), _WORD.match(following)
        if not ending or not opening:
            return False
        head, tail = ending["word"], opening[0]
        hyphenated = f"{head}-{tail}".lower()
        if hyphenated in self._spellings:
            return False
        if (head + tail).lower() in self._spellings:
            return True
        if not (tail[0].islower() or (head.isupper() and tail.isupper())):
            return False
        name = f"{ending['before']} {head}"
        if (
            ending["before"]
            and name.istitle()
            and _ROMANISED_NAME.fullmatch(f"{name}-{tail}".lower())
        ):
            return False
        return not (_COMPOUND.fullmatch(hyphenated) or re.search("-(?:in|of|to|de)$", head))
