"""Layers 2 to 4: extracts from each read record and aligns it with all that came before."""

import sqlite3
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from archivekg.domain.content import Content, Text
from archivekg.domain.dates import parse_date
from archivekg.domain.errors import ArchiveKGError
from archivekg.domain.graph import Fact
from archivekg.domain.identity import Alignment, Observations
from archivekg.domain.ids import stable_id
from archivekg.domain.mentions import Mention, Statement
from archivekg.domain.ontology import LANGUAGES, RELATIONS
from archivekg.domain.records import Record
from archivekg.pipeline.progress import track
from archivekg.pipeline.run import Run
from archivekg.pipeline.versions import extraction_version
from archivekg.store import facts, records
from archivekg.store.database import transaction
from archivekg.store.registry import SqliteRegistry
from archivekg.store.rows import dump

if TYPE_CHECKING:
    from archivekg.alignment.aligner import Aligner
    from archivekg.pipeline.extraction import Extractor


class Linker:
    """Loads the models on first use: a batch of photographs never needs them."""

    def __init__(self, run: Run) -> None:
        self._run = run

    @cached_property
    def _extractor(self) -> "Extractor":
        from archivekg.pipeline.extraction import Extractor

        return Extractor(self._run.settings)

    @cached_property
    def _aligner(self) -> "Aligner":
        from archivekg.alignment.aligner import Aligner

        return Aligner()

    def observe(self, record: Record, content: Content, faces: list[str]) -> Observations | None:
        sentences = list(facts.sentences_of(self._run.db, record.id))
        if record.language not in LANGUAGES or not sentences:
            return None
        text = Text(content.text, record.language, sentences, content.summary_sentences)
        (found,) = self._extractor.extract([text])
        return Observations(
            *(record.id, content.text, found.mentions, found.meaning, found.statements),
            *(record.kind, record.source, record.date),
            *(_keywords(text, found.mentions), record.topics, faces),
        )

    def link(self, record_id: str) -> None:
        db = self._run.db
        record, content, faces = records.read_record(db, record_id)
        outcome = {"stage": "finished", "extracted_with": extraction_version(self._run.settings)}
        try:
            seen = self.observe(record, content, faces)
            alignment = seen and self._aligner.align(seen, SqliteRegistry(db))
        except (ArchiveKGError, ImportError, OSError, sqlite3.Error):
            raise
        except Exception as error:
            # Left unfinished, this one record would stop every later ingest too.
            seen = alignment = None
            problem = f"no facts were extracted: unexpected {type(error).__name__}: {error}"
            outcome |= {"status": "partial", "problems": dump([*record.problems, problem])}
        with transaction(db):
            if seen and alignment:
                stated = [_fact(statement, seen, alignment) for statement in seen.statements]
                facts.save_graph(db, seen, content, alignment, stated)
                outcome["keywords"] = dump(seen.keywords)
            records.mark(db, record_id, **outcome)


def link_read(run: Run) -> None:
    linker = Linker(run)
    for file in track(
        run.listener, "Extracting", records.at_stage(run.db, "read"), lambda f: f.name
    ):
        linker.link(file.record)


def _keywords(text: Text, mentions: Sequence[Mention]) -> tuple[str, ...]:
    """TextRank again, now that the names are known: a segmenter often cuts through them."""
    from archivekg.preprocessing.text.textrank import digest

    names = {m.text for m in mentions if m.type not in ("Date", "Position") and len(m.text) > 1}
    sentences = [text.text[start:end] for start, end in text.sentences]
    return digest(sentences, text.language, names).keywords


def _fact(statement: Statement, seen: Observations, alignment: Alignment) -> Fact | None:
    """Statements are one fact if they agree in entities, relation, position and time."""
    head, tail = alignment.entities[statement.head], alignment.entities[statement.tail]
    if head == tail:
        return None
    if RELATIONS[statement.relation].symmetric:
        head, tail = sorted((head, tail))
    post, position = None, None
    if statement.position is not None:
        post = alignment.entities[statement.position]
        position = seen.mentions[statement.position].text
    time = None if statement.time is None else parse_date(seen.mentions[statement.time].text)
    days = time and (time.earliest.isoformat(), time.latest.isoformat())
    return Fact(
        stable_id("f", head, statement.relation, tail, post, days),
        *(head, statement.relation, tail, "extracted", statement.confidence),
        position=position,
        time=time,
    )
