"""Joins a record's segments into one text, so that a broken name or sentence is whole again."""

import re
from collections.abc import Sequence

from archivekg.domain.mentions import Span
from archivekg.domain.records import Segment
from archivekg.preprocessing.text.cleaning import UNSPACED
from archivekg.preprocessing.text.hyphens import Hyphens
from archivekg.preprocessing.text.sentences import CLOSERS, split_sentences, width

_UNSPACED = re.compile(f"[{UNSPACED}]")
_FINISHED = re.compile(rf"[。！？.!?…：:][{CLOSERS}]*$")
_NEW_ITEM = re.compile(
    r"[-–—•●■\[♪]|>>|[（(]?[\d一二三四五六七八九十]{1,3}(?:[、）)]|[.．](?!\d))|第.{1,5}[章节節条條]"
    r"|附件|[A-Z][A-Z .]+:"
)
_BROKEN_WORD = re.compile(r"\w[-¬]$")
_CUES = ("subtitle", "speech", "merged")
# Seconds of silence that end a sentence even where no punctuation does.
_PAUSE = 1.5
# Cues with no punctuation at all would run on for ever; past this width they start a new line.
_LONGEST_RUN = 300
# Narrower than this, the last line of a page is a heading, a signature or a page number.
_FULL_LINE = 40


def compose(segments: Sequence[Segment]) -> tuple[str, list[Span]]:
    """The text, and where each segment stands in it, less a hyphen that only split a word."""
    hyphens = Hyphens(segment.text for segment in segments)
    parts: list[str] = []
    spans: list[Span] = []
    length, run = 0, 0.0
    for index, segment in enumerate(segments):
        text, joint = segment.text, ""
        run = 0 if _is_finished(text[-8:]) else run + width(text)
        if index + 1 < len(segments):
            following = segments[index + 1]
            if (
                following.continues
                or runs_over_page(segment, following)
                or (run < _LONGEST_RUN and _runs_over_cue(segment, following))
            ):
                text, joint = _join(text, following.text, hyphens)
            else:
                joint, run = "\n", 0
        spans.append((length, length + len(text)))
        parts += (text, joint)
        length += len(text) + len(joint)
    return "".join(parts), spans


def runs_over_page(last: Segment, first: Segment) -> bool:
    """Whether a sentence goes on from the end of one page to the start of the next."""
    if last.place.page is None or first.place.page != last.place.page + 1:
        return False
    if not _is_open(last.text, first.text):
        return False
    if _BROKEN_WORD.search(last.text[-2:]) or last.text.endswith((",", "，", "、")):
        return True
    line = last.text.rpartition("\n")[2]
    if width(line) < _FULL_LINE or "\t" in line:
        return False
    if first.text[:1].islower():
        return True
    # Slides and tables also end without a stop. Prose has punctuation, and is not in capitals.
    return not first.text.isupper() and bool(re.search(r"[，。、；]|[,.;](?:\s|$)", first.text))


def _runs_over_cue(cue: Segment, following: Segment) -> bool:
    end, start = cue.place.end, following.place.start
    if cue.source not in _CUES or following.source not in _CUES or end is None or start is None:
        return False
    return abs(start - end) <= _PAUSE and _is_open(cue.text, following.text)


def _is_finished(text: str) -> bool:
    return bool(_FINISHED.search(text))


def _is_open(text: str, following: str) -> bool:
    if _NEW_ITEM.match(following):
        return False
    tail = text[-40:]
    if tail.endswith("."):
        # The dot may be that of "Mr." or of an initial.
        pair = f"{tail} {following[:40]}"
        return all(end != len(tail) for _, end in split_sentences(pair))
    return not _is_finished(tail)


def _join(text: str, following: str, hyphens: Hyphens) -> tuple[str, str]:
    """The text as it stands before what follows, and what goes between them."""
    if _BROKEN_WORD.search(text[-2:]):
        return (text[:-1] if hyphens.only_splits(text, following) else text), ""
    tight = (
        _UNSPACED.match(text[-1:])
        or _UNSPACED.match(following)
        or text.endswith(("—", "–", "“"))
        or following.startswith(("—", "”", ",", ";"))
        or (text.endswith("”") and not following[:1].isascii())
    )
    return text, "" if tight else " "
