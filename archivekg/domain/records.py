"""What reading a file yields: text and faces, each with its place."""

from dataclasses import dataclass, field
from typing import Literal

from archivekg.domain.dates import DateRange

Kind = Literal["video", "audio", "image", "document"]
Status = Literal["done", "partial", "failed"]
Access = Literal["open", "unreviewed", "restricted"]
# "screen" is OCR on video frames; "merged" reconciles that with speech.
Source = Literal["text", "ocr", "speech", "screen", "subtitle", "merged"]
Box = tuple[float, float, float, float]


@dataclass(frozen=True, slots=True)
class Place:
    """Where something stands in its file.

    Pages count from 1. A box is left, top, right, bottom from the top left corner of the page
    or frame as displayed: pixels, or points in a PDF. `start` and `end` are seconds.
    """

    page: int | None = None
    box: Box | None = None
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True, slots=True)
class Segment:
    """A line, cue or paragraph."""

    text: str
    place: Place = field(default_factory=Place)
    source: Source = "text"
    confidence: float = 1.0
    # True if this runs on from the segment before, like a paragraph's second line.
    continues: bool = False
    # For merged text, the speech and screen readings that it was made from.
    witnesses: tuple["Segment", ...] = ()


@dataclass(frozen=True, slots=True)
class Face:
    """A face seen in a record. Its template is never kept."""

    place: Place
    name: str | None = None
    score: float | None = None
    confirmed: bool = False


@dataclass(frozen=True, slots=True)
class PageSize:
    """The extent of a page or video frame, in the units of its boxes."""

    page: int
    width: float
    height: float


@dataclass(slots=True)
class Reading:
    """One file's content, in reading order."""

    kind: Kind
    segments: list[Segment] = field(default_factory=list)
    faces: list[Face] = field(default_factory=list)
    pages: list[PageSize] = field(default_factory=list)
    duration: float | None = None
    title: str | None = None
    # Who or what the file says it came from: an author, sender or camera.
    source: str | None = None
    # From the file's own metadata: EXIF, a container tag, a mail header, document properties.
    date: DateRange | None = None
    # Parts that could not be read. Any problem makes the record partial.
    problems: list[str] = field(default_factory=list)
    # Normal outcomes worth telling, such as "no speech".
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Record:
    """One archival item as the archive holds it. Segments and faces are queried apart."""

    id: str
    title: str
    files: tuple[str, ...]
    status: Status
    access: Access = "unreviewed"
    reference: str | None = None
    kind: Kind | None = None
    source: str | None = None
    language: str | None = None
    date: DateRange | None = None
    summary: str = ""
    keywords: tuple[str, ...] = ()
    # Each topic is its leading words, joined by ", ".
    topics: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
