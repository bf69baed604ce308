"""Reads a name into the forms under which it is compared."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from anyascii import anyascii

from archivekg.alignment import lexicon
from archivekg.domain.script import HAN, HAN_RANGES, fold

Gender = Literal["", "male", "female"]
# Nothing real has a longer name. Past it, a span is compared by its start.
MAX_LENGTH = 200

_BROKEN_WORD = re.compile(r"(?<=\w)(?:¬\s*|-\s+)(?=[a-z])")
_POSSESSIVE = re.compile(r"\s?['’]s$")
_APOSTROPHE = re.compile(r"\s?['’]")
_TOKEN = re.compile(rf"[{HAN_RANGES}]+|[^\W_{HAN_RANGES}]+|[+#]+")
_INITIALS = re.compile(r"(?:[A-Z]\W*){2,6}")
_ORDINAL_ENDING = re.compile(r"(?<=\d)(?:st|nd|rd|th|d)$")
_HAN_NUMERAL = "[〇一二三四五六七八九十]+"
_HAN_NUMBER = re.compile(rf"[0-9]+|(?<=第){_HAN_NUMERAL}|{_HAN_NUMERAL}(?=[届次大中世军师团局])")
# What OCR takes for what.
_LOOKALIKES = (("rn", "m"), ("cl", "d"), ("vv", "w"), ("li", "h"))
_SHAPES = str.maketrans("1i0c5fbu", "lloesshn")
# What speech recognition takes for what, in pinyin and in English.
_SOUNDALIKES = (("zh", "z"), ("ch", "c"), ("sh", "s"), ("ng", "n"), ("ph", "f"), ("ck", "k"))
_VOWELS = re.compile(r"(?<=.)[aeiouyhw]|(.)(?=\1)")


@dataclass(frozen=True, slots=True, eq=False)
class Name:
    # Without titles, spacing or punctuation: names with one key are the same name.
    key: str
    # Words, or Han characters.
    tokens: tuple[str, ...]
    # The key without its designator, and the kind of that designator.
    core: str
    designator: str
    # The name read as a person's. `given` is empty where a surname stands alone.
    given: tuple[str, ...]
    surname: str
    generation: str
    gender: Gender
    titled: bool
    numbers: tuple[str, ...]
    han: bool
    acronym: bool
    # In Latin letters, so pinyin for a Han name; then as it looks, and as it sounds.
    spelling: str
    shape: str
    sound: str


def gender_of_given_name(name: Name) -> Gender:
    first = lexicon.NICKNAMES.get(name.given[0], name.given[0]) if name.given else ""
    if first in lexicon.FEMALE_NAMES:
        return "female"
    return "male" if first in lexicon.MALE_NAMES else ""


def gender_of_title(title: str) -> Gender:
    if title in lexicon.FEMALE_TITLES:
        return "female"
    return "male" if title in lexicon.MALE_TITLES else ""


@lru_cache(maxsize=1 << 16)
def read_name(text: str, kind: str) -> Name:
    """`kind` is the mention's type, or empty where it has none."""
    text = _BROKEN_WORD.sub("", text[:MAX_LENGTH])
    folded = _APOSTROPHE.sub("", _POSSESSIVE.sub("", fold(text))).replace("&", " and ")
    if HAN.search(folded):
        return _han_name(_TOKEN.findall(folded), kind)
    words = _TOKEN.findall(anyascii(folded).lower()) or [fold(text)]
    return _latin_name(words, kind, acronym=bool(_INITIALS.fullmatch(text.removeprefix("the "))))


def _titles_for(kind: str) -> frozenset[str]:
    return {"Person": lexicon.TITLES, "": lexicon.COURTESY_TITLES}.get(kind, frozenset())


