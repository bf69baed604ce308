"""How two names resemble each other, and whether they rule each other out."""

from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz.distance import Indel, LCSseq, Levenshtein, Prefix

from archivekg.alignment.frequencies import UNSEEN_NAME_PART, Frequencies, name_words
from archivekg.alignment.lexicon import DESIGNATORS, INSTITUTIONS, NICKNAMES, PARTICLES, QUARTERS
from archivekg.alignment.names import Name, known_as

# The ways in which names resemble, strongest first, each as a reviewer is told it.
WAYS = {
    "same": "the same name",
    "known": "two names in use for one country, region or body",
    "core": "the same name apart from a designator",
    "person": "the same surname, and given names that agree",
    "pinyin": "one name is the other's pinyin",
    "shape": "names that OCR confuses",
    "acronym": "one name is the other's initials",
    "suffix": "one name ends the other",
    "prefix": "one name begins the other",
    "sound": "names that sound alike",
    "edit": "names that differ by a letter or two",
    "inside": "one name is a shortening of the other",
}
DETAILS = 26
# One person in 100,000, as a logarithm.
_COMMON_NAME = -5
_MINOR_WORDS = frozenset(("of", "the", "and", "for", "on", "in", "de", "to"))


@dataclass(frozen=True, slots=True)
class Resemblance:
    # The strongest way that holds, if any does, and its place in WAYS.
    way: str | None
    rank: int
    # A flag for each of WAYS, then DETAILS measures.
    features: tuple[float, ...]
    # Why one thing cannot bear both names, if it cannot.
    clash: str | None


class NameComparer:
    def __init__(self, frequencies: Frequencies) -> None:
        self._frequencies = frequencies
        self.compare = lru_cache(maxsize=1 << 17)(self._compare)

    def _compare(self, a: Name, b: Name, kind: str) -> Resemblance:
        short, long = sorted((a, b), key=lambda name: (len(name.key), name.key))
        agree = self._given_names_agree(short, long) if kind in ("Person", "") else None
        holds = _ways(short, long, kind, bool(agree))
        clash = _clash(short, long, kind, agree)
        if not clash and kind in ("Person", "") and self._too_slight(short, long):
            clash = "too many people have names this close"
        if not any(holds):
            return Resemblance(None, len(WAYS), (), clash)
        rank = holds.index(True)
        features = (*map(float, holds), *self._details(short, long))
        return Resemblance(list(WAYS)[rank], rank, features, clash)

    def _too_slight(self, short: Name, long: Name) -> bool:
        """李明 and 黎明, or John Adams and John Quincy Adams: likelier two people than one."""
        if short.han:
            return len(long.key) == 2 and short.key != long.key and short.sound == long.sound
        middle_name_dropped = (
            len(short.given) == 1
            and short.surname == long.surname
            and any(len(word) > 1 for word in long.given[1:])
            and short.given[0] == long.given[0]
        )
        return middle_name_dropped and self._frequencies.bearers(short) > _COMMON_NAME

    def _given_names_agree(self, a: Name, b: Name) -> bool | None:
        """None unless both have given names and they share a surname."""
        if not (a.given and b.given and a.surname == b.surname):
            return None
        if a.key == b.key:
            return True
        if a.han:
            # A name misheard or cut short neither agrees nor clashes.
            unsure = a.sound == b.sound or b.key.startswith(a.key)
            return None if unsure else a.given[0] == b.given[0]
        few, many = sorted(([w for w in n.given if w not in PARTICLES] for n in (a, b)), key=len)
        # Someone may go by their middle name.
        return all(map(self._same_given_name, few, many)) or (
            len(few[0]) > 1 and few == many[-len(few) :]
        )

    def _same_given_name(self, a: str, b: str) -> bool:
        if len(a) == 1 or len(b) == 1:
            return a[0] == b[0]
        if NICKNAMES.get(a, a) == NICKNAMES.get(b, b):
            return True
        # Francis and Frances are two names; William and Willlam are one, misread.
        misspelt = not (self._frequencies.attested(a) and self._frequencies.attested(b))
        return misspelt and len(a) > 3 and Levenshtein.distance(a, b) <= max(len(a), len(b)) // 4

    def _like_a_person(self, name: Name) -> tuple[float, float, float]:
        """Where a mention has no type, this is all that tells John Smith from Hong Kong."""
        surname, *given = ((s - UNSEEN_NAME_PART) / 2 for s in self._frequencies.name_shares(name))
        return surname, given[0] if given else 0.0, float(bool(given))

    def _details(self, short: Name, long: Name) -> tuple[float, ...]:
        known = self._frequencies
        own, other = set(name_words(short)), set(name_words(long))
        shared = [known.rarity(word) for word in own & other]
        extra = [known.rarity(word) for word in other - own]
        missing = own - other
        middles = long.given[len(short.given) :] if short.given else ()
        return (
            float(short.han),
            float(short.han != long.han),
            min(len(short.tokens), 6) / 3,
            min(len(long.tokens) - len(short.tokens), 8) / 4,
            min(len(short.spelling), 24) / 12,
            Indel.normalized_similarity(short.spelling, long.spelling),
            float(short.acronym),
            float(bool(known_as(short))),
            max(known.bearers(short) + 7, 0) / 2 if short.given else 0.0,
            *self._like_a_person(short),
            *self._like_a_person(long),
            float(short.tokens[0] == long.tokens[0]),
            float(short.tokens[-1] == long.tokens[-1]),
            float(short.key == long.surname),
            max(shared, default=0.0),
            min(sum(shared), 3) / 2,
            max(extra, default=0.0),
            min(extra, default=0.0),
            float(bool(missing) and all(map(known.attested, own ^ other))),
            float(bool(short.given) and len(short.given[0]) == 1 and not short.han),
            float(any(len(word) > 1 for word in middles)),
            float(short.designator != long.designator),
        )


