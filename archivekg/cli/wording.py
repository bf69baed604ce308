"""Results as lines for a person to read."""

from collections.abc import Iterator, Sequence

from archivekg.domain.graph import Entity, Evidence, Fact, Step
from archivekg.domain.places import clock
from archivekg.domain.records import Place, Record
from archivekg.domain.reports import ArchiveStatus, Dossier, Hit, IngestReport, Totals

_OUTCOMES = (
    "done",
    "partial",
    "failed",
    "waiting",
    "unchanged",
    "duplicate",
    "unpacked",
    "skipped",
)
# Past this many, files that need no attention are only counted.
_FILES_LISTED = 40
_CITATIONS_A_FACT = 2
_RECORDS_LISTED = 10
_QUOTE_LENGTH = 240


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _outcomes(counts: dict[str, int]) -> str:
    parts = ", ".join(f"{counts[word]:,} {word}" for word in _OUTCOMES if word in counts)
    return _count(sum(counts.values()), "file") + (f": {parts}" if parts else "")


def _totals(totals: Totals) -> str:
    return (
        f"The archive holds {_count(totals.records, 'record')}, "
        f"{_count(totals.entities, 'entity', 'entities')} and {_count(totals.facts, 'fact')} "
        f"({totals.inferred:,} inferred)."
    )


def _place(place: Place) -> Iterator[str]:
    if place.start is not None:
        yield clock(place.start)
    if place.page is not None:
        yield f"page {place.page}"
    if place.box is not None:
        yield "box " + " ".join(str(round(edge)) for edge in place.box)


def _citation(evidence: Evidence, record: Record) -> str:
    return ", ".join([record.files[0], *_place(evidence.place)])


def _quote(text: str) -> str:
    return f"“{text if len(text) <= _QUOTE_LENGTH else text[:_QUOTE_LENGTH] + '…'}”"


def ingest_lines(report: IngestReport) -> Iterator[str]:
    for file in report.files:
        remarks = "; ".join((*file.problems, *file.notes))
        if len(report.files) <= _FILES_LISTED or file.problems or file.access == "restricted":
            yield f"{file.outcome:<10} {file.name}" + (f"  ({remarks})" if remarks else "")
    yield f"{_outcomes(report.outcomes)}."
    yield _totals(report.totals)
    if report.neo4j:
        yield f"Neo4j {report.neo4j}."


def status_lines(status: ArchiveStatus) -> Iterator[str]:
    yield _totals(status.totals)
    if status.restricted:
        yield f"Restricted, and so left out of exports: {_count(status.restricted, 'record')}."
    if status.waiting:
        yield f"Waiting: {_count(status.waiting, 'record')}. The next ingest takes them up."
    for batch in status.batches:
        state = "" if batch.finished else " (unfinished)"
        yield f"Batch {batch.number}, {batch.started}{state}: {' '.join(batch.paths)}"
        yield f"  {_outcomes(batch.outcomes)}"
    for record in status.failures:
        yield f"{record.status:<10} {record.files[0]}  ({'; '.join(record.problems)})"


def hit_lines(hits: Sequence[Hit]) -> Iterator[str]:
    if not hits:
        yield "Nothing found."
    for hit in hits:
        record = hit.record
        details = [record.id, record.date.original if record.date else "", _restriction(record)]
        yield f"{record.title}  [{', '.join(filter(None, details))}]"
        for passage in hit.passages:
            yield f"  {_quote(passage.quote)}  {_citation(passage, record)}"


def _restriction(record: Record) -> str:
    return "restricted" if record.access == "restricted" else ""


def dossier_lines(dossiers: Sequence[Dossier]) -> Iterator[str]:
    for number, dossier in enumerate(dossiers):
        entity = dossier.entity
        if number:
            yield ""
        yield f"{_name(entity, dossier)}  [{entity.type}, {entity.id}]"
        if entity.aliases:
            yield f"Also written: {'; '.join(entity.aliases)}"
        for fact in dossier.facts:
            yield from _fact_lines(fact, dossier)
        yield f"In {_count(len(entity.records), 'record')}:"
        for seen in sorted(dossier.appearances, key=lambda a: -a.count)[:_RECORDS_LISTED]:
            how = f"face, suggested, {seen.confidence:.2f}" if seen.how == "face" else ""
            where = _citation(seen.evidence, dossier.records[seen.evidence.record])
            yield f"  {where}  ({how or _count(seen.count, 'mention')})"
        if len(dossier.appearances) > _RECORDS_LISTED:
            yield "  and more: --json lists them all"


def _name(entity: Entity, dossier: Dossier) -> str:
    scope = dossier.entities.get(entity.scope or "")
    return f"{entity.name} ({scope.name})" if scope else entity.name


def _link(link: Fact | Step, dossier: Dossier) -> str:
    head, tail = (_name(dossier.entities[end], dossier) for end in (link.head, link.tail))
    return f"{head} —{link.relation}→ {tail}"


def _fact_lines(fact: Fact, dossier: Dossier) -> Iterator[str]:
    when = f"{fact.time.original}: " if fact.time else ""
    post = f", as {fact.position}" if fact.position else ""
    yield f"  {when}{_link(fact, dossier)}{post}  [{fact.origin}, {fact.confidence:.2f}]"
    for step in fact.path:
        yield f"      because {_link(step, dossier)}"
    shown = fact.evidence if fact.path else fact.evidence[:_CITATIONS_A_FACT]
    for evidence in shown:
        quote = "" if fact.path else f"{_quote(evidence.quote)}  "
        yield f"      {quote}{_citation(evidence, dossier.records[evidence.record])}"
    if more := len(fact.evidence) - len(shown):
        yield f"      and {_count(more, 'more passage')}"