def _latin_name(words: list[str], kind: str, acronym: bool) -> Name:
    titles, generation = [], ""
    droppable = _titles_for(kind)
    while len(words) > 1 and (words[0] == "the" or words[0] in droppable):
        titles.append(words.pop(0))
    while len(words) > 1 and droppable and words[-1] in lexicon.POSTNOMINALS:
        words.pop()
    if len(words) > 1 and droppable and words[-1] in lexicon.GENERATIONS:
        generation = lexicon.GENERATIONS[words.pop()]
    if len(words) > 1:
        words = [lexicon.ABBREVIATIONS.get(word, word) for word in words]
        if "st" in words:
            words = [w if w != "st" else "street" if i else "saint" for i, w in enumerate(words)]
    core, designator = list(words), ""
    while len(core) > 1 and kind != "Person" and core[-1] in lexicon.DESIGNATORS:
        designator = lexicon.DESIGNATORS[core.pop()]
    if len(core) > 2 and core[1] == "of" and core[0] in lexicon.DESIGNATORS:
        designator, core = lexicon.DESIGNATORS[core[0]], core[2:]
    key = "".join(words)
    return Name(
        key=key,
        tokens=tuple(words),
        core="".join(core),
        designator=designator,
        given=tuple(word for word in words[:-1] if word not in lexicon.TITLES),
        surname=words[-1],
        generation=generation,
        gender=max((gender_of_title(title) for title in titles), default=""),
        titled=bool(set(titles) - {"the"}),
        numbers=_latin_numbers(words),
        han=False,
        acronym=acronym,
        spelling="".join(core),
        shape=_replaced(key, _LOOKALIKES).translate(_SHAPES),
        sound=_VOWELS.sub("", _replaced(key, _SOUNDALIKES).replace("c", "k").replace("z", "s")),
    )


def _latin_numbers(words: list[str]) -> tuple[str, ...]:
    numbers = [lexicon.ORDINALS.get(word) or _ORDINAL_ENDING.sub("", word) for word in words]
    # Alone at the end, these letters are numerals. Elsewhere they are initials.
    if len(words) > 1 and words[-1] in ("i", "v", "x"):
        numbers[-1] = {"i": "1", "v": "5", "x": "10"}[words[-1]]
    return tuple(number for number in numbers if number.isdigit())


def _han_name(parts: list[str], kind: str) -> Name:
    title = _han_title("".join(parts), kind)
    if title and len(parts[-1]) > len(title):
        parts[-1] = parts[-1].removesuffix(title)
    key = "".join(parts)
    core, designator = key, ""
    if kind != "Person":
        ending = next((e for e in _han_designators() if key.endswith(e) and key[1 : -len(e)]), "")
        core, designator = key.removesuffix(ending), lexicon.DESIGNATORS.get(ending, "")
    cut = 2 if key[:2] in lexicon.COMPOUND_SURNAMES else 1
    if len(parts) > 1 or len(key) > cut + 2:
        # A foreign name: its surname comes last.
        given, surname = tuple(parts[:-1]), parts[-1]
    else:
        given, surname = (key[cut:],) if key[cut:] else (), key[:cut]
    first = lexicon.SURNAME_READINGS.get(core[0]) if kind in ("Person", "") else None
    spelling = (first or anyascii(core[0])).lower() + anyascii(core[1:]).lower()
    return Name(
        key=key,
        tokens=tuple(token for part in parts for token in (part if HAN.match(part) else [part])),
        core=core,
        designator=designator,
        given=given,
        surname=surname,
        generation="",
        gender=gender_of_title(title),
        titled=bool(title),
        numbers=tuple(_han_number(found) for found in _HAN_NUMBER.findall(key)),
        han=True,
        acronym=False,
        spelling=spelling,
        shape=key,
        sound=_replaced(spelling, _SOUNDALIKES),
    )


def _han_title(key: str, kind: str) -> str:
    """The title that ends a Han name. 习主席 has one even when untyped, but 美国总统 has none."""
    for length in (3, 2, 1):
        title, rest = key[-length:], key[:-length]
        titles = lexicon.TITLES if not kind and len(rest) == 1 else _titles_for(kind)
        if rest and title in titles:
            return title
    return ""


@cache
def _han_designators() -> list[str]:
    return sorted(filter(HAN.match, lexicon.DESIGNATORS), key=len, reverse=True)


def _han_number(numeral: str) -> str:
    if numeral.isdigit():
        return numeral
    tens, ten, units = numeral.rpartition("十")
    value = sum(lexicon.HAN_DIGITS.get(d, 0) * 10**i for i, d in enumerate(reversed(units)))
    return str(value + (10 * lexicon.HAN_DIGITS.get(tens, 1) if ten else 0))


def _replaced(text: str, pairs: tuple[tuple[str, str], ...]) -> str:
    for old, new in pairs:
        text = text.replace(old, new)
    return text


@cache
def _known_keys() -> dict[str, str]:
    entries = [[read_name(text, "Place").key for text in line] for line in lexicon.known_names()]
    return {key: keys[0] for keys in entries for key in keys}


def known_as(name: Name) -> str:
    """The key that a country, province or well-known body has under any of its names."""
    known = _known_keys()
    return known.get(name.key) or (known.get(name.core, "") if name.han else "")
