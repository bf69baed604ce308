"""What an archive looks like as Neo4j nodes and relationships."""

from collections.abc import Iterator
from dataclasses import dataclass

from archivekg.domain.dates import DateRange, parse_date
from archivekg.domain.graph import Appearance, Entity, Evidence, Fact, Graph
from archivekg.domain.places import clock
from archivekg.domain.records import Place, Record
from archivekg.domain.script import simplified

RECORD = "ArchiveRecord"
ENTITY = "ArchiveEntity"
# A well-known fact may be stated thousands of times. Its `records` stay complete.
MAX_CITATIONS = 25

# Every element of one sort has the same names. None stands for a property that it lacks.
Properties = dict[str, object]


@dataclass(frozen=True, slots=True)
class Node:
    # RECORD or ENTITY, under which the id is unique.
    base: str
    id: str
    # An entity's type or a record's medium.
    label: str
    properties: Properties


@dataclass(frozen=True, slots=True)
class Link:
    """A relationship. Its head is a record or an entity, and its tail is an entity."""

    head_base: str
    head: str
    type: str
    tail: str
    id: str
    properties: Properties


class Projection:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        self._records = {record.id: record for record in graph.records()}
        self._entities = {entity.id: entity for entity in graph.entities()}

    def nodes(self) -> Iterator[Node]:
        yield from map(self._record, self._records.values())
        yield from map(self._entity, self._entities.values())

    def links(self) -> Iterator[Link]:
        yield from map(self._fact, self._graph.facts())
        yield from map(self._appearance, self._graph.appearances())

    def node_properties(self, base: str) -> tuple[str, ...]:
        """The names that the projection sets on such a node. Any other is a user's."""
        if base == RECORD:
            return tuple(self._record(Record("", "", (), "done")).properties)
        return tuple(self._entity(Entity("", "", "")).properties)

    def _record(self, record: Record) -> Node:
        properties: Properties = {
            "title": record.title,
            "caption": record.title,
            "reference": record.reference,
            "files": list(record.files),
            "status": record.status,
            "access": record.access,
            "source": record.source,
            "language": record.language,
            "summary": record.summary or None,
            "keywords": list(record.keywords),
            "topics": list(record.topics),
            "search": _simplified_forms(record.title, record.summary, *record.keywords),
            **_dated("date", record.date),
        }
        return Node(RECORD, record.id, (record.kind or "unread").title(), properties)

    def _entity(self, entity: Entity) -> Node:
        scope = self._entities[entity.scope].name if entity.scope in self._entities else None
        properties: Properties = {
            "name": entity.name,
            "caption": f"{entity.name} ({scope})" if scope else entity.name,
            "type": entity.type,
            "aliases": list(entity.aliases),
            "scope": scope,
            "search": _simplified_forms(entity.name, *entity.aliases),
            **_dated("date", parse_date(entity.name) if entity.type == "Date" else None),
        }
        return Node(ENTITY, entity.id, entity.type, properties)

    def _fact(self, fact: Fact) -> Link:
        steps = [
            f"{self._entities[step.head].name} -{step.relation}-> {self._entities[step.tail].name}"
            for step in fact.path
        ]
        properties: Properties = {
            "relation": fact.relation,
            "origin": fact.origin,
            "confidence": fact.confidence,
            "position": fact.position,
            "records": list(dict.fromkeys(evidence.record for evidence in fact.evidence)),
            "citations": [self._cite(evidence) for evidence in fact.evidence[:MAX_CITATIONS]],
            "path": "; ".join(steps) or None,
            "path_facts": [step.fact for step in fact.path] or None,
            **_dated("time", fact.time),
            **_evidenced(fact.evidence[0] if fact.evidence else None),
        }
        # A type of its own, so that no query or picture takes an inference for a statement.
        prefix = "INFERRED_" if fact.origin == "inferred" else ""
        kind = prefix + fact.relation.upper()
        return Link(ENTITY, fact.head, kind, fact.tail, fact.id, properties)

    def _appearance(self, appearance: Appearance) -> Link:
        record, entity = appearance.evidence.record, appearance.entity
        properties: Properties = {
            "count": appearance.count,
            "confidence": appearance.confidence,
            **_evidenced(appearance.evidence),
        }
        kind = "SHOWS" if appearance.how == "face" else "MENTIONS"
        return Link(RECORD, record, kind, entity, f"{record}/{appearance.how}/{entity}", properties)

    def _cite(self, evidence: Evidence) -> str:
        place = evidence.place
        where = (
            self._records[evidence.record].title,
            place.page and f"page {place.page}",
            _timecode(place),
            place.box and "box " + " ".join(f"{side:.0f}" for side in place.box),
        )
        return f"{', '.join(part for part in where if part)}: {evidence.quote}"


def _evidenced(evidence: Evidence | None) -> Properties:
    place = evidence.place if evidence else Place()
    return {
        "record": evidence and evidence.record,
        "quote": (evidence and evidence.quote) or None,
        "page": place.page,
        "box": place.box and [float(side) for side in place.box],
        "start": place.start,
        "end": place.end,
        "timecode": _timecode(place),
    }


def _timecode(place: Place) -> str | None:
    return None if place.start is None else clock(place.start)


def _dated(name: str, date: DateRange | None) -> Properties:
    return {
        name: date and date.original,
        "earliest": date and date.earliest,
        "latest": date and date.latest,
    }


def _simplified_forms(*texts: str) -> list[str] | None:
    """Lets a query in simplified script find text in traditional, as Lucene folds no scripts."""
    return [form for text in texts if (form := simplified(text)) != text] or None
