"""What a file is. Its content decides; its name only settles text that could be two things."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

import chardet
import olefile

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.documents.failures import ENCRYPTED, parsing
from archivekg.preprocessing.documents.tables import find_delimiter

Family = Literal[
    "image", "recording", "pdf", "djvu", "office", "ofd", "zip", "mbox", "mail", "outlook",
    "html", "xml", "json", "subtitles", "table", "markdown", "text",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Format:
    family: Family
    # An office file's MIME type, a table's delimiter, or the subtitles' dialect.
    detail: str = ""


# The line before each message of an mbox. A line of a letter may begin with "From " too.
MBOX_SEPARATOR = re.compile(
    rb"^(?:\xef\xbb\xbf)?From \S* .*\d:\d\d.*\r?\n(?=[!-9;-~]+:|>From )", re.MULTILINE
)

_HEAD_BYTES = 65536
_OOXML = "application/vnd.openxmlformats-officedocument."
# The part or stream that marks each kind of package and of compound file.
_PACKAGES = {
    "word/": Format("office", f"{_OOXML}wordprocessingml.document"),
    "ppt/": Format("office", f"{_OOXML}presentationml.presentation"),
    "xl/workbook.bin": Format("office", "application/vnd.ms-excel.sheet.binary.macroEnabled.12"),
    "xl/": Format("office", f"{_OOXML}spreadsheetml.sheet"),
}
_COMPOUNDS = {
    "WordDocument": Format("office", "application/msword"),
    "PowerPoint Document": Format("office", "application/vnd.ms-powerpoint"),
    "Workbook": Format("office", "application/vnd.ms-excel"),
    "Book": Format("office", "application/vnd.ms-excel"),
    "__properties_version1.0": Format("outlook"),
}
_PDF = re.compile(rb"%PDF-\d\.\d.{0,2000}?\d\s+obj", re.DOTALL)
_HEADER_FIELD = re.compile(rb"([!-9;-~]+):.*\n(?:[ \t].*\S.*\n)*")
_MAIL_FIELDS = {b"message-id", b"mime-version", b"received", b"return-path", b"content-type"}
_PROLOGUE = r"\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*)*+"
_HTML_TAGS = "html|meta|link|title|script|style|h[1-6]|p|div|span|table|ul|center|font|b|a|br|img"
# How each kind of text begins. The first that matches counts.
_OPENINGS = [
    (re.compile(pattern, re.IGNORECASE | re.DOTALL), format)
    for pattern, format in (
        (r"\s*WEBVTT\b", Format("subtitles", "vtt")),
        (r"\s*(?:\d+\s+)?\d+:\d\d:\d\d(?:[,.]\d+)? *--> *\d", Format("subtitles", "srt")),
        (r"\s*\[Script Info\].*\[V4 Styles\]", Format("subtitles", "ssa")),
        (r"\s*\[Script Info\]", Format("subtitles", "ass")),
        (rf"{_PROLOGUE}<(?:!doctype\s+html|html)\b", Format("html")),
        (r"\s*<\?xml", Format("xml")),
        (rf"{_PROLOGUE}<(?:head|body|{_HTML_TAGS})[\s>]", Format("html")),
        (rf"{_PROLOGUE}(?:<!doctype|<[\w:.-]+(?:\s[^>]*)?>.*</[\w:.-]+>)", Format("xml")),
        (r'\s*(?:\[\s*)*\{\s*"[^"\n]*"\s*:|\s*\[\s*"[^"\n]*"\s*,\s*"', Format("json")),
        (r".{0,500}<(?:html|body)[\s>].*</\w+>", Format("html")),
    )
]
# A heading, a fence, a table, a link, bold text.
_MARKDOWN = re.compile(
    r"(^#{1,6} \S)|(^```)|(^\|? *:?-{3,}:? *\|)|(\]\([^\s()]*[./#][^\s()]+\))|(\*\*\w[^*\n]*\*\*)",
    re.MULTILINE,
)
_PLAYLIST = re.compile(r"\s*(?:#EXTM3U|ffconcat version|\[playlist\])", re.IGNORECASE)
_OTHER_ARCHIVES = re.compile("gzip|rar|7z|bzip2|x-tar|x-xz|zstd")
# FFmpeg's names for containers that chardet does not know. None of them refers to other files.
_OTHER_RECORDINGS = (
    "aac,ac3,aiff,amr,ape,asf,au,caf,dts,dv,eac3,flv,gxf,matroska,mov,mp3,mpeg,mpegts,mpegvideo,"
    "mxf,nistsphere,rm,tta,voc,w64,wav,wtv,wv"
)


def identify(path: Path, name: str) -> Format:
    """Raises UnreadableFile for a file that is empty, encrypted or of no format read here."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if not head:
        raise UnreadableFile("the file is empty")
    if head.startswith(b"PK") and head[2:4] in (b"\3\4", b"\5\6", b"00", b"\7\x08"):
        with parsing("ZIP or Office file"), zipfile.ZipFile(path) as package:
            return _package_format(package)
    if head.startswith(olefile.MAGIC):
        with parsing("Office file"), olefile.OleFileIO(str(path)) as compound:
            return _compound_format(compound)
    if found := _by_signature(head):
        return found
    sniffed = chardet.detect(head, encoding_era=chardet.EncodingEra.MODERN_WEB)
    if sniffed["encoding"]:
        return _text_format(head.decode(sniffed["encoding"], "replace").lstrip("\ufeff"), name)
    return _media_format(path, sniffed["mime_type"] or "", name)


