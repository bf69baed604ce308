"""Everything that a record's text and metadata say about the record itself."""

from dataclasses import dataclass

from archivekg.domain.dates import DateRange
from archivekg.domain.mentions import Span
from archivekg.domain.records import Reading, Segment
from archivekg.preprocessing.text.cleaning import clean
from archivekg.preprocessing.text.compose import compose
from archivekg.preprocessing.text.dating import record_date
from archivekg.preprocessing.text.furniture import defer_furniture
from archivekg.preprocessing.text.language import detect_language
from archivekg.preprocessing.text.sentences import split_sentences
from archivekg.preprocessing.text.stamps import find_stamp
from archivekg.preprocessing.text.textrank import digest
from archivekg.preprocessing.text.titles import record_title


@dataclass(frozen=True, slots=True)
class Description:
    segments: list[Segment]
    text: str
    # Where each segment stands in the text.
    spans: list[Span]
    sentences: list[Span]
    language: str | None
    title: str
    date: DateRange | None
    summary: str
    # Indices into `sentences`.
    summary_sentences: tuple[int, ...]
    keywords: tuple[str, ...]
    # Counts of the commonest content words: the record as a topic model sees it.
    terms: dict[str, int]
    # A classification marking, as written.
    stamp: str | None


def describe(reading: Reading, name: str) -> Description:
    """`name` is the user's name for the file."""
    segments = defer_furniture(clean(reading.segments))
    text, spans = compose(segments)
    sentence_spans = split_sentences(text)
    sentences = [text[start:end] for start, end in sentence_spans]
    language = detect_language(text)
    found = digest(sentences, language)
    summary = "".join(
        sentences[index] + ("" if sentences[index][-1] in "。！？；，" else " ")
        for index in found.summary
    )
    return Description(
        segments=segments,
        text=text,
        spans=spans,
        sentences=sentence_spans,
        language=language,
        title=record_title(reading, name, text),
        date=record_date(reading, name, sentences),
        summary=summary.rstrip(),
        summary_sentences=found.summary,
        keywords=found.keywords,
        terms=dict(found.terms),
        stamp=find_stamp(reading.segments),
    )
