"""The constraints and the index that archivekg adds, and the labels and types that it may use."""

import re

from neo4j import Session

from archivekg.store.neo4j.projection import ENTITY, RECORD

# The standard analyser makes each Han character a word, so a phrase finds a word of any length.
# The CJK analyser indexes pairs, and misses one-character names.
_DEFINITIONS = {
    "archivekg_record": "CREATE CONSTRAINT archivekg_record IF NOT EXISTS "
    f"FOR (n:{RECORD}) REQUIRE (n.archive, n.id) IS UNIQUE",
    "archivekg_entity": "CREATE CONSTRAINT archivekg_entity IF NOT EXISTS "
    f"FOR (n:{ENTITY}) REQUIRE (n.archive, n.id) IS UNIQUE",
    "archivekg_search": "CREATE FULLTEXT INDEX archivekg_search IF NOT EXISTS "
    f"FOR (n:{ENTITY}|{RECORD}) "
    "ON EACH [n.name, n.aliases, n.title, n.reference, n.summary, n.keywords, n.search] "
    "OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-no-stop-words'}}",
}


def ensure_schema(session: Session) -> None:
    """Adds only what is missing, so that later syncs need no right to change the schema."""
    present = set(session.run("SHOW INDEXES YIELD name").value())
    for name in sorted(_DEFINITIONS.keys() - present):
        session.execute_write(lambda tx, query: tx.run(query).consume(), _DEFINITIONS[name])
        session.run("CALL db.awaitIndex($name)", name=name).consume()


class Names:
    """Labels and types cannot be parameters, so they are cut down to word characters.

    One that carries a user's constraint gets a prefix: a rule such as "a Person's name is unique"
    would refuse our namesakes, and our nodes would in turn block the user's.
    """

    def __init__(self, session: Session) -> None:
        constrained = session.run("SHOW CONSTRAINTS YIELD labelsOrTypes").value()
        self._taken = {name for names in constrained for name in names}

    def label(self, wanted: str) -> str:
        return self._free(wanted, "Archive")

    def type(self, wanted: str) -> str:
        return self._free(wanted, "ARCHIVE_")

    def _free(self, wanted: str, prefix: str) -> str:
        name = plain(wanted)
        while name in self._taken:
            name = prefix + name
        return name


def plain(name: str) -> str:
    """The name in a form that is safe between backticks."""
    return re.sub(r"\W", "_", name)
