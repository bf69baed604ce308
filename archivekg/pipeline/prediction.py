"""Extraction on rows of plain text, outside any archive."""

from collections.abc import Iterable, Iterator

from archivekg.domain.content import Text
from archivekg.domain.ontology import LANGUAGES
from archivekg.pipeline.extraction import Extraction, Extractor
from archivekg.pipeline.rows import Row
from archivekg.preprocessing.text.language import detect_language
from archivekg.preprocessing.text.sentences import split_sentences

# Short rows are gathered until they fill the encoder's batches.
_CHARACTERS_A_GROUP = 30_000


def extract_rows(rows: Iterable[Row], extractor: Extractor) -> Iterator[Row]:
    for group in _groups(rows):
        texts = {}
        for number, row in enumerate(group):
            language = detect_language(row["text"])
            if language in LANGUAGES:
                texts[number] = Text(row["text"], language, split_sentences(row["text"]))
        found = dict(zip(texts, extractor.extract(list(texts.values())), strict=True))
        for number, row in enumerate(group):
            yield {"id": row.get("id"), "text": row["text"], **_labels(found.get(number))}


def _groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    group: list[Row] = []
    size = 0
    for row in rows:
        group.append(row)
        size += len(row["text"]) + 1
        if size >= _CHARACTERS_A_GROUP:
            yield group
            group, size = [], 0
    yield group


def _labels(found: Extraction | None) -> Row:
    if found is None:
        return {"entities": [], "relations": []}
    return {
        "entities": [
            {"start": m.start, "end": m.end, "label": m.type, "confidence": round(m.confidence, 3)}
            for m in found.mentions
        ],
        "relations": [
            {
                "head": s.head,
                "tail": s.tail,
                "label": s.relation,
                "confidence": round(s.confidence, 3),
            }
            for s in found.statements
        ],
    }
