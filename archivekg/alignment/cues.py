"""Reads who a mention is from the words beside it: a title, a generation, years of life."""

import re
from collections.abc import Sequence
from datetime import date

from archivekg.alignment import lexicon
from archivekg.alignment.names import (
    Gender,
    gender_of_given_name,
    gender_of_title,
    read_name,
)
from archivekg.alignment.profile import Days, Identity
from archivekg.domain.dates import parse_date
from archivekg.domain.identity import Observations
from archivekg.domain.mentions import Mention
from archivekg.domain.ontology import TYPES
from archivekg.domain.script import simplified

_REACH = 80
# A shorter span of years in brackets is more likely a term of office than a life.
_SHORTEST_LIFE = 25
_YEAR = r"(1[0-9]{3}|20[0-9]{2})"
_TITLE_BEFORE = re.compile(r"\b([A-Z][A-Za-z]+) ?\.?\s*$")
_GENERATION_AFTER = re.compile(r"\s*,?\s*(jr|sr)\b", re.IGNORECASE)
_SEX_AFTER = re.compile(r"(先生|女士|小姐)|\s*[，,：:（(]\s*([男女])\s*[，,；;。）)]")
_LIFE = re.compile(rf"\s*[(（](?!\s*r\b)[^()（）]*?{_YEAR}[^()（）]*?[-–—－~][^()（）]*?{_YEAR}")
_BORN = re.compile(
    rf"\s*[,(]?\s*(?:who\s+)?(?:was\s+)?(?:born|b\.)\s[^.;]*?{_YEAR}"
    rf"|[^。；]*?(?:生于{_YEAR}年|{_YEAR}年[0-9月日]*(?:出生|生(?![产效活长])))"
)


def kind_of(mention: Mention) -> str:
    return mention.type if mention.type in TYPES else ""


def read_identities(observations: Observations) -> dict[int, Identity]:
    """An identity for each mention that is matched by name, which Dates and Positions are not."""
    mentions = observations.mentions
    stated: dict[tuple[int, str], Days] = {}
    for statement in sorted(observations.statements, key=lambda s: s.confidence):
        if statement.relation in ("born_on", "died_on") and (
            when := parse_date(mentions[statement.tail].text)
        ):
            days = when.earliest.toordinal(), when.latest.toordinal()
            stated[statement.head, statement.relation] = days
    identities = {}
    for i, limit in _next_person_starts(mentions).items():
        mention, kind = mentions[i], kind_of(mentions[i])
        if kind in ("Person", ""):
            before = observations.text[max(mention.start - 16, 0) : mention.start]
            after = observations.text[mention.end : min(mention.end + _REACH, limit)]
            dates = stated.get((i, "born_on")), stated.get((i, "died_on"))
            identities[i] = _person(mention, before, after, *dates)
        elif kind not in ("Date", "Position"):
            identities[i] = Identity(kind, (mention.text,))
    return dict(sorted(identities.items()))


def _next_person_starts(mentions: Sequence[Mention]) -> dict[int, int]:
    """What is said after the next person's name is about that person."""
    starts, following = {}, 1 << 62
    for i in sorted(range(len(mentions)), key=lambda i: -mentions[i].start):
        starts[i] = following
        if kind_of(mentions[i]) in ("Person", ""):
            following = mentions[i].start
    return starts


def _person(
    mention: Mention, before: str, after: str, born: Days | None, died: Days | None
) -> Identity:
    kind = kind_of(mention)
    name = read_name(mention.text, kind)
    after = simplified(after) if name.han else after
    title = found[1].lower() if (found := _TITLE_BEFORE.search(before)) else ""
    generation = found[1].lower() if (found := _GENERATION_AFTER.match(after)) else ""
    birth, death = _years_of_life(after)
    return Identity(
        kind,
        (mention.text,),
        gender=name.gender or gender_of_title(title) or _sex(after) or gender_of_given_name(name),
        generation=name.generation or generation,
        titled=name.titled or title in lexicon.TITLES or after[:2] in lexicon.TITLES,
        born=born or birth,
        died=died or death,
    )


def _sex(after: str) -> Gender:
    if found := _SEX_AFTER.match(after):
        return "male" if found[found.lastindex or 0] in ("先生", "男") else "female"
    return ""


def _years_of_life(after: str) -> tuple[Days | None, Days | None]:
    if (found := _LIFE.match(after)) and int(found[2]) - int(found[1]) >= _SHORTEST_LIFE:
        return _whole_year(found[1]), _whole_year(found[2])
    if found := _BORN.match(after):
        return _whole_year(found[found.lastindex or 0]), None
    return None, None


def _whole_year(year: str) -> Days:
    return date(int(year), 1, 1).toordinal(), date(int(year), 12, 31).toordinal()
