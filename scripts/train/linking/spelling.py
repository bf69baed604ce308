"""Other ways in which a record may write a name: shortened, or misread by a machine."""

import re
from collections import defaultdict
from collections.abc import Iterable
from random import Random

from anyascii import anyascii

from archivekg.alignment.lexicon import NICKNAMES
from archivekg.alignment.names import known_as, read_name
from archivekg.domain.script import HAN

_MISREADINGS = (
    *("m rn", "rn m", "e c", "c e", "l i", "i l", "h b", "u n", "n u", "s f", "o a", "a o"),
    *("t l", "d cl", "e o", "w v", "r t", "ph f", "c k", "y ie", "ll l", "s z", "a e", "i y"),
)
_INSTITUTION = re.compile(r"(?:集团|大学|电视台|出版社|俱乐部|委员会|股份|控股|科技|网|队)+$")
_PREFIX = re.compile(r"^(?:中国|中华|国家|全国|北京|上海|深圳|广东|江苏|浙江|山东|美国)[省市]?")
_SHORT_FORMS = {full: short for short, full in NICKNAMES.items()}


class Speller:
    def __init__(self, random: Random, texts: Iterable[str]) -> None:
        self._random = random
        self._homophones = defaultdict(list)
        for character in sorted({c for text in texts for c in HAN.findall(text)}):
            self._homophones[anyascii(character)].append(character)

    def misread(self, name: str) -> str:
        random = self._random
        if len(name) < (2 if HAN.search(name) else 5):
            return name
        at = random.randrange(1, len(name))
        if HAN.match(name[at]):
            return name[:at] + random.choice(self._homophones[anyascii(name[at])]) + name[at + 1 :]
        changes = [
            name[: m.start()] + new + name[m.end() :]
            for old, new in map(str.split, _MISREADINGS)
            for m in re.finditer(old, name)
        ]
        if changes and random.random() < 0.6:
            return random.choice(changes)
        return name[:at] + random.choice(["", " ", *"aeilnrst"]) + name[at + random.randrange(2) :]

    def full_name(self, name: str) -> str:
        """As another writer might give it: initials, a nickname, no middle name."""
        *given, surname = name.split()
        if not given or self._random.random() < 0.65:
            return name
        first, middles = given[0], given[1:]
        forms = [
            [first],
            [first, *(f"{middle[0]}." for middle in middles)],
            [f"{word[0]}." for word in given],
            [_SHORT_FORMS.get(first.lower(), first).title()],
        ]
        return " ".join([*self._random.choice(forms), surname])

    def familiar_name(self, name: str, female: bool) -> str:
        """As a text names someone whom its reader already knows."""
        choose = self._random.choice
        if not HAN.search(name):
            title = choose(["Mrs. ", "Miss "]) if female else "Mr. "
            first, *_, surname = name.split()
            return choose([surname] * 6 + [f"{title}[{surname}]"] * 3 + [first])
        if "·" in name:
            return name.split("·")[-1]
        title = choose(["女士" if female else "先生", "主席", "教授", "同志", "总"])
        return choose([name, name, f"[{name[0]}]{title}", name[0] + title, name[-2:]])

    def shortened(self, name: str, kind: str) -> str:
        """A Chinese place or body without its designator, its class or its place prefix."""
        core = read_name(name, kind).core
        forms = [core]
        if kind == "Organization" and len(core) > 3:
            bare = _PREFIX.sub("", core)
            trimmed = _INSTITUTION.sub("", core)
            forms += [bare, trimmed, _INSTITUTION.sub("", bare)[:4], core[:-3:2] + core[-3::2]]
            if len(bare) > 5:
                forms += [bare[:-3:2] + bare[-1], bare[:-3:2] + bare[-3], core[2:]]
        short = self._random.choice(forms)
        # 北京大学 is never called 北京.
        is_place = known_as(read_name(short, kind)) or _PREFIX.fullmatch(short)
        return short if short == core or (len(short) > 1 and not is_place) else name