def _ways(short: Name, long: Name, kind: str, given_names_agree: bool) -> list[bool]:
    if short.key == long.key:
        return [way == "same" for way in WAYS]
    known = kind != "Person" and bool(known_as(short)) and known_as(short) == known_as(long)
    if short.han != long.han:
        han, latin = (short, long) if short.han else (long, short)
        orders = (latin.spelling, latin.surname + "".join(latin.tokens[:-1]))
        found = {"known": known, "pinyin": len(han.core) > 1 and han.spelling in orders}
        return [found.get(way, False) for way in WAYS]
    n = len(short.tokens)
    # An initial or a stray letter is no name. A single Han character can be.
    whole = short.han or len(short.key) > 2
    edits = (len(short.key) >= (3 if short.han else 4)) + (len(short.key) >= 8)
    found = {
        "known": known,
        "core": short.core == long.core,
        "person": given_names_agree,
        "shape": whole and short.shape == long.shape,
        "acronym": short.acronym and short.key in initials(long),
        "suffix": whole and long.tokens[-n:] == short.tokens,
        "prefix": whole and long.tokens[:n] == short.tokens,
        "sound": len(short.sound) > 2 and len(short.key) > 1 and short.sound == long.sound,
        "edit": Levenshtein.distance(short.key, long.key, score_cutoff=2) <= edits,
        "inside": n < len(long.tokens)
        and len(short.key) > (1 if short.han else 2)
        and LCSseq.similarity(short.tokens, long.tokens) == n,
    }
    return [found.get(way, False) for way in WAYS]


def initials(name: Name) -> tuple[str, ...]:
    """The acronyms that a Latin name may go by: without its minor words, and with them."""
    if name.han or len(name.tokens) < 2:
        return ()
    major = "".join(word[0] for word in name.tokens if word not in _MINOR_WORDS)
    return major, "".join(word[0] for word in name.tokens)


def _clash(a: Name, b: Name, kind: str, given_names_agree: bool | None) -> str | None:
    if a.numbers and b.numbers and not _within(a.numbers, b.numbers):
        return "the numbers in the names differ"
    if a.designator and b.designator and a.designator != b.designator and a.core == b.core:
        return "the designators differ"
    if kind != "Person" and known_as(a) and known_as(b):
        return "both are well-known names" if known_as(a) != known_as(b) else None
    if kind != "Person" and _narrowed(a, b):
        return "one name has a distinguishing word"
    return "the given names differ" if given_names_agree is False else None


def _narrowed(short: Name, long: Name) -> bool:
    if long.tokens[1:] == short.tokens:
        return long.tokens[0] in QUARTERS
    start = Prefix.similarity(short.tokens, long.tokens)
    end = start + len(long.tokens) - len(short.tokens)
    if not 0 < start < len(short.tokens) or long.tokens[end:] != short.tokens[start:]:
        return False
    if short.han:
        inserted, rest = "".join(long.tokens[start:end]), "".join(short.tokens[start:])
        return rest in INSTITUTIONS and inserted not in DESIGNATORS
    inserted_words = set(long.tokens[start:end]) - _MINOR_WORDS
    return bool(inserted_words) and not INSTITUTIONS.isdisjoint(short.tokens)


def _within(a: tuple[str, ...], b: tuple[str, ...]) -> bool:
    return LCSseq.similarity(a, b) == min(len(a), len(b))
