"""Merges speech with the on-screen text that says the same thing, keeping both as witnesses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from archivekg.domain.records import Place, Segment
from archivekg.domain.script import HAN, simplified
from archivekg.domain.settings import Settings
from archivekg.preprocessing.speech.phonetics import units
from archivekg.preprocessing.speech.timeline import times
from archivekg.preprocessing.video.disputes import Dispute, prefers_written
from archivekg.preprocessing.video.matching import Link, Pair, Speech, link


def merge(spoken: Sequence[Segment], lines: Sequence[Segment], settings: Settings) -> list[Segment]:
    """The speech, merged where lines repeat it, and then the lines that say something else.

    Each kind stays together, so that a caption never lands in the middle of a sentence.
    """
    speech = Speech(spoken)
    links = link(speech, lines)
    segments: list[Segment] = []
    done = 0
    for group in _groups(speech, links):
        first, last = speech.owners[group[0].spoken[0]], speech.owners[group[-1].spoken[-1]] + 1
        segments += [
            *spoken[done:first],
            _merged(speech, range(first, last), group, lines, settings),
        ]
        done = last
    linked = {found.line for found in links}
    return [*segments, *spoken[done:], *(line for i, line in enumerate(lines) if i not in linked)]


def _groups(speech: Speech, links: Sequence[Link]) -> Iterator[list[Link]]:
    """Links that share a segment of speech, directly or through each other."""
    group: list[Link] = []
    for found in links:
        if group and speech.owners[found.spoken[0]] > speech.owners[group[-1].spoken[-1]]:
            yield group
            group = []
        group.append(found)
    if group:
        yield group


def _merged(
    speech: Speech,
    owners: range,
    links: Sequence[Link],
    lines: Sequence[Segment],
    settings: Settings,
) -> Segment:
    """The spoken text, which has the punctuation, with the disputes that the screen wins."""
    spoken = [speech.segments[owner] for owner in owners]
    text, offsets = "", {}
    for owner in owners:
        text += " " if text[-1:].isascii() and text else ""
        offsets[owner] = len(text)
        text += speech.segments[owner].text
    disputes = [d for found in links for d in _disputes(speech, offsets, found, lines[found.line])]
    shift = 0
    for dispute in disputes:
        # Each is judged in the text as mended so far.
        dispute = replace(dispute, start=dispute.start + shift, end=dispute.end + shift)
        if prefers_written(dispute, text, settings):
            before, written, after = dispute.readings(text)[1]
            shift += len(before + written + after) - len(text)
            text = before + written + after
    written_lines = [lines[found.line] for found in links]
    witnesses = (*spoken, *written_lines)
    return Segment(
        text.strip(),
        Place(start=times(spoken[0])[0], end=times(spoken[-1])[1]),
        "merged",
        max(min(s.confidence for s in side) for side in (spoken, written_lines)),
        spoken[0].continues,
        witnesses,
    )


def _disputes(
    speech: Speech, offsets: dict[int, int], found: Link, line: Segment
) -> Iterator[Dispute]:
    """Each run of units on which the two readings differ, placed in the joined spoken text."""
    written = units(line.text)

    def span(index: int) -> tuple[int, int]:
        unit, offset = speech.units[index], offsets[speech.owners[index]]
        return offset + unit.start, offset + unit.end

    def agrees(pair: Pair) -> bool:
        heard, seen = pair
        return (
            heard is not None and seen is not None and speech.units[heard].key == written[seen].key
        )

    position = span(found.spoken[0])[0]
    confidence = speech.segments[speech.owners[found.spoken[0]]].confidence
    for same, run in groupby(found.pairs, agrees):
        pairs = list(run)
        heard = [index for index, _ in pairs if index is not None]
        seen = [written[index] for _, index in pairs if index is not None]
        start, position = (span(heard[0])[0], span(heard[-1])[1]) if heard else (position, position)
        if not same:
            words = simplified(line.text[seen[0].start : seen[-1].end]) if seen else ""
            # Captions are often all in capitals, which would hide a name from recognition.
            if line.text.isupper() and not HAN.search(line.text):
                words = words.title()
            yield Dispute(start, position, words, confidence, line.confidence)
