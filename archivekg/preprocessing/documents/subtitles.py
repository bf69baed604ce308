"""SubRip, WebVTT and SubStation Alpha, a segment a cue."""

import html
import re

import pysubs2

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Place, Segment
from archivekg.domain.script import HAN
from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.wrapping import ends_sentence

# WebVTT comments and cue names, which pysubs2 would take for part of the cue before them.
_NOT_A_CUE = re.compile(
    r"(?<=\n\n)(?:(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|(?!.*-->).+\n(?=[\d:.]+ +-->))"
)
# The timestamps between the words of automatic captions.
_WORD_TIME = re.compile(r"<[\d:.]+>")
_NEW_SPEAKER = ("-", ">>", "[", "♪")
# A sentence runs on to the next cue only across a pause this short, in milliseconds.
_LONGEST_PAUSE = 2000


def read_subtitles(text: str, dialect: str) -> Document:
    text = "\n".join(line.rstrip() for line in text.splitlines())
    if dialect == "vtt":
        text = _WORD_TIME.sub("", _NOT_A_CUE.sub("", text))
    cues = pysubs2.SSAFile.from_string(text, format_=dialect).get_text_events()
    if not cues and "-->" in text:
        raise UnreadableFile("the subtitles' timecodes are malformed")
    document = Document()
    segments = document.reading.segments
    shown: list[str] = []
    last_end = 0
    for cue in sorted(cues, key=lambda cue: cue.start):
        lines = [" ".join(line.split()) for line in html.unescape(cue.plaintext).splitlines()]
        lines = list(filter(None, lines))
        follows = bool(shown) and cue.start - last_end < _LONGEST_PAUSE
        # Roll-up captions show each line twice: at the foot of one cue and the head of the next.
        repeats = follows and cue.start <= last_end and lines[:1] == shown[-1:]
        if said := _joined(lines[1:] if repeats else lines):
            place = Place(start=cue.start / 1000, end=cue.end / 1000)
            continues = follows and _runs_on(segments[-1].text, said)
            segments.append(Segment(said, place, "subtitle", continues=continues))
        shown, last_end = lines or shown, cue.end
    return document


def _joined(lines: list[str]) -> str:
    text = ""
    for line in lines:
        tight = not text or (HAN.match(text[-1]) and HAN.match(line))
        text += line if tight else f" {line}"
    return text


def _runs_on(before: str, text: str) -> bool:
    """Chinese cues carry no full stops, so each stands alone unless it ends in a comma."""
    if ends_sentence(before) or text.startswith(_NEW_SPEAKER) or before.endswith(("]", "♪")):
        return False
    return not HAN.search(before + text) or before.endswith(("，", "、"))
