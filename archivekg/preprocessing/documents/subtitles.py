"""SubRip, WebVTT and SubStation Alpha, a segment a cue."""

import html
import re

import pysubs2

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Place, Segment
from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.flow import join_source_lines

# WebVTT comments and cue names, which pysubs2 would take for part of the cue before them.
_NOT_A_CUE = re.compile(
    r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|(?!.*-->).+\n(?=[\d:.]+ +-->))"
)
# The timestamps between the words of automatic captions.
_WORD_TIME = re.compile(r"<[\d:.]+>")


def read_subtitles(text: str, dialect: str) -> Document:
    text = "\n".join(line.rstrip() for line in text.splitlines())
    if dialect == "vtt":
        text = _WORD_TIME.sub("", _NOT_A_CUE.sub("", text))
    if dialect in ("srt", "vtt"):
        # pysubs2 takes a number that ends a cue, even a year, for the next cue's number.
        text = re.sub(r"\n\n(?=.*-->)|\Z", "\n\n0\n", text)
    cues = pysubs2.SSAFile.from_string(text, format_=dialect).get_text_events()
    if not cues and "-->" in text:
        raise UnreadableFile("the subtitles' timecodes are malformed")
    document = Document()
    shown: list[str] = []
    last_end = 0
    for cue in sorted(cues, key=lambda cue: cue.start):
        lines = list(filter(None, map(str.strip, html.unescape(cue.plaintext).splitlines())))
        # Roll-up captions show each line twice: at the foot of one cue and the head of the next.
        repeats = cue.start <= last_end and lines[:1] == shown[-1:]
        if said := join_source_lines("\n".join(lines[1:] if repeats else lines)):
            place = Place(start=cue.start / 1000, end=cue.end / 1000)
            document.reading.segments.append(Segment(said, place, "subtitle"))
        shown, last_end = lines or shown, cue.end
    return document
