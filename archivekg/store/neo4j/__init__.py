"""The Neo4j projection of an archive. It can be rebuilt from the archive at any time."""
