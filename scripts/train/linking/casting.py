"""Generates an archive from real stories, recast so that it has namesakes, dates and faces.

How often a shared name means one person is an assumption, made here: it falls as the name gets
commoner. The network learns that prior, and how far each kind of evidence should move it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import exp
from random import Random

from anyascii import anyascii

from archivekg.alignment.frequencies import Frequencies
from archivekg.alignment.names import gender_of_given_name, read_name
from archivekg.domain.script import HAN
from scripts.train.linking.drafts import Draft, Named, Story
from scripts.train.linking.spelling import Speller

# The log share of people bearing a name at which it is as likely to mean two people as one.
EVEN_ODDS = {"zh": -5.5, "en": -4.7}
MEDIA = ("document", "document", "document", "image", "audio", "video")
_SENTENCE_END = re.compile(r"(?<=[。；])|(?<= \. )|(?<=[a-z]{3}\. )")
_PLAIN_NAME = re.compile(r"[一-鿿]{2,3}|[A-Z][a-z]+(?: [A-Z][a-z]*| [A-Z]\.)* [A-Z][a-z]{2,}")
_YEAR = re.compile(r"(?<!\d)(?:1[6-9]|20)\d\d(?!\d)")


@dataclass(frozen=True)
class Role:
    entity: str
    name: str
    year: int
    source: str
    # Faces that tend to be seen with them. The first is their own, if they are enrolled.
    company: tuple[str, ...]


def _language(story: Story) -> str:
    return "zh" if HAN.search(story.name) else "en"


class Casting:
    def __init__(self, random: Random, stories: list[Story], frequencies: Frequencies) -> None:
        self._random, self._frequencies = random, frequencies
        self._speller = Speller(random, (story.draft.text for story in stories))
        self._stories = random.sample(stories, len(stories))
        self._people = {"zh": [], "en": []}
        for story in self._stories:
            if self._is_person(story):
                self._people[_language(story)].append(story)
        self._names = {language: [s.name for s in pool] for language, pool in self._people.items()}

    @staticmethod
    def _is_person(story: Story) -> bool:
        return story.type == "Person" and bool(_PLAIN_NAME.fullmatch(story.name))

    def records(self) -> Iterator[Draft]:
        others = [story for story in self._stories if not self._is_person(story)]
        yield from self._other_subjects(others)
        for _ in range(len(self._people["en"]) // 12):
            yield from self._translation(self._people["zh"].pop(), self._people["en"].pop())
        for language, pool in self._people.items():
            while pool:
                size = min(self._random.choice((2, 2, 3, 4, 5)), len(pool))
                yield from self._name_sharers([pool.pop() for _ in range(size)], language)

    def _other_subjects(self, stories: list[Story]) -> Iterator[Draft]:
        """One place in ten that is said to lie somewhere takes the name of the one before."""
        last = None
        for story in stories:
            role = self._role(story, story.name)
            if story.type == "Place" and any(
                fact[0] == story.subject for fact in story.draft.facts
            ):
                if last and self._random.random() < 0.1:
                    story = Story(_renamed(story, last), story.subject)
                last = story.name
            parts = self._parts(story.draft) if self._random.random() < 0.5 else [story.draft]
            yield from (self._record(part, role) for part in parts)

    def _name_sharers(self, stories: list[Story], language: str) -> Iterator[Draft]:
        name = self._draw_name(language)
        bearers = self._frequencies.bearers(read_name(name, "Person"))
        one_person = 0.97 / (1 + exp(2.5 * (bearers - EVEN_ODDS[language])))
        host = self._role(stories[0], name, enrolled=True)
        yield from self._life(stories[0], host)
        for story in stories[1:]:
            if self._random.random() < 0.25:
                relative = self._role(story, self._relative(name, language), near=host)
                yield from self._life(story, relative)
            elif self._random.random() < one_person:
                # Another side of one life. The opening, with its own dates of life, is left out.
                yield from self._life(story, host, opening=False)
            else:
                yield from self._life(story, self._role(story, name, near=host))

    def _translation(self, chinese: Story, english: Story) -> Iterator[Draft]:
        """A pinyin name: with the same places and company if it is the same person."""
        host = self._role(chinese, chinese.name, enrolled=True)
        pinyin = f"{anyascii(host.name[0])} {anyascii(host.name[1:]).capitalize()}"
        yield from self._life(chinese, host)
        if self._random.random() < 0.5:
            yield from self._life(english, self._role(english, pinyin, near=host))
            return
        draft = english.draft
        for kind in ("Place", "Date"):
            ours = [n for n in chinese.draft.names if n.type == kind]
            theirs = [n.entity for n in draft.names if n.type == kind]
            for named, entity in zip(ours, dict.fromkeys(theirs), strict=False):
                spelling = read_name(chinese.draft.spelling(named), kind).spelling
                translated = spelling[:4] if kind == "Date" else spelling.title()
                draft = _renamed(Story(draft, entity), translated).relabel(entity, named.entity)
        yield from self._life(Story(draft, english.subject), replace(host, name=pinyin), False)

    def _draw_name(self, language: str) -> str:
        """The commonest of a few draws, so that very common names are well covered."""
        choose, names = self._random.choice, self._names[language]
        if self._random.random() < 0.35:
            return choose(names)

        def draw() -> str:
            a, b = choose(names), choose(names)
            return a[0] + b[1:] if language == "zh" else f"{a.split()[0]} {b.split()[-1]}"

        draws = [
            draw() for _ in range(choose((1, 3, 10, 40) if language == "zh" else (2, 20, 400)))
        ]
        return max(draws, key=lambda name: self._frequencies.bearers(read_name(name, "Person")))

    def _relative(self, name: str, language: str) -> str:
        other = self._random.choice(self._names[language])
        if language == "zh":
            return name[:-1] + other[-1]
        first, surname, given = name.split()[0], name.split()[-1], other.split()[0]
        forms = [f"{given} {surname}"] * 3 + [f"{first} {given} {surname}", f"{name} Jr."]
        return self._random.choice(forms)

    def _role(self, story: Story, name: str, near: Role | None = None, enrolled=False) -> Role:
        random = self._random
        year = max(map(int, _YEAR.findall(story.draft.text)), default=random.randint(1900, 2020))
        source = f"office {random.randrange(8)}"
        if near and random.random() < 0.4:
            year, source = max(near.year, min(year, near.year + 30)), near.source
        company = tuple(f"sitter {random.randrange(300)}" for _ in range(2))
        return Role(story.subject, name, year, source, (name, *company) if enrolled else company)

    def _life(self, story: Story, role: Role, opening: bool = True) -> Iterator[Draft]:
        random, han = self._random, bool(HAN.search(role.name))
        female = gender_of_given_name(read_name(role.name, "Person")) == "female"
        draft = story.draft.relabel(story.subject, role.entity)
        if han:
            female = "女" in draft.text[:12]
        if not opening:
            draft = replace(draft, facts=tuple(f for f in draft.facts if "_on" not in f[1]))
        for part in self._parts(draft)[0 if opening else 1 :]:
            if not part.spellings(role.entity):
                lead = Named(0, 1, "Person", role.entity)
                part = Draft("X" + ("" if han else " : "), (lead,)) + part
            introduced = "Jr." not in role.name and random.random() < (0.05 if han else 0.25)

            def spell(named: Named, spelling: str) -> str:
                nonlocal introduced
                if named.entity != role.entity:
                    return spelling
                known, introduced = introduced, True
                if known and "Jr." not in role.name:
                    return self._speller.familiar_name(role.name, female)
                return role.name if "Jr." in role.name else self._speller.full_name(role.name)

            yield self._record(part.rewrite(spell), role)

    def _parts(self, draft: Draft) -> list[Draft]:
        """The opening, and one to three later stretches that may overlap. Some are one sentence."""
        random = self._random
        ends = sorted({m.end() for m in _SENTENCE_END.finditer(draft.text)} | {0, len(draft.text)})
        count = len(ends) - 1
        parts = [draft.cut(0, ends[random.randint(1, max(count * 2 // 3, 1))])]
        for _ in range(min(count - 1, random.choice((1, 2, 2, 3)))):
            first = random.randrange(1, count)
            parts.append(draft.cut(ends[first], ends[min(first + random.randint(1, 5), count)]))
        return [part for part in {part.text: part for part in parts}.values() if part.text.strip()]

    def _record(self, draft: Draft, role: Role) -> Draft:
        random, medium = self._random, self._random.choice(MEDIA)
        noise = 0.01 if medium == "document" and random.random() < 0.8 else 0.12

        introduced = set()

        def spell(named: Named, spelling: str) -> str:
            if named.type in ("Date", "Position"):
                return spelling
            known = named.entity in introduced
            introduced.add(named.entity)
            if HAN.search(spelling) and random.random() < (0.5 if known else 0.15):
                if named.type in ("Place", "Organization"):
                    spelling = self._speller.shortened(spelling, named.type)
                elif named.type == "Person" and ("·" in spelling or (known and len(spelling) == 3)):
                    return self._speller.familiar_name(spelling, female=False)
            return self._speller.misread(spelling) if random.random() < noise else spelling

        year = role.year + int(random.expovariate(1 / random.choice((1, 4, 30))))
        shown = medium in ("image", "video") and random.random() < 0.7
        setting = {
            "kind": medium,
            "date": f"{min(year, 2026)}-{random.randint(1, 12):02}-15",
            "source": role.source if random.random() < 0.6 else f"office {random.randrange(8)}",
            "faces": [face for face in role.company if shown and random.random() < 0.7],
        }
        return replace(self._echoed(draft).rewrite(spell), setting=setting)

    def _echoed(self, draft: Draft) -> Draft:
        """Chinese stories are short, so a few of their names are said again, to be shortened."""
        for named in self._random.sample(draft.names, len(draft.names))[:2]:
            name = draft.spelling(named)
            if named.type in ("Person", "Organization") and HAN.search(name):
                draft += Draft(f"对此，{name}表示。", (replace(named, start=3, end=3 + len(name)),))
        return draft


def _renamed(story: Story, name: str) -> Draft:
    return story.draft.rewrite(lambda named, old: name if named.entity == story.subject else old)
