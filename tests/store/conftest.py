import re

import pytest

from archivekg import Archive
from archivekg.domain.content import Content, Preprocessed
from archivekg.domain.graph import Fact
from archivekg.domain.identity import Alignment, Observations
from archivekg.domain.mentions import Mention, Statement
from archivekg.domain.records import Place, Record, Segment
from archivekg.store import facts, records
from archivekg.store.database import connect, transaction


@pytest.fixture
def archive(tmp_path):
    return Archive(tmp_path / "archive")


@pytest.fixture
def add(archive):
    """Stores a record without any model: a line is a page, and a sentence.

    `names` maps each name in the text to its entity; two on a line make a `met_with` fact.
    """

    def store(name, lines, names=None, access="unreviewed"):
        text = "\n".join(lines)
        spans = [match.span() for match in re.finditer(".+", text)]
        segments = [Segment(line, Place(page)) for page, line in enumerate(lines, 1)]
        content = Content(text, segments, spans)
        found = re.finditer("|".join(map(re.escape, names)), text) if names else ()
        mentions = [Mention(*match.span(), "Person", match[0]) for match in found]
        entities = [names[mention.text] for mention in mentions]
        statements, stated = [], []
        for span in spans:
            on_line = [i for i, m in enumerate(mentions) if span[0] <= m.start < span[1]]
            if len(on_line) == 2:
                statements.append(Statement(on_line[0], "met_with", on_line[1], 0.9, span))
                head, tail = (entities[i] for i in on_line)
                stated.append(Fact(f"{head}>{tail}", head, "met_with", tail, "extracted", 0.9))
        with connect(archive.folder, create=True) as db, transaction(db):
            id, _ = records.add_file(db, name, name, None)
            record = Record(id, name, (name,), "done", kind="document")
            records.save_reading(db, Preprocessed(record, content, spans, [], {}))
            seen = Observations(id, text, mentions, None, statements)
            facts.save_graph(db, seen, content, Alignment(entities), stated)
            records.mark(db, id, stage="finished", access=access)
        return id

    return store
