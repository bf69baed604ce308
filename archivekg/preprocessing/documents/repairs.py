"""Rewrites, in memory, the constructs that xberg misreads. Each has a test that shows the fault."""

import io
import re
import struct
import zipfile
from collections.abc import Callable
from functools import partial

import olefile
from lxml import etree

from archivekg.preprocessing.documents.packages import open_package
from archivekg.preprocessing.documents.xmltext import parse_xml

# xberg puts a space between a slide's runs, which splits a name whose style changes halfway.
_RUN_BOUNDARY = re.compile(rb"</a:t>\s*</a:r>\s*<a:r>.*?<a:t(?: [^>]*)?(?<!/)>", re.DOTALL)
# xberg writes emphasis in a Word table as Markdown.
_EMPHASIS = re.compile(rb"<w:(b|i|u|d?strike)(?: [^>]*)?(?:/>|></w:\1>)")
_GUARD = "\N{WORD JOINER}"
_SLIDE = re.compile(r"ppt/(?:slides|notesSlides)/[^/]+\.xml")
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAWING = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_SURROGATES = re.compile(rb"(?=.[\xd8-\xdb].[\xdc-\xdf])", re.DOTALL)
# Moves the surrogates into the private use area.
_STAND_IN_SHIFT = 0x1900
_STAND_INS = re.compile("[\uf100-\uf4ff][\uf500-\uf8ff]")
_RTF_BREAK = re.compile(rb"(?<!\\)\\(?:page|sect|column)(?![a-z])")
# Word folds its long lines even between a character and that character's fallback bytes.
_RTF_FOLD = re.compile(rb"(?<!\\)\r?\n(?=\\')")
_RTF_GROUP_END = re.compile(rb"(?<!\\)\}(?=[\r\n]*[^{}\r\n\0])")
_RTF_SURROGATES = re.compile(rb"\\u(-(?:9[2-9]|10[0-2])\d\d) ?(?:\?|\\'\w\w)?\s*\\u(-[89]\d{3})")


def repaired(data: bytes, mime_type: str) -> bytes:
    if mime_type == "application/rtf":
        return _rtf(data)
    if mime_type == "application/msword":
        return _word(data)
    if mime_type.endswith("wordprocessingml.document"):
        return _rewritten(data, re.compile(r"word/[^/]+\.xml"), partial(_EMPHASIS.sub, b""))
    if mime_type.endswith("presentationml.presentation"):
        return _rewritten(data, _SLIDE, _slide)
    if mime_type.endswith(("opendocument.text", "opendocument.presentation")):
        return _rewritten(data, re.compile(r"content\.xml"), _open_document)
    return data


def restored(text: str) -> str:
    """Undo the repairs that change the text."""
    text = text.replace(_GUARD, "")
    return _STAND_INS.sub(
        lambda pair: _from_halves(*(ord(half) - _STAND_IN_SHIFT for half in pair[0])), text
    )


def _from_halves(high: int, low: int) -> str:
    return chr(0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF))


def _word(data: bytes) -> bytes:
    """xberg drops characters that take two UTF-16 units, and loses count of all that follow."""
    buffer = io.BytesIO(data)
    with olefile.OleFileIO(buffer, write_mode=True) as file:
        stream = bytearray(file.openstream("WordDocument").read())
        start, end = struct.unpack_from("<II", stream, 0x18)
        halves = [
            index
            for pair in _SURROGATES.finditer(stream, start, end)
            if pair.start() % 2 == 0
            for index in (pair.start() + 1, pair.start() + 3)
        ]
        for index in halves:
            stream[index] += _STAND_IN_SHIFT >> 8
        if halves:
            file.write_stream("WordDocument", bytes(stream))
        return buffer.getvalue()


def _rewritten(data: bytes, parts: re.Pattern[str], repair: Callable[[bytes], bytes]) -> bytes:
    package, output = open_package(data), io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        for name in dict.fromkeys(package.namelist()):
            part = package.read(name)
            copy.writestr(name, repair(part) if parts.fullmatch(name) else part)
    return output.getvalue()


def _slide(xml: bytes) -> bytes:
    xml = _RUN_BOUNDARY.sub(b"", re.sub(rb"<a:t ?/>", b"<a:t></a:t>", xml))
    # xberg drops a number that opens a paragraph, even a year, as a list's mark.
    return re.sub(rb"(?<=<a:t>)(?=\s*\d+\. )", _GUARD.encode(), xml)


def _open_document(xml: bytes) -> bytes:
    """xberg drops counted spaces, and runs text boxes and shapes' captions into the sentence."""
    root, _ = parse_xml(xml)
    for space in root.iter(f"{_TEXT}s"):
        space.text = " "
    # A slide's internal name, such as "page1", would be given as its title.
    etree.strip_attributes(root, f"{_DRAWING}name")
    etree.strip_tags(root, f"{_TEXT}s")
    for shape in list(root.iter(f"{_DRAWING}*")):
        if (anchor := next(shape.iterancestors(f"{_TEXT}p", f"{_TEXT}h"), None)) is not None:
            for paragraph in reversed(shape.findall(f"{_TEXT}*")):
                anchor.addnext(paragraph)
    svg = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
    etree.strip_elements(root, f"{svg}title", f"{svg}desc", with_tail=False)
    return bytes(etree.tostring(root, encoding="utf-8"))


def _rtf(data: bytes) -> bytes:
    """xberg joins words across page breaks, splits them after a group, and drops rare Han."""
    data = _RTF_BREAK.sub(rb"\\par", _RTF_FOLD.sub(b"", data))
    data = _RTF_SURROGATES.sub(_whole_character, data)
    return _RTF_GROUP_END.sub(b"}{}", data)


def _whole_character(pair: re.Match[bytes]) -> bytes:
    return b"\\u%d" % ord(_from_halves(int(pair[1]), int(pair[2])))
