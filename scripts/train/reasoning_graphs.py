"""Small labelled graphs in the default ontology, and exercises made by hiding their facts."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from archivekg.domain.graph import Entity, Fact
from archivekg.domain.ontology import RELATIONS
from archivekg.reasoning.exercise import Exercise, Triple

# What is true of a place or a body is true of what contains it, by these relations' definitions.
_CARRIED_BY = {
    ("Place", "located_in"): ("located_in", "born_in", "lives_in", "visited", "held_in"),
    ("Organization", "part_of"): ("part_of", "works_for"),
}


@dataclass(frozen=True)
class Labelled:
    name: str
    types: dict[str, str]
    listed: frozenset[Triple]
    # True, but left out by the source's conventions. Never shown, and never counted as an error.
    unlisted: frozenset[Triple]
    judged: Collection[str]


def canonical(head: str, relation: str, tail: str) -> Triple:
    turned = RELATIONS[relation].symmetric and head > tail
    return (tail, relation, head) if turned else (head, relation, tail)


def labelled(
    name: str, types: dict[str, str], triples: Iterable[Triple], judged: Collection[str]
) -> Labelled:
    """Keeps the triples that fit the ontology."""
    listed = frozenset(
        canonical(head, relation, tail)
        for head, relation, tail in triples
        if head != tail and (types.get(head), types.get(tail)) in RELATIONS[relation].signatures
    )
    return Labelled(name, types, listed, entailed(listed, types) - listed, judged)


def entailed(triples: Collection[Triple], types: dict[str, str]) -> frozenset[Triple]:
    """The triples, with every outer container, and with each parent's children as siblings.

    This completes labels, which name only the nearest container. The product never runs it.
    """
    tails = defaultdict(set)
    for head, relation, tail in triples:
        tails[head, relation].add(tail)
    found, waiting = set(triples), list(triples)
    while waiting:
        head, relation, tail = waiting.pop()
        new = {
            (head, relation, outer)
            for (kind, containing), carried in _CARRIED_BY.items()
            if relation in carried and types[tail] == kind
            for outer in tails[tail, containing] - {head}
        }
        if relation == "parent_of":
            new |= {canonical(tail, "sibling_of", c) for c in tails[head, relation] - {tail}}
        waiting.extend(new - found)
        found |= new
    return frozenset(found)


def hide(graphs: Iterable[Labelled], shares: Collection[float]) -> tuple[Exercise, set[Triple]]:
    """A copy of each graph for each share, with that share of its listed facts hidden.

    Also returns those hidden facts, without the unlisted ones that the exercise adds to them.
    """
    exercise, removed = Exercise(), set()
    for copy, graph, share in ((n, g, s) for g in graphs for n, s in enumerate(shares)):
        prefix = f"{graph.name}/{copy}/"
        chance = random.Random(prefix)
        scopes: dict[str, str] = {}
        for head, relation, tail in sorted(graph.listed):
            triple = (prefix + head, relation, prefix + tail)
            if chance.random() < share:
                removed.add(triple)
                continue
            exercise.shown.append(Fact(" ".join(triple), *triple, "extracted", 1.0))
            if relation == "position_in":
                scopes.setdefault(head, prefix + tail)
        for entity, kind in graph.types.items():
            exercise.entities.append(Entity(prefix + entity, kind, "", scope=scopes.get(entity)))
            exercise.judged[prefix + entity] = graph.judged
        exercise.hidden |= {(prefix + h, relation, prefix + t) for h, relation, t in graph.unlisted}
    exercise.hidden |= removed
    return exercise, removed
