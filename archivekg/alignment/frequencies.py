"""How common words and the parts of personal names are. Sharing a rare one says more."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Self

from archivekg.alignment.names import Name
from archivekg.domain.script import HAN_RANGES, simplified

# Shares are base-10 logarithms. Whatever was not counted has these.
UNSEEN_WORD = -6.0
UNSEEN_NAME_PART = -4.0
# A word, an initialism, or a pair of Han characters. Pairs overlap, so that branch looks ahead.
_WORD = re.compile(rf"([^\W_{HAN_RANGES}]{{3,}}|[A-Z](?:\.?[A-Z])+)|(?=([{HAN_RANGES}]{{2}}))")


def code(text: str) -> int:
    """A small, stable stand-in for a string."""
    return zlib.crc32(text.encode(errors="replace"))


def words(text: str) -> Iterator[tuple[int, str]]:
    """Latin words and pairs of Han characters, with their offsets."""
    for match in _WORD.finditer(simplified(text)):
        yield match.start(), match[2] or match[1].lower().replace(".", "")


def name_words(name: Name) -> list[str]:
    return [word for _, word in words(name.key)] if name.han else list(name.tokens)


def _name_parts(name: Name) -> list[str]:
    if name.han and len(name.key) <= 4 and name.key.startswith(name.surname):
        return [f"surname {name.surname}", *(f"given {c}" for c in "".join(name.given))]
    return [f"surname {name.surname}", *(f"given {word}" for word in name.given[:2])]


class Frequencies:
    def __init__(self, shares: Mapping[int, float]) -> None:
        self.shares = shares

    @classmethod
    def count(cls, texts: Iterable[str], people: Iterable[Name]) -> Self:
        """Shares are taken within each script. `people` has one name for each person."""
        counts: dict[str, Counter[str]] = {}
        for text in texts:
            for _, word in words(text):
                counts.setdefault(f"word {word.isascii()}", Counter())[word] += 1
        for name in people:
            for part in _name_parts(name):
                counts.setdefault(f"{part.split()[0]} {name.han}", Counter())[part] += 1
        shares: dict[int, float] = {}
        for kind, counter in counts.items():
            total = counter.total()
            floor = UNSEEN_WORD if kind.startswith("word") else UNSEEN_NAME_PART
            shares |= {
                code(item): share
                for item, n in counter.items()
                if n > 2 and (share := math.log10(n / total)) > floor
            }
        return cls(shares)

    def weight(self, word: int) -> float:
        """From 0 for the commonest words to 1 for one never counted."""
        return max((self.shares.get(word, UNSEEN_WORD) + 3) / (UNSEEN_WORD + 3), 0.0)

    def rarity(self, word: str) -> float:
        return self.weight(code(word))

    def attested(self, word: str) -> bool:
        """Whether the word is in use, and so unlikely to be a misspelling."""
        return code(word) in self.shares

    def name_shares(self, name: Name) -> list[float]:
        """The share of people who have this surname, and then each of these given names."""
        return [self.shares.get(code(part), UNSEEN_NAME_PART) for part in _name_parts(name)]

    def bearers(self, name: Name) -> float:
        """The share of people who bear the whole name."""
        return sum(self.name_shares(name))
