"""Dates and Positions, whose entities follow from their value and need no comparing."""

from collections.abc import Mapping

from archivekg.alignment.names import read_name
from archivekg.domain.dates import parse_date
from archivekg.domain.identity import Observations
from archivekg.domain.ids import stable_id
from archivekg.domain.script import fold


def date_entities(seen: Observations) -> dict[int, str]:
    """One entity for each range of days. A date with no year means nothing outside its record."""
    entities = {}
    for i, mention in enumerate(seen.mentions):
        if mention.type == "Date":
            days = parse_date(mention.text)
            value = (days.earliest, days.latest) if days else (seen.record, fold(mention.text))
            entities[i] = stable_id("e", "Date", *value)
    return entities


def position_entities(
    seen: Observations, entities: Mapping[int, str]
) -> tuple[dict[int, str], dict[str, str]]:
    """One entity for each name and scope, and the scope of those that have one."""
    scope_of = {
        statement.head: entities[statement.tail]
        for statement in sorted(seen.statements, key=lambda s: s.confidence)
        if statement.relation == "position_in" and statement.tail in entities
    }
    positions = {
        i: stable_id("e", "Position", read_name(m.text, m.type).key, scope_of.get(i, ""))
        for i, m in enumerate(seen.mentions)
        if m.type == "Position"
    }
    return positions, {entity: scope_of[i] for i, entity in positions.items() if i in scope_of}