def _by_signature(head: bytes) -> Format | None:
    """Formats that may look like plain text, or that chardet does not know."""
    text = head.removeprefix(b"\xef\xbb\xbf").lstrip()
    if MBOX_SEPARATOR.match(text):
        return Format("mbox")
    if _is_mail(text):
        return Format("mail")
    if text.startswith(b"{\\rtf"):
        return Format("office", "application/rtf")
    if head.startswith(b"AT&TFORM"):
        return Format("djvu")
    # A PDF may have up to a kilobyte of something else before it.
    if text.startswith(b"%PDF-") or ((pdf := _PDF.search(head, 0, 4096)) and pdf.start() < 1024):
        return Format("pdf")
    return None


def _is_mail(text: bytes) -> bool:
    """A typed memo also opens with From and To, but names no mailbox."""
    fields, end = {}, 0
    while field := _HEADER_FIELD.match(text, end):
        fields[field[1].lower()], end = field[0], field.end()
    technical = len(_MAIL_FIELDS & fields.keys())
    if b"@" in fields.get(b"from", b""):
        return len(fields) > 1
    return technical > 1 or bool(technical and b"subject" in fields)


def _package_format(package: zipfile.ZipFile) -> Format:
    names = package.namelist()
    if "[Content_Types].xml" in names:
        for prefix, found in _PACKAGES.items():
            if any(name.startswith(prefix) for name in names):
                return found
        raise UnreadableFile(
            "unsupported format: an Office package other than a document, workbook or presentation"
        )
    if any(name.lower().lstrip("/") == "ofd.xml" for name in names):
        if any(name.lower() == "encryptions.xml" for name in names):
            raise UnreadableFile(ENCRYPTED)
        return Format("ofd")
    return _format_by_mimetype(package) if "mimetype" in names else Format("zip")


def _format_by_mimetype(package: zipfile.ZipFile) -> Format:
    """ODF and EPUB name their type in a part of its own."""

    def start_of(name: str) -> bytes:
        if name not in package.namelist():
            return b""
        with package.open(name) as part:
            return part.read(_HEAD_BYTES)

    mime_type = start_of("mimetype").decode(errors="replace").strip().removesuffix("-template")
    locked_text = re.search(rb'URI="[^"]+html?"', start_of("META-INF/encryption.xml"))
    if locked_text or b"encryption-data" in start_of("META-INF/manifest.xml"):
        raise UnreadableFile(ENCRYPTED)
    if re.search(r"epub\+zip|opendocument\.(text|spreadsheet|presentation)$", mime_type):
        return Format("office", mime_type)
    if "opendocument" in mime_type or "sun.xml" in mime_type:
        raise UnreadableFile(f"unsupported format: {mime_type[:80]}")
    return Format("zip")


def _compound_format(file: olefile.OleFileIO) -> Format:
    if file.exists("EncryptedPackage") or file.exists("EncryptedSummary"):
        raise UnreadableFile(ENCRYPTED)
    # A flag in the header of a Word file. xberg would read the cipher text as text.
    if file.exists("WordDocument") and file.openstream("WordDocument").read(12)[11] & 1:
        raise UnreadableFile(ENCRYPTED)
    for stream, found in _COMPOUNDS.items():
        if file.exists(stream):
            return found
    raise UnreadableFile(
        "unsupported format: a compound file that is not Word, Excel, PowerPoint, WPS or Outlook"
    )


def _text_format(text: str, name: str) -> Format:
    if _PLAYLIST.match(text):
        raise UnreadableFile("unsupported format: a playlist, which only points to other files")
    suffix = PurePath(name).suffix.lower()
    named_as_markdown = suffix in (".md", ".markdown")
    # Any one sign turns up in plain text too, unless it is the very first thing.
    signs = len({sign.lastindex for sign in _MARKDOWN.finditer(text)})
    is_markdown = signs >= (1 if named_as_markdown else 2) or _MARKDOWN.match(text.lstrip())
    for opening, found in _OPENINGS:
        if opening.match(text) and not (
            found.family == "html" and is_markdown and named_as_markdown
        ):
            return found
    delimiter = find_delimiter(text, named_as_table=suffix in (".csv", ".tsv"))
    if delimiter and not (is_markdown and delimiter == "|"):
        return Format("table", delimiter)
    return Format("markdown" if is_markdown else "text")


def _media_format(path: Path, mime_type: str, name: str) -> Format:
    if mime_type.startswith("image/"):
        return Format("image")
    if mime_type.startswith(("audio/", "video/")) and mime_type != "audio/midi":
        return Format("recording")
    if _OTHER_ARCHIVES.search(mime_type):
        raise UnreadableFile(f"unsupported format: {mime_type}; unpack it, or pack it as a ZIP")
    if mime_type != "application/octet-stream":
        raise UnreadableFile(f"unsupported format: {mime_type}")
    if _is_image(path):
        return Format("image")
    if _is_recording(path):
        return Format("recording")
    kind = PurePath(name).suffix.lower()
    raise UnreadableFile(
        f"unsupported format, or a damaged {kind + ' ' if kind else ''}file: "
        "its content is no document, image or recording that can be read"
    )


def _is_image(path: Path) -> bool:
    from PIL import Image, UnidentifiedImageError

    try:
        Image.open(path, formats=("JPEG2000", "TIFF", "PPM", "BMP", "PCX")).close()
    except UnidentifiedImageError:
        return False
    except (Image.DecompressionBombError, OSError, ValueError):
        pass  # The image reader names the fault.
    return True


def _is_recording(path: Path) -> bool:
    import av

    try:
        with path.open("rb") as file:
            av.open(file, options={"format_whitelist": _OTHER_RECORDINGS}).close()
    except (av.FFmpegError, OSError):
        return False
    return True
