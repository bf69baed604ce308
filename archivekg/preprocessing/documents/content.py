"""What every document reader returns: located text, and pictures that no model has seen yet."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from archivekg.domain.dates import DateRange, parse_date
from archivekg.domain.records import Box, Place, Reading, Segment

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Image = NDArray[np.uint8]

# Maps a point of a picture, in fractions of its width and height, to the page.
Placement = Callable[[float, float], tuple[float, float]]
FIRST_PAGE = Place(page=1)


@dataclass(frozen=True, slots=True)
class Picture:
    page: int
    # How many of the document's segments come before it.
    position: int
    # Decodes it, when it is wanted. A TIFF may hold several images.
    open: Callable[[], Iterable["Image"]]
    # None where text flows, so that the picture has no fixed place on a page.
    placement: Placement | None = None
    # True for a scan that lies under its own text layer.
    transcribed: bool = False


@dataclass(slots=True)
class Document:
    reading: Reading = field(default_factory=lambda: Reading("document"))
    pictures: list[Picture] = field(default_factory=list)
    _unplaced: set[bytes] = field(default_factory=set)

    def add(self, text: str, place: Place = FIRST_PAGE, continues: bool = False) -> None:
        """Append a paragraph, unless it is blank."""
        # Wide gaps stay, as they part the names in a Chinese list.
        if text := " ".join(text.splitlines()).strip():
            self.reading.segments.append(Segment(text, place, continues=continues))

    def add_row(self, cells: Iterable[str], place: Place = FIRST_PAGE) -> None:
        self.add("; ".join(filter(None, map(str.strip, cells))), place)

    def add_picture(
        self,
        data: bytes,
        page: int = 1,
        placement: Placement | None = None,
        transcribed: bool = False,
    ) -> None:
        """Note an image file that stands after the text so far. A repeated logo counts once."""
        if placement is None:
            if data in self._unplaced:
                return
            self._unplaced.add(data)

        def decode() -> Iterator["Image"]:
            from archivekg.preprocessing.pages.images import open_pages

            return open_pages(io.BytesIO(data))

        position = len(self.reading.segments)
        self.pictures.append(Picture(page, position, decode, placement, transcribed))

    def adopt_pictures(self, part: "Document") -> None:
        """Take over the pictures of a part whose text has just been added."""
        position = len(self.reading.segments)
        self.pictures += [replace(picture, position=position) for picture in part.pictures]

    def describe(self, title: str | None, source: str | None, date: str | None = None) -> None:
        """Set the file's own metadata. Blank values leave what is there."""
        reading = self.reading
        reading.title = " ".join((title or "").split()) or reading.title
        reading.source = " ".join((source or "").split()) or reading.source
        reading.date = _date(date) or reading.date


def bounds(points: Iterable[tuple[float, float]]) -> Box:
    xs, ys = zip(*points, strict=True)
    return round(min(xs), 1), round(min(ys), 1), round(max(xs), 1), round(max(ys), 1)


def _date(text: str | None) -> DateRange | None:
    date = parse_date(text.strip()) if text else None
    # Office writes the zero of the Windows clock for a date that was never set.
    return date if date and date.earliest.year != 1601 else None
