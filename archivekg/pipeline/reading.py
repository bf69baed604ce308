"""Layer 1: reads each stored file in a worker, and commits the results in order of arrival."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from archivekg.domain.content import Content, Preprocessed
from archivekg.domain.ontology import LANGUAGES
from archivekg.domain.records import Face, Record
from archivekg.pipeline.progress import track
from archivekg.pipeline.run import Run
from archivekg.pipeline.versions import reading_version
from archivekg.pipeline.workers import Failure, Job, Result, run_on_files
from archivekg.preprocessing.engines import Engines
from archivekg.store import gallery, records
from archivekg.store.database import transaction


def preprocess(path: Path, name: str, engines: Engines) -> Preprocessed:
    """`path` is the archive's copy, which is named by its checksum."""
    from archivekg.preprocessing.reader import read_file
    from archivekg.preprocessing.text.describe import describe

    reading = read_file(path, name, engines)
    found = describe(reading, name)
    notes = list(reading.notes)
    if found.language not in (None, *LANGUAGES):
        notes.append(
            f"no facts were extracted: the language ({found.language}) is not Chinese or English"
        )
    if found.stamp:
        notes.append(f"restricted by the stamp {found.stamp}")
    record = Record(
        id=records.record_id(path.name),
        title=found.title,
        files=(name,),
        status="partial" if reading.problems else "done",
        access="restricted" if found.stamp else "unreviewed",
        kind=reading.kind,
        source=reading.source,
        language=found.language,
        date=found.date,
        summary=found.summary,
        keywords=found.keywords,
        problems=tuple(reading.problems),
        notes=tuple(notes),
    )
    content = Content(
        *(found.text, found.segments, found.spans),
        *(reading.pages, reading.duration, found.summary_sentences),
    )
    return Preprocessed(record, content, found.sentences, reading.faces, found.terms)


def _faces(path: Path, name: str, engines: Engines) -> list[Face]:
    from archivekg.preprocessing.reader import find_faces

    return find_faces(path, name, engines)


def _results(
    run: Run, stage: str, job: Job[Result], files: list[records.StoredFile]
) -> Iterator[tuple[records.StoredFile, Result | Failure]]:
    engines = Engines(run.settings, gallery.templates(run.db), gallery.hints(run.db))
    paths = [(run.originals.path(file.checksum), file.name) for file in files]
    with closing(run_on_files(job, paths, engines, run.workers)) as results:
        yield from zip(track(run.listener, stage, files, lambda f: f.name), results, strict=True)


def read_stored(run: Run) -> None:
    db, gallery_version = run.db, gallery.gallery_version(run.db)
    for file, result in _results(run, "Reading", preprocess, records.at_stage(db, "stored")):
        with transaction(db):
            if isinstance(result, Failure):
                records.save_failure(db, file.record, result.cause)
                version = reading_version(run.settings, None)
            else:
                records.save_reading(db, result)
                version = reading_version(run.settings, result.record.kind)
            records.mark(db, file.record, read_with=version, gallery_version=gallery_version)
    with transaction(db):
        records.restrict_attachments(db)


def rename_faces(run: Run) -> list[str]:
    """Templates of faces in records are not kept, so a new gallery means looking again.

    Returns a message for each file that could not be looked at; it is tried again next time.
    """
    db, version = run.db, gallery.gallery_version(run.db)
    problems = []
    for file, faces in _results(run, "Naming faces", _faces, records.with_stale_faces(db, version)):
        if isinstance(faces, Failure):
            problems.append(f"{file.name}: {faces.cause}")
            continue
        with transaction(db):
            records.save_faces(db, file.record, faces)
            records.mark(db, file.record, gallery_version=version)
    return problems
