"""The similarity features of a pair, in groups. A group is absent where it cannot be measured."""

from collections.abc import Iterable, Sequence
from math import log1p, sqrt
from typing import NamedTuple

from archivekg.alignment.conflicts import agreement
from archivekg.alignment.frequencies import Frequencies, code
from archivekg.alignment.profile import Codes, Identity, Profile
from archivekg.alignment.projection import WIDTH, cosines
from archivekg.alignment.resemblance import DETAILS, WAYS, NameComparer, Resemblance

Features = dict[str, tuple[float, ...]]


class FeatureGroup(NamedTuple):
    # A sign for each feature: whether more of it can only speak for (+) or against (-) a merge.
    signs: str
    # How a reviewer is told of the group.
    description: str


GROUPS = {
    "names": FeatureGroup("." * (len(WAYS) + DETAILS + 11), "the names"),
    "layout": FeatureGroup("......", "where the names stand in the record"),
    "text": FeatureGroup("+++++++.", "the records' texts and summaries"),
    "context": FeatureGroup("+++++.+++.", "the words around the names"),
    "keywords": FeatureGroup("++.+", "the records' keywords and topics"),
    "faces": FeatureGroup(".++", "the faces in the records"),
    "source": FeatureGroup(".+...", "the records' sources and types"),
    "time": FeatureGroup(".-.--", "the records' dates"),
    "neighbours": FeatureGroup("++.++", "the names and facts beside them"),
    "conflicts": FeatureGroup("+-------", "dates of life, careers and origins"),
}
_KINDS = ("Person", "Place", "Organization", "")
_FIRM = list(WAYS).index("shape")
_MACHINE_READ = ("audio", "video", "image")


def closest_names(
    ours: Identity, theirs: Sequence[Identity], comparer: NameComparer
) -> Resemblance | None:
    """The resemblance that says most: a firm one first, then that of the longest names."""
    kind = ours.kind or theirs[0].kind
    others = dict.fromkeys(name for identity in theirs for name in identity.names)
    best, best_order = None, None
    for a in ours.names:
        for b in others:
            found = comparer.compare(a, b, kind)
            if found.way:
                order = found.rank > _FIRM, -min(len(a.spelling), len(b.spelling)), found.rank
                if best_order is None or order < best_order:
                    best, best_order = found, order
    return best


def identity_features(
    ours: Identity, theirs: Sequence[Identity], closest: Resemblance, comparer: NameComparer
) -> Features:
    kind = ours.kind or theirs[0].kind
    fullest = ours.names[0]
    their_fullest = max((i.names[0] for i in theirs), key=lambda name: len(name.key))
    between_fullest = comparer.compare(fullest, their_fullest, kind)
    titled = ours.titled, any(i.titled for i in theirs)
    genders = {ours.gender, max(i.gender for i in theirs)}
    generations = {ours.generation, max(i.generation for i in theirs)}
    born = agreement([ours.born], [i.born for i in theirs])
    died = agreement([ours.died], [i.died for i in theirs])
    names = (
        *closest.features,
        *(kind == k for k in _KINDS),
        between_fullest.rank <= _FIRM,
        between_fullest.way is None,
        min(len(fullest.tokens), len(their_fullest.tokens), 6) / 3,
        min(max(len(fullest.tokens), len(their_fullest.tokens)), 9) / 3,
        all(titled),
        any(titled),
        log1p(len(theirs) - 1),
    )
    conflicts = (
        born is True or died is True,
        born is False or died is False,
        genders == {"male", "female"},
        genders == {"", "female"},
        len(generations) > 1,
    )
    return {"names": names, "conflicts": (*conflicts, 0, 0, 0)}


def record_features(
    ours: Profile, theirs: Sequence[Profile], features: Features, frequencies: Frequencies
) -> Features:
    """Adds to the `features` of two identities what their records show."""
    groups = {
        "faces": _faces(ours, theirs),
        "source": _source(ours, theirs),
        "time": _time(ours, theirs),
        "neighbours": _neighbours(ours, theirs),
        "conflicts": features["conflicts"][:-3] + _lives_apart(ours, theirs),
    }
    # Neither vectors nor words compare across languages.
    if alike := [p for p in theirs if p.setting.language == ours.setting.language]:
        text, summary, context = cosines(ours.vectors, [p.vectors for p in alike])
        if any(ours.vectors[:WIDTH]) and any(text):
            terms = _words(ours.terms, [p.terms for p in alike], frequencies)
            groups["text"] = (*_spread(text), *_spread(summary), *terms)
        groups["context"] = (
            *_spread(context),
            *_words(ours.beside, [p.beside for p in alike], frequencies),
            *_words(ours.around, [p.around for p in alike], frequencies),
        )
        groups["keywords"] = _keywords(ours, alike)
    return features | {group: values for group, values in groups.items() if values}


