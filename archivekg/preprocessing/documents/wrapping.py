"""Telling lines that were wrapped at a margin from headings, lists and whole sentences."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from archivekg.domain.records import Place
from archivekg.preprocessing.documents.content import FIRST_PAGE, Document

_SENTENCE_END = re.compile(r"""[.!?:;。！？：；…]["'”’)）」』》\]]*$""")
_PROSE = re.compile(r"[，。、；！？,;!?]|\.(?:\s|$)")
_LIST_MARK = re.compile(
    r"\s*(?:[-*+•·●○■□◆▪]\s|\d{1,2}[.)]\s|\d{1,2}[、．）]|\d{1,2}\.(?=[^\x00-\xff])"
    r"|[(（](?:\w{1,2}|[一二三四五六七八九十]+)[)）]|[一二三四五六七八九十]+、"
    r"|第[一二三四五六七八九十百\d]+[章节節条條]\s|[A-Z][\w-]+:\s)"
)
# A rule, or the leader of a table of contents.
_RULE = re.compile(r"([-.=_*…])\1{4}")
_INNER_STOP = re.compile(r"[。！？]\w|[a-z][.!?] +[A-Z]")
# What a wrapper could not have split: a run of Latin text, or one character.
_FIRST_UNIT = re.compile(r"\s*([!-\u024f\u2010-\u201f]+|.?)")
# In columns, where a Chinese character takes two.
_NARROWEST_MARGIN, _WIDEST_MARGIN = 30, 132
# A margin set in a proportional font leaves lines of uneven length.
_RAGGED = 0.8


def add_lines(document: Document, lines: Sequence[str], place: Place = FIRST_PAGE) -> None:
    """Append a segment a line, marking those that run on from the line before."""
    for line, continues in zip(lines, continuations(lines), strict=True):
        document.add(line, place, continues)


def continuations(lines: Sequence[str]) -> list[bool]:
    """For each line, whether it runs on from the one before."""
    joined = [False] * len(lines)
    if len(lines) < 2:
        return joined
    lines = [line.rstrip() for line in lines]
    # Editors wrap at a number of columns, and scripts at a number of characters.
    full = _at_margin(lines, _columns) | _at_margin(lines, len)
    start = 0
    for index, (line, following) in enumerate(pairwise([*lines, ""])):
        if following and _runs_on(line, following, lines[start], index in full):
            continue
        if index > start and _is_paragraph(lines[start : index + 1], len(full)):
            joined[start + 1 : index + 1] = [True] * (index - start)
        start = index + 1
    return joined


def _ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-6:]))


def _columns(text: str) -> int:
    """Nearly: a Chinese character is three bytes of UTF-8 and two columns."""
    return (len(text.encode(errors="replace")) + len(text)) // 2


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _at_margin(lines: Sequence[str], measure: Callable[[str], int]) -> set[int]:
    """The lines that had no room for the next word. None, if the text has no margin."""
    breaks = [i for i, pair in enumerate(pairwise(lines)) if all(pair)]
    unfinished = {i for i in breaks if not _ends_sentence(lines[i])}
    wide = sorted(measure(lines[i]) for i in unfinished if _columns(lines[i]) >= _NARROWEST_MARGIN)
    if not wide:
        return set()
    margin = wide[len(wide) * 9 // 10]
    widths = list(map(measure, lines))
    if sum(width for width in widths if width * _RAGGED > margin) > sum(widths) / 3:
        return set()
    reach = {i: (widths[i] + _room_needed(lines[i + 1], measure)) / margin for i in breaks}
    near = {i for i in breaks if reach[i] > _RAGGED and widths[i] * _RAGGED <= margin}
    exact = {i for i in near if reach[i] > 1}
    if len(near & unfinished) * 3 < len(near):
        return set()
    # A full line that ends a sentence may end its paragraph too: judge by the text's habit.
    if sum(len(_INNER_STOP.findall(line)) for line in lines) < len(breaks) - len(near):
        exact &= unfinished
    is_ragged = len(exact & unfinished) < _RAGGED * len(near & unfinished)
    return exact | (near & unfinished) if is_ragged else exact


def _room_needed(line: str, measure: Callable[[str], int]) -> int:
    match = _FIRST_UNIT.match(line)
    return measure(match[1]) + 1 if match else 0


def _runs_on(line: str, following: str, first: str, full: bool) -> bool:
    """Whether to join `following` to `line`, in a paragraph that began with `first`."""
    if not line or _RULE.search(line):
        return False
    finished = _ends_sentence(line)
    in_list = _LIST_MARK.match(first)
    if _LIST_MARK.match(following) and (finished or in_list or not full):
        return False
    if not finished and _breaks_mid_clause(line, following) and not first[0].islower():
        return True
    opens_paragraph = _indent(following) > _indent(line) + 1 and not in_list
    return full and not opens_paragraph


def _breaks_mid_clause(line: str, following: str) -> bool:
    """Shows a wrapped line even where other paragraphs of the text are not wrapped."""
    fits = _NARROWEST_MARGIN <= len(line) <= _WIDEST_MARGIN
    return fits and line[-1] != "," and following.lstrip()[0].islower()


def _is_paragraph(run: Sequence[str], full_lines: int) -> bool:
    """Titles and list entries can fill a line by chance, but they are not punctuated."""
    if run[1].lstrip()[0].islower() or any(map(_PROSE.search, run[:-1])):
        return True
    return full_lines > 2 and bool(_PROSE.search(run[-1]))
