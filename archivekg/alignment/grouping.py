"""Groups the mentions of one record that name the same thing."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from math import log1p

from archivekg.alignment.blocking import name_keys
from archivekg.alignment.conflicts import conflict, overlap, personal_conflict
from archivekg.alignment.cues import read_identities
from archivekg.alignment.features import closest_names, identity_features
from archivekg.alignment.pairs import Judge, Pair, decide, judge_all
from archivekg.alignment.profile import Identity
from archivekg.alignment.resemblance import NameComparer
from archivekg.domain.identity import Observations

# A stated alias joins names that are nothing alike, so extraction must be sure of it.
ALIAS_CONFIDENCE = 0.9
NAMES_KEPT = 5
GROUPS_A_KEY = 16

_BRACKET = re.compile(r"[\s\"”》]*[(（][^()（）,，]{0,12}")
_LIST = re.compile(r"\s*(?:[,，、/]|,?\s*(?:and|or|和|与|及))\s*")


@dataclass(eq=False, slots=True)
class Group:
    identity: Identity
    # Indexes into the record's mentions, in order.
    mentions: list[int]
    # Mentions that a statement relates to these, and which so name something else.
    related: set[int] = field(default_factory=set)

    def absorb(self, other: "Group") -> None:
        self.identity = _combined([self.identity, other.identity])
        self.mentions = sorted(self.mentions + other.mentions)
        self.related |= other.related

    def conflict(self, other: "Group", comparer: NameComparer) -> str | None:
        if not self.related.isdisjoint(other.mentions):
            return "the record relates one to the other"
        return conflict([self.identity], [other.identity], comparer)


def group_mentions(
    seen: Observations, comparer: NameComparer, judge: Judge
) -> tuple[list[Group], list[Pair]]:
    """The groups in the order of the text, and the pairs of them that are left in doubt."""
    groups = _same_names(seen)
    owner = {i: group for group in groups for i in group.mentions}
    choices = list(_choices(seen, groups, comparer))
    judge_all(choices, judge)

    def join(a: Group, b: Group) -> None:
        a, b = sorted((a, b), key=lambda group: -len(group.mentions))
        a.absorb(b)
        owner.update(dict.fromkeys(b.mentions, a))

    for statement in seen.statements:
        a, b = owner.get(statement.head), owner.get(statement.tail)
        if not (a and b) or a is b:
            continue
        if statement.relation != "also_known_as":
            a.related.add(statement.tail)
            b.related.add(statement.head)
        elif statement.confidence >= ALIAS_CONFIDENCE and not personal_conflict(
            [a.identity], [b.identity]
        ):
            join(a, b)
    doubts = []
    for pairs in choices:
        group = owner[pairs[0].mention]
        others = {id(pair): owner[int(pair.candidate)] for pair in pairs}
        for pair in pairs:
            other = others[id(pair)]
            pair.identities = [other.identity]
            pair.conflict = None if other is group else group.conflict(other, comparer)
        chosen, doubtful = decide(pairs, comparer)
        if chosen and others[id(chosen)] is not group:
            join(group, others[id(chosen)])
        doubts += doubtful
    return sorted(set(owner.values()), key=lambda group: group.mentions[0]), doubts


def _same_names(seen: Observations) -> list[Group]:
    """Mentions of one name are one thing, unless they differ in sex, generation or birth."""
    identities = read_identities(seen)
    bearers: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for i, identity in identities.items():
        key = identity.kind, identity.names[0].key, identity.gender, identity.generation
        bearers[key].append(i)
    return [
        Group(_combined([identities[i] for i in mentions]), mentions)
        for namesakes in bearers.values()
        for mentions in _by_birth(namesakes, identities)
    ]


def _by_birth(mentions: list[int], identities: dict[int, Identity]) -> list[list[int]]:
    """A mention that gives no birth date goes with the last that did, as in a list of lives."""
    people: dict[tuple[int, int], list[int]] = {}
    current: list[int] = []
    for i in mentions:
        if born := identities[i].born:
            same = next((known for known in people if overlap(known, born)), born)
            current = people.setdefault(same, [] if people else current)
        current.append(i)
    return list(people.values()) or [current]


def _combined(identities: Sequence[Identity]) -> Identity:
    if len(identities) == 1:
        return identities[0]
    spellings: dict[str, tuple[int, str]] = {}
    for identity in identities:
        for name, spelling in zip(identity.names, identity.spellings, strict=True):
            spellings.setdefault(name.key, (len(name.spelling), spelling))
    fullest_first = sorted(spellings.values(), key=lambda entry: -entry[0])
    return Identity(
        kind=max(i.kind for i in identities),
        spellings=tuple(spelling for _, spelling in fullest_first[:NAMES_KEPT]),
        gender=max(i.gender for i in identities),
        generation=max(i.generation for i in identities),
        titled=any(i.titled for i in identities),
        born=next((i.born for i in identities if i.born), None),
        died=next((i.died for i in identities if i.died), None),
    )


def _choices(
    seen: Observations, groups: Iterable[Group], comparer: NameComparer
) -> Iterator[list[Pair]]:
    """Each group may join one fuller name, so a bare surname never links two relatives."""
    index: dict[str, list[Group]] = defaultdict(list)
    for group in sorted(groups, key=_fullness, reverse=True):
        ours, name = group.identity, group.identity.names[0]
        held, sought = name_keys(name, ours.kind)
        # Within a record, any word of a name may stand for it.
        met = (g for key in (*sought, name.tokens[0]) for g in index.get(key, ())[-GROUPS_A_KEY:])
        alike = [
            (other, closest)
            for other in dict.fromkeys(met)
            if len({ours.kind, other.identity.kind} - {""}) < 2
            and (closest := closest_names(ours, [other.identity], comparer))
        ]
        pairs = []
        for other, closest in alike:
            features = identity_features(ours, [other.identity], closest, comparer)
            features["layout"] = _layout(seen, group, other, len(alike))
            pairs.append(
                Pair(group.mentions[0], other.mentions[0], [], str(closest.way), features, None)
            )
        if pairs:
            yield pairs
        for key in {*held, *name.tokens}:
            index[key].append(group)


def _fullness(group: Group) -> tuple[int, bool, bool]:
    identity = group.identity
    return len(identity.names[0].key), bool(identity.generation), bool(identity.gender)


def _layout(seen: Observations, group: Group, fuller: Group, choices: int) -> tuple[float, ...]:
    gaps = []
    for i in group.mentions[:3]:
        place = bisect_left(fuller.mentions, i)
        for j in fuller.mentions[max(place - 1, 0) : place + 1]:
            a, b = sorted((seen.mentions[i], seen.mentions[j]), key=lambda m: m.start)
            gaps.append((a.end, max(b.start, a.end)))
    return (
        log1p(min(abs(group.mentions[0] - j) for j in fuller.mentions[:50])) / 2,
        any(_BRACKET.fullmatch(seen.text, *gap) for gap in gaps),
        any(_LIST.fullmatch(seen.text, *gap) for gap in gaps),
        fuller.mentions[0] < group.mentions[0],
        log1p(choices - 1),
        log1p(len(group.mentions) - 1) / 2,
    )
