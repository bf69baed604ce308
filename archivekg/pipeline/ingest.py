"""The main job. Each step commits as it goes and takes up whatever an earlier run left undone."""

from collections.abc import Sequence
from pathlib import Path

from archivekg.pipeline.inference import settle_graph
from archivekg.pipeline.intake import take_in
from archivekg.pipeline.linking import link_read
from archivekg.pipeline.progress import Progress
from archivekg.pipeline.reading import read_stored, rename_faces
from archivekg.pipeline.run import Run
from archivekg.pipeline.sources import display_name
from archivekg.pipeline.topics import assign_topics
from archivekg.pipeline.versions import extraction_version, reading_version
from archivekg.store import batches, facts, records
from archivekg.store.database import transaction


def ingest(run: Run, paths: Sequence[Path], retry: bool) -> int:
    """Returns the batch's number."""
    batch = batches.open_batch(run.db, (display_name(str(path)) for path in paths))
    take_in(run, batch, paths, retry)
    _reopen_outdated(run, batch, retry)
    rename_faces(run)
    read_stored(run)
    run.listener(Progress("Finding topics", 0, 1))
    assign_topics(run.db)
    run.listener(Progress("Finding topics", 1, 1))
    link_read(run)
    run.listener(Progress("Reasoning", 0, 1))
    settle_graph(run.db)
    run.listener(Progress("Reasoning", 1, 1))
    batches.close_batch(run.db, batch)
    return batch


def _reopen_outdated(run: Run, batch: int, retry: bool) -> None:
    """Sends a record of this batch back to the first stage whose models have changed."""
    with transaction(run.db):
        for record, kind, status, read_with, extracted_with in records.batch_versions(
            run.db, batch
        ):
            if read_with != reading_version(run.settings, kind) or (retry and status != "done"):
                records.mark(run.db, record, stage="stored")
            elif status != "failed" and extracted_with != extraction_version(run.settings):
                records.mark(run.db, record, stage="read")
            else:
                continue
            # At once, so that no record is aligned with what another is about to replace.
            facts.forget_graph(run.db, record)
            batches.relist_as_new(run.db, batch, record)
