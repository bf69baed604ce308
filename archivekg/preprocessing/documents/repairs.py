"""Rewrites, in memory, the constructs that xberg misreads. Each has a test that shows the fault."""

import io
import re
import zipfile
from collections.abc import Callable

from lxml import etree

from archivekg.preprocessing.documents.packages import open_package
from archivekg.preprocessing.documents.xmltext import parse_xml

# xberg puts a space between a slide's runs, which splits a name whose style changes halfway.
_RUN_BOUNDARY = re.compile(rb"</a:t>\s*</a:r>\s*<a:r>.*?<a:t(?: [^>]*)?(?<!/)>", re.DOTALL)
_SLIDE = re.compile(r"ppt/(?:slides|notesSlides)/[^/]+\.xml")
_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_RTF_BREAK = re.compile(rb"(?<!\\)\\(?:page|sect|column)(?![a-z])")
_RTF_GROUP_END = re.compile(rb"(?<!\\)\}(?=[\r\n]*[^{}\r\n\0])")
_RTF_SURROGATES = re.compile(rb"\\u(-(?:9[2-9]|10[0-2])\d\d) ?(?:\?|\\'\w\w)?\s*\\u(-[89]\d{3})")


def repaired(data: bytes, mime_type: str) -> bytes:
    if mime_type == "application/rtf":
        return _rtf(data)
    if mime_type.endswith("presentationml.presentation"):
        return _rewritten(data, _SLIDE, _slide)
    if mime_type.endswith(("opendocument.text", "opendocument.presentation")):
        return _rewritten(data, re.compile(r"content\.xml"), _open_document)
    return data


def _rewritten(data: bytes, parts: re.Pattern[str], repair: Callable[[bytes], bytes]) -> bytes:
    package, output = open_package(data), io.BytesIO()
    with zipfile.ZipFile(output, "w") as copy:
        for name in dict.fromkeys(package.namelist()):
            part = package.read(name)
            copy.writestr(name, repair(part) if parts.fullmatch(name) else part)
    return output.getvalue()


def _slide(xml: bytes) -> bytes:
    return _RUN_BOUNDARY.sub(b"", re.sub(rb"<a:t ?/>", b"<a:t></a:t>", xml))


def _open_document(xml: bytes) -> bytes:
    """xberg drops counted spaces, and runs text boxes and shapes' captions into the sentence."""
    root, _ = parse_xml(xml)
    for space in root.iter(f"{_TEXT}s"):
        space.text = " "
    etree.strip_tags(root, f"{_TEXT}s")
    for shape in list(root.iter("{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}*")):
        anchor = next(shape.iterancestors(f"{_TEXT}p", f"{_TEXT}h"), None)
        for paragraph in reversed(shape.findall(f"{_TEXT}*") if anchor is not None else []):
            anchor.addnext(paragraph)
    svg = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"
    etree.strip_elements(root, f"{svg}title", f"{svg}desc", with_tail=False)
    return bytes(etree.tostring(root, encoding="utf-8"))


def _rtf(data: bytes) -> bytes:
    """xberg joins words across page breaks, splits them after a group, and drops rare Han."""
    data = _RTF_SURROGATES.sub(_whole_character, _RTF_BREAK.sub(rb"\\par", data))
    return _RTF_GROUP_END.sub(b"}{}", data)


def _whole_character(pair: re.Match[bytes]) -> bytes:
    high, low = (int(half) & 0x3FF for half in pair.groups())
    return b"\\u%d" % (0x10000 + (high << 10) + low)
