"""`predict alignment`: rows with entity spans, aligned as if each were a record of one archive."""

from collections.abc import Iterable, Iterator

from archivekg.alignment.aligner import Aligner
from archivekg.domain.dates import parse_date
from archivekg.domain.identity import Observations
from archivekg.domain.mentions import Mention, Statement
from archivekg.domain.ontology import RELATIONS
from archivekg.models.meaning import read_meaning
from archivekg.pipeline.rows import Row
from archivekg.preprocessing.text.language import detect_language
from archivekg.preprocessing.text.sentences import split_sentences
from archivekg.preprocessing.text.textrank import digest
from archivekg.store.registry import SqliteRegistry


def cluster_rows(rows: Iterable[Row]) -> Iterator[Row]:
    """Each row with a `cluster` added to every span. Equal clusters name one entity."""
    aligner, registry = Aligner(), SqliteRegistry.in_memory()
    for number, row in enumerate(rows):
        clusters: list[str] = []
        if spans := row.get("entities", []):
            # Rows need no id, and two rows that share one are still two records.
            record = str(number)
            alignment = aligner.align(observe(record, row), registry)
            registry.add(record, alignment)
            clusters = alignment.entities
        entities = [span | {"cluster": c} for span, c in zip(spans, clusters, strict=True)]
        yield row | {"entities": entities}


def observe(record: str, row: Row) -> Observations:
    """Uses the row's `relations`, `date` and `source` too, where it has them."""
    text, spans = row["text"], [(span["start"], span["end"]) for span in row["entities"]]
    mentions = [
        Mention(start, end, str(span.get("label")), text[start:end])
        for span, (start, end) in zip(row["entities"], spans, strict=True)
    ]
    language = detect_language(text)
    sentences = split_sentences(text) or [(0, len(text))]
    found = digest([text[start:end] for start, end in sentences], language)
    encoder = "zh" if language == "zh" else "en"
    return Observations(
        record,
        text,
        mentions,
        read_meaning(encoder, text, sentences, spans, found.summary),
        statements=list(_statements(row, len(mentions))),
        source=str(row["source"]) if row.get("source") else None,
        date=parse_date(str(row["date"])) if row.get("date") else None,
        keywords=found.keywords,
    )


def _statements(row: Row, mentions: int) -> Iterator[Statement]:
    """Relations outside the ontology say nothing that alignment can use."""
    relations = row.get("relations")
    for relation in relations if isinstance(relations, list) else ():
        match relation:
            case {"head": int(head), "label": str(label), "tail": int(tail)} if (
                label in RELATIONS and head in range(mentions) and tail in range(mentions)
            ):
                given = relation.get("confidence")
                confidence = given if isinstance(given, float) else 1.0
                yield Statement(head, label, tail, confidence, (0, len(row["text"])))
