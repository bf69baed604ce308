"""Chooses a record's title from its metadata, its heading or its file name."""

import re
from pathlib import PurePath

from archivekg.domain.records import Reading, Segment
from archivekg.domain.script import HAN
from archivekg.preprocessing.text.cleaning import clean_text
from archivekg.preprocessing.text.dating import dateline, is_row
from archivekg.preprocessing.text.sentences import width
from archivekg.preprocessing.text.stamps import find_stamp

# What programs write when nobody gave a title.
_PLACEHOLDER = re.compile(
    r"(?:\(?(?:untitled|no title|no subject|unknown|none|anonymous|unspecified)\)?(?: document)?"
    r"|title|document|(?:powerpoint )?presentation|slide|sheet|(?:work)?book|track|page|normal"
    r"|scan(?:ned \w+)?|image|img|dsc|default|无标题|無標題|未命名|新建.*文档|文档|幻灯片|工作簿"
    r"|(?:powerpoint )?演示文稿)[\s\d_-]*"
    # File names, paths and checksums.
    r"|microsoft (?:word|powerpoint|excel) - .*|[a-z]:\\.*|(?:https?:|file:)?/\S+|[\da-f-]{16,}"
    r"|[\w~-]+\.[a-z]{2,4}|.*\.(?:docx?|pdf|xlsx?|pptx?|txt|rtf|tiff?|jpe?g|png|indd|wps)"
    # A camera's caption, no letters at all, or Chinese read as Latin-1.
    r"|.*digital camera|[\W\d_]*|.*[¡-ÿ]{4}.*",
    re.IGNORECASE,
)
# Lines that stand above a heading: salutations, labels, document numbers and letterheads.
_PREAMBLE = re.compile(
    r".*[:：,，]|(?:no|page|p)\.? ?\d+\W*|\[.*\]|.*[〔\[（(【]\d{4}[〕\]）)】].*[号號]|.{2,20}文件"
    r"|(?:from|to|cc|date|sent|来源|时间|作者|当前位置)\s*[:：].*|[\W\d_]*"
    r"|第.{1,4}[页頁].*|.{0,12}星期.",
    re.IGNORECASE,
)
_LINES = 12
_NARROWEST, _WIDEST = 8, 200


def record_title(reading: Reading, name: str, text: str) -> str:
    given = " ".join(clean_text(reading.title or "").split())
    if not _PLACEHOLDER.fullmatch(given):
        return given
    # A transcript's first line is no heading, nor is a sign in a photograph.
    timed = any(segment.place.start is not None for segment in reading.segments)
    photograph = reading.kind == "image" and width(text) < _WIDEST
    return (None if timed or photograph else _heading(text)) or PurePath(name).stem


def _heading(text: str) -> str | None:
    for line in text.split("\n", _LINES)[:_LINES]:
        if width(line) > _WIDEST or is_row(line):
            return None
        if width(line) < _NARROWEST or _PREAMBLE.fullmatch(line):
            continue
        if _is_prose(line):
            return None
        date = dateline(line)
        if not (find_stamp([Segment(line)]) or (date and width(line) < width(date.original) + 60)):
            return line.lstrip("# ")
    return None


def _is_prose(line: str) -> bool:
    if HAN.search(line):
        return bool(re.search("[。；]", line)) or line.count("，") > 1
    words = re.findall(r"[^\W\d_]{4,}", line)
    mostly_lower = sum(map(str.islower, words)) >= len(words) / 2
    return line[0].islower() or (mostly_lower and (line[-1] in ".;!" or len(words) > 14))