def _spread(values: Sequence[float]) -> tuple[float, float]:
    return max(values), sum(values) / len(values)


def _cosines(ours: Codes, theirs: Iterable[Codes]) -> list[float]:
    """Sets are smoothed, so that two tiny ones that match by chance are not identical."""
    return [len(ours & other) / sqrt((len(ours) + 1) * (len(other) + 1)) for other in theirs]


def _words(ours: Codes, theirs: Sequence[Codes], frequencies: Frequencies) -> tuple[float, ...]:
    """The best overlap; the number and rarity of the shared words; how many there were to share."""
    shared = {word for other in theirs for word in ours & other}
    weights = [frequencies.weight(word) ** 2 for word in shared]
    return (
        sqrt(max(_cosines(ours, theirs))) * 2,
        log1p(sum(weights)),
        max(weights, default=0.0),
        log1p(min(len(ours), max(map(len, theirs)))) / 3,
    )


def _keywords(ours: Profile, theirs: Sequence[Profile]) -> tuple[float, ...]:
    keywords = [p.setting.keywords for p in theirs if p.setting.keywords]
    if not (ours.setting.keywords and keywords):
        return ()
    topics = [p.setting.topics for p in theirs if p.setting.topics and ours.setting.topics]
    return (
        *_spread(_cosines(ours.setting.keywords, keywords)),
        bool(topics),
        max(_cosines(ours.setting.topics, topics), default=0.0),
    )


def _faces(ours: Profile, theirs: Sequence[Profile]) -> tuple[float, ...]:
    seen = ours.setting.faces
    seen_before = frozenset().union(*(p.setting.faces for p in theirs))
    if not (seen or seen_before):
        return ()
    names = {code(name.key) for p in (ours, *theirs) for name in p.identity.names}
    return bool(seen and seen_before), bool(seen & seen_before), bool(names & seen & seen_before)


def _source(ours: Profile, theirs: Sequence[Profile]) -> tuple[float, ...]:
    sources = {p.setting.source for p in theirs} - {None} if ours.setting.source else set()
    media = {p.setting.medium for p in theirs} - {""} if ours.setting.medium else set()
    if not (sources or media):
        return ()
    return (
        bool(sources),
        ours.setting.source in sources,
        bool(media),
        ours.setting.medium in media,
        bool(media) and any(m in _MACHINE_READ for m in (ours.setting.medium, *media)),
    )


def _time(ours: Profile, theirs: Sequence[Profile]) -> tuple[float, ...]:
    day, era = ours.setting.day, ours.setting.era
    days = [abs(day - p.setting.day) / 365 for p in theirs if day and p.setting.day]
    eras = [abs(era - p.setting.era) for p in theirs if era and p.setting.era]
    if not (days or eras):
        return ()
    return (
        bool(days),
        log1p(min(days, default=0)) / 2,
        bool(eras),
        log1p(min(eras, default=0)) / 2,
        min(days, default=0) > 90,
    )


def _neighbours(ours: Profile, theirs: Sequence[Profile]) -> tuple[float, ...]:
    neighbours = frozenset().union(*(p.neighbours for p in theirs))
    if not (ours.neighbours and neighbours):
        return ()
    return (
        sqrt(max(_cosines(ours.neighbours, (p.neighbours for p in theirs)))) * 2,
        log1p(len(ours.neighbours & neighbours)),
        log1p(min(len(ours.neighbours), len(neighbours))) / 2,
        log1p(max(len(ours.ties & p.ties) for p in theirs)),
        any(ours.career & p.career for p in theirs),
    )


def _lives_apart(ours: Profile, theirs: Sequence[Profile]) -> tuple[float, ...]:
    """Careers with nothing in common, origins likewise, and a record older than a birth."""
    careers = [ours.career.isdisjoint(p.career) for p in theirs if ours.career and p.career]
    origins = [ours.origin.isdisjoint(p.origin) for p in theirs if ours.origin and p.origin]
    unborn = any(
        a.identity.born and b.setting.day and b.setting.day < a.identity.born[0]
        for p in theirs
        for a, b in ((ours, p), (p, ours))
    )
    return bool(careers) and all(careers), bool(origins) and all(origins), unborn
