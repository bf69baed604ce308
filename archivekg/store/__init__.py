"""The SQLite system of record, the queries on it, and the Neo4j projection."""
