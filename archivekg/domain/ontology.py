"""The entity types and relations that the shipped models predict."""

from dataclasses import dataclass

TYPES = ("Person", "Organization", "Place", "Date", "Position", "Event", "Work")
LANGUAGES = ("zh", "en")


@dataclass(frozen=True, slots=True)
class Relation:
    name: str
    # The head and tail types that it may join.
    signatures: frozenset[tuple[str, str]]
    symmetric: bool = False


def _relation(name: str, heads: str, tails: str, symmetric: bool = False) -> Relation:
    signatures = frozenset((head, tail) for head in heads.split() for tail in tails.split())
    return Relation(name, signatures, symmetric)


RELATIONS = {
    relation.name: relation
    for relation in (
        _relation("works_for", "Person", "Organization"),
        _relation("holds_position", "Person", "Position"),
        _relation("position_in", "Position", "Organization Place"),
        _relation("educated_at", "Person", "Organization"),
        _relation("born_in", "Person", "Place"),
        _relation("born_on", "Person", "Date"),
        _relation("died_on", "Person", "Date"),
        _relation("lives_in", "Person", "Place"),
        _relation("citizen_of", "Person", "Place"),
        _relation("spouse_of", "Person", "Person", symmetric=True),
        _relation("parent_of", "Person", "Person"),
        _relation("sibling_of", "Person", "Person", symmetric=True),
        _relation("met_with", "Person", "Person", symmetric=True),
        _relation("visited", "Person", "Place Organization"),
        _relation("founded", "Person Organization", "Organization"),
        _relation("founded_on", "Organization", "Date"),
        _relation("part_of", "Organization", "Organization"),
        _relation("located_in", "Organization Place", "Place"),
        _relation("participated_in", "Person Organization", "Event"),
        _relation("held_in", "Event", "Place"),
        _relation("held_on", "Event", "Date"),
        _relation("authored", "Person Organization", "Work"),
        Relation("also_known_as", frozenset((t, t) for t in TYPES), symmetric=True),
    )
}
