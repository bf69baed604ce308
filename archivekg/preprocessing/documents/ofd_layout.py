"""Where an OFD page's objects stand, and the lines that its scraps of text make."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from lxml import etree

from archivekg.domain.records import Box
from archivekg.preprocessing.documents.content import Placement, bounds

POINTS_PER_MM = 72 / 25.4
# How far a character reaches above and below its baseline, in ems.
_ASCENT, _DESCENT = 0.85, 0.15
# Gaps, in line heights: between two words, and between two columns or cells.
_WORD_GAP, _COLUMN_GAP = 0.2, 2.5


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    box: Box


def numbers(text: str) -> list[float]:
    return [float(number) for number in text.split()]


def placement(element: etree._Element, picture: bool = False) -> Placement:
    """Maps an object's own coordinates to points on the page. A picture is a unit square."""
    left, top, width, height = numbers(element.get("Boundary"))
    fill = [width, 0, 0, height, 0, 0] if picture else [1, 0, 0, 1, 0, 0]
    a, b, c, d, e, f = numbers(element.get("CTM", "")) or fill
    return lambda x, y: (
        (left + a * x + c * y + e) * POINTS_PER_MM,
        (top + b * x + d * y + f) * POINTS_PER_MM,
    )


def lines(objects: Iterable[etree._Element]) -> list[Line]:
    """Producers write a line, a word or one character to an object, in reading order."""
    found: list[Line] = []
    for run in (run for element in objects for run in _runs(element)):
        if found and (joined := _joined(found[-1], run)):
            found[-1] = joined
        else:
            found.append(run)
    return [line for line in found if line.text.strip()]


def _runs(element: etree._Element) -> Iterator[Line]:
    place, size = placement(element), float(element.get("Size"))
    x = y = 0.0
    for code in element.iter("{*}TextCode"):
        if text := code.text:
            x, y = float(code.get("X", x)), float(code.get("Y", y))
            across, down = (
                list(islice(_steps(code.get(name, "")), len(text) - 1))
                for name in ("DeltaX", "DeltaY")
            )
            if not across and not down:
                across = [_advance(character, size) for character in text[:-1]]
            xs = (x, x + sum(across) + _advance(text[-1], size))
            ys = (y - _ASCENT * size, y + sum(down) + _DESCENT * size)
            yield Line(text, bounds(place(x, y) for x in xs for y in ys))


def _advance(character: str, size: float) -> float:
    return size / 2 if character.isascii() else size


def _steps(deltas: str) -> Iterator[float]:
    """The distances between characters. `g 3 4.5` stands for 4.5 three times."""
    tokens = iter(deltas.split())
    for token in tokens:
        count, step = (int(next(tokens)), next(tokens)) if token == "g" else (1, token)
        yield from (float(step) for _ in range(count))


def _joined(line: Line, run: Line) -> Line | None:
    height = line.box[3] - line.box[1]
    gap = run.box[0] - line.box[2]
    level = line.box[1] < (run.box[1] + run.box[3]) / 2 < line.box[3]
    if not level or not -height < gap < _COLUMN_GAP * height:
        return None
    between_words = gap > _WORD_GAP * height and (line.text[-1] + run.text[0]).isascii()
    text = line.text + (" " if between_words or gap > 0.9 * height else "") + run.text
    return Line(text, bounds([line.box[:2], line.box[2:], run.box[:2], run.box[2:]]))
