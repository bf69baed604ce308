"""Everything that the archive holds on one entity."""

from datetime import date

from archivekg.domain.graph import Entity, Fact, Step
from archivekg.domain.reports import Dossier
from archivekg.domain.script import fold
from archivekg.store.search import entities_named
from archivekg.store.view import GraphView


def dossiers(view: GraphView, name: str) -> list[Dossier]:
    """One for each entity with this name, alias or id; the most widely recorded first."""
    entities = view.entities([name, *entities_named(view, fold(name))])
    return [_dossier(view, e) for e in sorted(entities, key=lambda e: -len(e.records))]


def similar_names(view: GraphView, name: str) -> list[str]:
    """The commonest names that contain this one."""
    rows = view.db.execute(
        "SELECT text FROM visible_mention WHERE instr(folded, ?)"
        " GROUP BY folded ORDER BY count(*) DESC LIMIT 5",
        (fold(name),),
    )
    return [text for (text,) in rows]


def _timeline_order(fact: Fact) -> tuple[date, bool, str, float]:
    when = fact.time.earliest if fact.time else date.max
    return when, fact.origin == "inferred", fact.relation, -fact.confidence


def _dossier(view: GraphView, entity: Entity) -> Dossier:
    touching = view.db.execute("SELECT id FROM fact WHERE head = ?1 OR tail = ?1", (entity.id,))
    facts = sorted(view.facts([fact for (fact,) in touching]), key=_timeline_order)
    links: list[Fact | Step] = [*facts, *(step for fact in facts for step in fact.path)]
    ends = {entity.id, *(link.head for link in links), *(link.tail for link in links)}
    entities = {other.id: other for other in view.entities(ends)}
    scopes = {other.scope for other in entities.values() if other.scope}
    entities |= {scope.id: scope for scope in view.entities(scopes - ends)}
    cited = {*entity.records, *(evidence.record for fact in facts for evidence in fact.evidence)}
    records = {record.id: record for record in view.records(cited)}
    return Dossier(entity, tuple(facts), tuple(view.appearances([entity.id])), entities, records)
