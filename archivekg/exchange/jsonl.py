"""The JSONL export: every record, entity and fact, one object a line."""

import json
from collections.abc import Iterator
from typing import IO, Any

from archivekg.domain.graph import Evidence, Fact
from archivekg.domain.plain import plain
from archivekg.domain.records import Face, Record, Segment
from archivekg.store.view import GraphView

Line = dict[str, Any]
# Python's splitlines() and some editors break a line at these, and JSON leaves them bare.
_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def json_line(value: object) -> str:
    return json.dumps(value, default=plain, ensure_ascii=False).translate(_LINE_BREAKS)


def write_jsonl(view: GraphView, out: IO[str]) -> None:
    for line in _lines(view):
        out.write(json_line(line) + "\n")


def _lines(view: GraphView) -> Iterator[Line]:
    for record in view.records():
        yield _record(record, view)
    for entity in view.entities():
        yield {"kind": "entity", **plain(entity)}
    for fact in view.facts():
        yield _fact(fact)


def _record(record: Record, view: GraphView) -> Line:
    content = view.content(record.id)
    fields = plain(record)
    medium = fields.pop("kind")
    return {
        "kind": "record",
        **fields,
        "type": medium,
        "duration": content.duration,
        "pages": content.pages,
        "text": content.text,
        "segments": [
            {**_segment(segment), "span": span}
            for segment, span in zip(content.segments, content.spans, strict=True)
        ],
        "faces": [_placed(face) for face in view.faces(record.id)],
    }


def _segment(segment: Segment) -> Line:
    line = _placed(segment)
    del line["continues"], line["witnesses"]
    if segment.witnesses:
        line["witnesses"] = [_segment(witness) for witness in segment.witnesses]
    return line


def _fact(fact: Fact) -> Line:
    line = {"kind": "fact", **plain(fact), "evidence": [_placed(e) for e in fact.evidence]}
    if not fact.path:
        del line["path"]
    return line


def _placed(value: Segment | Face | Evidence) -> Line:
    """The value's fields, with those parts of its place that it has set among them."""
    line = plain(value)
    place = plain(line.pop("place"))
    return line | {part: known for part, known in place.items() if known is not None}
