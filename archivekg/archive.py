"""The Python API. The command line is a thin layer over it."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from archivekg.domain.errors import ArchiveKGError, UsageError
from archivekg.domain.ids import stable_id
from archivekg.domain.reports import ArchiveStatus, Dossier, Hit, IngestReport
from archivekg.domain.settings import Settings
from archivekg.exchange.jsonl import write_jsonl
from archivekg.exchange.output import output
from archivekg.people import People
from archivekg.pipeline.progress import Listener, Progress, silent
from archivekg.store import batches, dossier, gallery, search
from archivekg.store.access import Audience
from archivekg.store.database import connect, put_setting, setting, transaction
from archivekg.store.neo4j.connection import Neo4jTarget
from archivekg.store.view import GraphView, snapshot

if TYPE_CHECKING:
    from archivekg.store.neo4j.sync import SyncReport

SAMPLE = Path(__file__).parent / "sample"
AnyPath = str | os.PathLike[str]


class Archive:
    """One archive folder. Methods that add to it create it; nothing needs closing."""

    def __init__(
        self,
        folder: AnyPath,
        settings: Settings | None = None,
        progress: Listener = silent,
    ) -> None:
        self.folder = Path(folder).absolute()
        self.settings = settings or Settings.from_environment()
        self._progress = progress
        self.people = People(self.folder, self.settings, progress)

    def ingest(
        self,
        *paths: AnyPath,
        names: Sequence[str] = (),
        workers: int | None = None,
        retry: bool = False,
    ) -> IngestReport:
        """Take files, folders and ZIPs through all five layers, then to Neo4j if it is configured.

        `names` join the archive's spelling hints for speech. `retry` reads failed and partial
        files again. A bad file raises nothing: the report gives its cause.
        """
        from archivekg.pipeline.ingest import ingest
        from archivekg.pipeline.run import exclusive_run
        from archivekg.pipeline.sources import checked_paths

        given = checked_paths(paths, self.folder)
        with exclusive_run(self.folder, self.settings, self._progress, workers) as run:
            with transaction(run.db):
                gallery.add_hints(run.db, names)
            batch = ingest(run, given, retry)
            with snapshot(run.db, "staff") as view:
                files, totals = tuple(batches.outcomes(run.db, batch)), view.totals()
        return IngestReport(batch, files, totals, self._sync_if_configured())

    def _sync_if_configured(self) -> str | None:
        target = Neo4jTarget.from_environment()
        if target is None:
            return None
        # A server that was last given the public graph is not sent more unasked.
        with connect(self.folder) as db:
            public = setting(db, _last_audience(target)) == "public"
        try:
            report = self.sync_neo4j(target, "public" if public else "export")
        except ArchiveKGError as error:
            return f"not synced: {error}. The archive is complete; run `archivekg neo4j sync` later"
        return f"synced: {report.written} written, {report.removed} removed"

    def demo(self) -> IngestReport:
        """Ingest the sample that comes with archivekg."""
        return self.ingest(SAMPLE)

    @contextmanager
    def graph(self, audience: Audience = "staff") -> Iterator[GraphView]:
        """A snapshot with `records()`, `entities()`, `facts()`, `content(id)` and `faces(id)`."""
        with connect(self.folder) as db, snapshot(db, audience) as view:
            yield view

    def status(self) -> ArchiveStatus:
        with self.graph() as view:
            return batches.archive_status(view)

    def search(self, query: str, limit: int = 10) -> list[Hit]:
        """The records that hold every word, or "quoted phrase", best first."""
        if limit < 1:
            raise UsageError(f"limit must be at least 1, not {limit}")
        with self.graph() as view:
            return search.search(view, query, limit)

    def show(self, name: str) -> list[Dossier]:
        """A dossier for each entity that has this name, alias or id."""
        with self.graph() as view:
            return dossier.dossiers(view, name)

    def similar_names(self, name: str) -> list[str]:
        with self.graph() as view:
            return dossier.similar_names(view, name)

    def export(self, out: AnyPath, format: str = "jsonl", audience: Audience = "export") -> None:
        """Write the archive to a file, or to standard output if `out` is "-"."""
        if format != "jsonl":
            raise UsageError(f"unknown format {format!r}; the formats are: jsonl")
        with self.graph(audience) as view, output(out, self.folder) as stream:
            write_jsonl(view, stream)

    def sync_neo4j(
        self, target: Neo4jTarget | None = None, audience: Audience = "export"
    ) -> "SyncReport":
        """Bring Neo4j's copy up to date. `target` defaults to the NEO4J_* variables."""
        target = target or Neo4jTarget.from_environment()
        if target is None:
            raise UsageError("set NEO4J_URI, NEO4J_USERNAME and NEO4J_PASSWORD; see docs/neo4j.md")
        from archivekg.store.neo4j.sync import sync

        self._progress(Progress("Syncing Neo4j", 0, 1))
        with connect(self.folder) as db:
            put_setting(db, _last_audience(target), audience)
            with snapshot(db, audience) as view:
                report = sync(view, target)
        self._progress(Progress("Syncing Neo4j", 1, 1))
        return report


def _last_audience(target: Neo4jTarget) -> str:
    """The setting's name. It is a digest, as a mistyped address can hold a password."""
    return stable_id("neo4j_audience", target.uri, target.database)
