import re
from dataclasses import replace

import pytest

from archivekg.alignment.aligner import Aligner
from archivekg.domain.dates import parse_date
from archivekg.domain.mentions import Statement
from archivekg.pipeline.clustering import observe
from archivekg.store.registry import SqliteRegistry

TYPES = {"P": "Person", "O": "Organization", "L": "Place", "D": "Date", "T": "Position"}
TYPES |= {"E": "Event", "W": "Work", "?": "ENT"}
MARKED = re.compile(r"\[(.) ([^\]]+)\]")


def unmark(marked):
    """A row from text in which `[P Abraham Lincoln]` is a Person."""
    text, spans = "", []
    pieces = MARKED.split(marked)
    for before, letter, name in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        text += before
        spans.append({"start": len(text), "end": len(text) + len(name), "label": TYPES[letter]})
        text += name
    return {"text": text + pieces[-1], "entities": spans}


class Shelf:
    """Aligns records one after another, with the real encoder and the shipped weights."""

    def __init__(self, aligner):
        self.aligner, self.registry = aligner, SqliteRegistry.in_memory()
        self.alignments = []

    def add(self, marked, *statements, date=None, **fields):
        """A statement is head, relation, tail and maybe confidence. Returns the entities."""
        record = f"r{len(self.alignments)}"
        stated = [Statement(h, r, t, *(sure or [0.95]), (0, 0)) for h, r, t, *sure in statements]
        seen = observe(record, unmark(marked))
        seen = replace(seen, statements=stated, date=date and parse_date(date), **fields)
        self.alignments.append(self.aligner.align(seen, self.registry))
        self.registry.add(record, self.last)
        return self.last.entities

    @property
    def last(self):
        return self.alignments[-1]


@pytest.fixture(scope="session")
def aligner():
    return Aligner()


@pytest.fixture
def shelf(aligner):
    return Shelf(aligner)


@pytest.fixture(scope="session")
def row():
    return unmark
