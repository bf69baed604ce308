"""Turns archival media into a knowledge graph in which every fact cites its source."""

from archivekg.archive import Archive
from archivekg.domain.errors import ArchiveKGError, ModelUnavailable, UsageError
from archivekg.domain.settings import Settings
from archivekg.predict import predict_alignment, predict_extraction
from archivekg.store.neo4j.connection import Neo4jTarget

__all__ = [
    "Archive",
    "ArchiveKGError",
    "ModelUnavailable",
    "Neo4jTarget",
    "Settings",
    "UsageError",
    "predict_alignment",
    "predict_extraction",
]
