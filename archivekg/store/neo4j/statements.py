"""The Cypher of a sync. Values are always parameters, and every match is tied to `$archive`."""

from archivekg.store.neo4j.projection import ENTITY
from archivekg.store.neo4j.schema import plain

# What is left of a node that is gone from the archive while a user's data still hangs on it.
WITHDRAWN = "ArchiveWithdrawn"


def held_nodes(base: str) -> str:
    return f"{_own_nodes(base)} RETURN n.id, n.digest, n.label"


def held_links(base: str) -> str:
    return f"{_own_links(base)} RETURN n.id, type(r), m.id, r.id, r.digest, elementId(r)"


def count_nodes(base: str) -> str:
    return f"{_own_nodes(base)} RETURN count(n)"


def count_links(base: str) -> str:
    return f"{_own_links(base)} RETURN count(r)"


def write_nodes(base: str, label: str, former_label: str | None) -> str:
    """`$blank` clears our properties alone, so that a user's own survive."""
    return f"""
        UNWIND $rows AS row
        MERGE (n:{base} {{archive: $archive, id: row.id}})
        ON MATCH SET n += $blank
        {_unlabel(former_label)}
        SET n += row, n:`{label}`"""


def write_links(head_base: str, kind: str) -> str:
    return f"""
        UNWIND $rows AS row
        MATCH (head:{head_base} {{archive: $archive, id: row[0]}})
        MATCH (tail:{ENTITY} {{archive: $archive, id: row[1]}})
        MERGE (head)-[r:`{kind}` {{archive: $archive, id: row[2].id}}]->(tail)
        ON MATCH SET r += $blank
        SET r += row[2]"""


# Neo4j reuses element ids, so the archive and id are checked as well.
DELETE_LINKS = """
    UNWIND $rows AS row
    MATCH ()-[r]->() WHERE elementId(r) = row[0] AND r.archive = $archive AND r.id = row[1]
    DELETE r"""


def withdraw_nodes(base: str, label: str | None) -> str:
    return f"""
        UNWIND $rows AS id
        MATCH (n:{base} {{archive: $archive, id: id}})
        {_unlabel(label)}
        REMOVE n:{base}
        SET n += $blank, n.digest = null, n.label = null, n:{WITHDRAWN}"""


def restore_nodes(base: str) -> str:
    return f"""
        MATCH (n:{WITHDRAWN} {{archive: $archive}}) WHERE n.id IN $rows
        REMOVE n:{WITHDRAWN}
        SET n:{base}"""


HELD_WITHDRAWN = f"MATCH (n:{WITHDRAWN} {{archive: $archive}}) RETURN n.id"

DELETE_BARE_NODES = f"""
    MATCH (n:{WITHDRAWN} {{archive: $archive}})
    WHERE size(keys(n)) = 2 AND size(labels(n)) = 1 AND NOT EXISTS {{ (n)--() }}
    CALL {{ WITH n DELETE n }} IN TRANSACTIONS"""


def _own_nodes(base: str) -> str:
    # Naming both keys lets the planner use the constraint's index.
    return f"MATCH (n:{base} {{archive: $archive}}) WHERE n.id IS NOT NULL"


def _own_links(base: str) -> str:
    return f"{_own_nodes(base)} MATCH (n)-[r {{archive: $archive}}]->(m) WHERE r.digest IS NOT NULL"


def _unlabel(label: str | None) -> str:
    return f"REMOVE n:`{plain(label)}`" if label else ""
