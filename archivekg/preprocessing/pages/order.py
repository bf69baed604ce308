"""Reading order: prose down its columns, tables and forms along their rows.

Lines are gathered into paragraphs, and the page is cut again and again along the blank
stretches between them.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from archivekg.domain.records import Box
from archivekg.domain.script import HAN
from archivekg.preprocessing.pages.geometry import union
from archivekg.preprocessing.pages.lines import SHORTEST_WRAPPED, Line, alike

_ACROSS, _DOWN = 0, 1
_HAN_PUNCTUATION = re.compile("[，。；、！？]")


@dataclass(frozen=True, slots=True)
class _Block:
    """A paragraph, or a line on its own."""

    lines: Sequence[Line]
    # Drawn in a little, so that neighbours that touch can still be told apart.
    core: Box


def reading_order(lines: Sequence[Line]) -> list[Line]:
    ordered: list[Line] = []
    pending = [[_block(group) for group in _paragraphs(lines)]]
    while pending:
        blocks = pending.pop()
        parts = [part for part in _divide(blocks) if part] if len(blocks) > 1 else []
        if len(parts) > 1:
            pending.extend(reversed(parts))
        else:
            blocks.sort(key=lambda block: (block.core[1], block.core[0]))
            ordered.extend(line for block in blocks for line in block.lines)
    return ordered


def _block(lines: Sequence[Line]) -> _Block:
    left, top, right, bottom = union(line.frame for line in lines)
    inset = min(lines[0].size, right - left, bottom - top) / 4
    return _Block(lines, (left + inset, top + inset, right - inset, bottom - inset))


def _paragraphs(lines: Sequence[Line]) -> list[list[Line]]:
    lines = sorted(lines, key=lambda line: (line.middle, line.frame))
    left, right = (np.array([line.frame[side] for line in lines]) for side in (0, 2))
    middle = np.array([line.middle for line in lines])

    def neighbour(line: Line, direction: int) -> int | None:
        """The one line that stands in the next row down or up."""
        distance = direction * (middle - line.middle) / line.size
        overlap = np.minimum(right, line.frame[2]) - np.maximum(left, line.frame[0])
        near = np.flatnonzero((distance > 0.5) & (distance < 2.8) & (overlap > line.size / 2))
        row = near[distance[near] < distance[near].min(initial=np.inf) + 0.5]
        return int(row[0]) if len(row) == 1 else None

    chains: dict[int, list[Line]] = {}
    for index, line in enumerate(lines):
        above = neighbour(line, -1)
        if above in chains and _wraps(lines[above], line) and neighbour(lines[above], 1) == index:
            chains[index] = chains.pop(above)
        chains.setdefault(index, []).append(line)
    return [
        group
        for chain in chains.values()
        for group in ([chain] if _is_prose(chain) else ([line] for line in chain))
    ]


def _wraps(above: Line, below: Line) -> bool:
    return bool(
        above.level
        and below.level
        and alike(above.size, below.size)
        and above.width > SHORTEST_WRAPPED * above.size
        and above.width > 0.7 * below.width
    )


def _is_prose(lines: Sequence[Line]) -> bool:
    """Tells running text from a stack of table cells."""
    text = "".join(line.text for line in lines)
    if _HAN_PUNCTUATION.search(text) or any(line.text[0].islower() for line in lines[1:]):
        return True
    # Older Chinese has no punctuation, but fills every line.
    widths = [line.width for line in lines[:-1]]
    return (
        len(widths) > 1
        and float(np.std(widths)) < lines[0].size
        and len(HAN.findall(text)) > 0.9 * len(text)
    )


def _divide(blocks: list[_Block]) -> list[list[_Block]]:
    """The parts of a region, in reading order."""
    bands = _split(blocks, _DOWN)
    strips = _split(blocks, _ACROSS)
    if len(bands) == 1:
        return strips if len(strips) > 1 else _force_apart(blocks)
    if len(strips) == 1:
        return _sharing_gutters(bands)
    if sum(map(_has_prose, strips)) < 2:
        return bands
    # A running head or foot belongs to no column.
    if _stands_off(bands[0], bands[1]):
        return [bands[0], [block for band in bands[1:] for block in band]]
    if _stands_off(bands[-1], bands[-2]):
        return [[block for band in bands[:-1] for block in band], bands[-1]]
    return strips


def _split(blocks: list[_Block], axis: int) -> list[list[_Block]]:
    """Cuts wherever a blank stretch runs right through."""
    parts: list[list[_Block]] = []
    reach = -np.inf
    for block in sorted(blocks, key=lambda block: block.core[axis]):
        if block.core[axis] > reach:
            parts.append([])
        parts[-1].append(block)
        reach = max(reach, block.core[axis + 2])
    return parts


def _has_prose(blocks: list[_Block]) -> bool:
    return any(len(block.lines) > 1 for block in blocks)


def _stands_off(edge: list[_Block], body: list[_Block]) -> bool:
    one, other = (union(block.core for block in band) for band in (edge, body))
    gap = max(one[1] - other[3], other[1] - one[3])
    return not _has_prose(edge) and gap > 1.5 * body[0].lines[0].size


def _sharing_gutters(bands: list[list[_Block]]) -> list[list[_Block]]:
    """Rejoins bands that are parted only because their columns' paragraphs end level."""
    groups = [bands[0]]
    for band in bands[1:]:
        if len(_split(groups[-1], _ACROSS)) > 1 and len(_split(groups[-1] + band, _ACROSS)) > 1:
            groups[-1] = groups[-1] + band
        else:
            groups.append(band)
    return groups


def _force_apart(blocks: list[_Block]) -> list[list[_Block]]:
    """With no clean cut, takes the one that crosses least text, such as an inset caption."""
    cores = np.array([block.core for block in blocks])
    weight = np.array([sum(len(line.text) for line in block.lines) for block in blocks])
    least, parts = 0.5, [blocks]
    for axis in (_ACROSS, _DOWN):
        for cut in cores[:, axis + 2]:
            before, after = cores[:, axis + 2] <= cut, cores[:, axis] > cut
            crossed = ~(before | after)
            cost = weight[crossed].sum() / max(1, min(weight[before].sum(), weight[after].sum()))
            if cost < least:
                heads = crossed & (cores[:, 1] <= cores[~crossed, 1].min())
                sides = heads, before, after, crossed & ~heads
                least, parts = cost, [[blocks[i] for i in np.flatnonzero(side)] for side in sides]
    return parts
