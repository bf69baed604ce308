"""Reading order: prose down its columns, tables and forms along their rows.

Lines are gathered into blocks. A block is due once those above it and to its left are read. Of
the blocks that are due, the highest comes next, unless a column of prose is being followed down.
Nothing depends on a clean cut through the page, which newspapers rarely have.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from archivekg.domain.places import union
from archivekg.domain.script import HAN
from archivekg.preprocessing.pages.lines import INDENT, SHORTEST_WRAPPED, Line, alike

Mask = NDArray[np.bool_]
_HAN_PUNCTUATION = re.compile("[，。；、！？]")


class _Blocks:
    """Runs of prose, and lines on their own. Each test compares one block with all."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = _runs_of_prose(lines)
        self.size = np.array([block[0].size for block in self.lines])
        self.prose = np.array([len(block) > 1 for block in self.lines])
        boxes = np.array([union(line.frame for line in block) for block in self.lines])
        # Drawn in a little, so that neighbours that touch are still apart.
        inset = np.minimum(self.size, (boxes[:, 2:] - boxes[:, :2]).min(axis=1)) / 4
        self.left, self.top = boxes[:, :2].T + inset
        self.right, self.bottom = boxes[:, 2:].T - inset

    def stacked(self, i: int) -> Mask:
        return np.asarray((self.left < self.right[i]) & (self.right > self.left[i]))

    def abreast(self, i: int) -> Mask:
        return np.asarray((self.top < self.bottom[i]) & (self.bottom > self.top[i]))

    def after(self, i: int) -> Mask:
        stacked = self.stacked(i)
        beside = self.abreast(i) & (self.left > self.left[i])
        return np.asarray(np.where(stacked, self.top > self.top[i], beside))

    def highest(self, among: Mask) -> int:
        return int(np.where(among, self.top, np.inf).argmin())

    def ends_section(self, column: int, beside: int, below: int) -> bool:
        """Columns that end level, above a heading, are all read before it."""
        balanced = abs(self.bottom[column] - self.bottom[beside]) < 2 * self.size[column]
        return bool(balanced and self.bottom[beside] < self.top[below] and not self.prose[below])

    def in_columns(self) -> Mask:
        """Prose that has prose beside it, with the headings and short lines that go with it."""
        found = np.zeros(len(self.lines), bool)
        for i in np.flatnonzero(self.prose).tolist():
            found[i] = (self.prose & self.abreast(i) & ~self.stacked(i)).any()
        under, over = np.zeros_like(found), np.zeros_like(found)
        pending = [(i, i) for i in np.flatnonzero(found).tolist()]
        while pending:
            i, column = pending.pop()
            left, right = self.left[column], self.right[column]
            slack = 2 * self.size[i]
            within = (self.left > left - slack) & (self.right < right + slack)
            column_below = within & self.stacked(i) & (self.top > self.top[i])
            column_above = within & self.stacked(i) & (self.top < self.top[i])
            under |= column_below
            over |= column_above
            # A running head or foot stands off from the column. A caption has it on both sides.
            heads = column_above & (self.top[i] - self.bottom < slack)
            tails = column_below & (self.top - self.bottom[i] < 0.6 * slack)
            prose = self.prose & (column_above | column_below)
            joins = ~found & (heads | tails | prose | (under & over))
            found |= joins
            pending += [(joined, column) for joined in np.flatnonzero(joins).tolist()]
        return found


def reading_order(lines: Sequence[Line]) -> list[Line]:
    if not lines:
        return []
    blocks = _Blocks(lines)
    count = len(blocks.lines)
    in_columns = blocks.in_columns()
    waits = np.zeros(count, int)
    for i in range(count):
        waits += blocks.after(i)
    unread = np.ones(count, bool)
    ordered: list[Line] = []
    last = None
    for _ in range(count):
        # Overlapping blocks can wait on one another; then the least hindered goes first.
        due = unread & (waits == waits[unread].min())
        if last is not None and in_columns[last]:
            lower = due & in_columns & (blocks.left < blocks.right[last])
            if lower.any() and not blocks.ends_section(
                last, blocks.highest(due), blocks.highest(lower)
            ):
                due = lower
        last = blocks.highest(due)
        ordered += blocks.lines[last]
        unread[last] = False
        waits -= blocks.after(last)
    return ordered


def _runs_of_prose(lines: Sequence[Line]) -> list[list[Line]]:
    lines = sorted(lines, key=lambda line: (line.middle, line.frame))
    left, right = (np.array([line.frame[side] for line in lines]) for side in (0, 2))
    middle = np.array([line.middle if line.level else np.inf for line in lines])

    def neighbour(line: Line, direction: int) -> int | None:
        """The one line that stands in the next row down or up."""
        distance = direction * (middle - line.middle) / line.size
        overlap = np.minimum(right, line.frame[2]) - np.maximum(left, line.frame[0])
        # A paragraph's last word may end before the indent of its first line.
        stacked = (overlap > line.size / 2) | (abs(left - line.frame[0]) < INDENT * line.size)
        near = np.flatnonzero((distance > 0.5) & (distance < 2.8) & stacked)
        row = near[distance[near] < distance[near].min(initial=np.inf) + 0.5]
        return int(row[0]) if len(row) == 1 else None

    chains: dict[int, list[Line]] = {}
    for index, line in enumerate(lines):
        above = neighbour(line, -1)
        if above in chains and _joins(chains[above], line) and neighbour(lines[above], 1) == index:
            chains[index] = chains.pop(above)
        chains.setdefault(index, []).append(line)
    return [
        group
        for chain in chains.values()
        for group in ([chain] if _is_prose(chain) else ([line] for line in chain))
    ]


def _joins(chain: Sequence[Line], line: Line) -> bool:
    last = chain[-1]
    if not (last.level and line.level and alike(last.size, line.size)):
        return False
    if len(chain) > 1 and line.middle - last.middle > 1.5 * (last.middle - chain[-2].middle):
        return False
    if last.width > SHORTEST_WRAPPED * last.size and (
        last.width > 0.7 * line.width or line.text[0].islower()
    ):
        return True
    # The last line is the short end of a paragraph, and the column goes on as wide as before.
    widest = max(each.width for each in chain[-3:])
    return len(chain) > 1 and 0.6 < line.width / widest < 1.4


def _is_prose(lines: Sequence[Line]) -> bool:
    """Tells running text from a stack of table cells."""
    text = "".join(line.text for line in lines)
    if _HAN_PUNCTUATION.search(text) or any(line.text[0].islower() for line in lines[1:]):
        return True
    # Older Chinese has no punctuation, but fills every line.
    widest = max(line.width for line in lines)
    full = sum(widest - line.width < 1.5 * line.size for line in lines)
    return full > max(2, len(lines) / 2) and len(HAN.findall(text)) > 0.8 * len(text)
