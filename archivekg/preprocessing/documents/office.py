"""Office old and new, WPS, ODF, RTF and EPUB, all through xberg."""

import asyncio
import atexit
import io
import json
import re
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from typing import Any

import olefile
import xberg

# What `extract` returns. The public classes of these names are only for building inputs.
from xberg._xberg import DocumentNode, ExtractedImage

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Place
from archivekg.domain.settings import thread_budget
from archivekg.preprocessing.documents import compound
from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.failures import ENCRYPTED
from archivekg.preprocessing.documents.limits import MAX_CELLS, MAX_DOCUMENT_BYTES, MAX_MEMBERS
from archivekg.preprocessing.documents.packages import open_package
from archivekg.preprocessing.documents.repairs import repaired, restored
from archivekg.preprocessing.documents.wrapping import add_lines

# The marks that xberg leaves where a footnote or comment is anchored, and over speaker's notes.
_ANCHOR = re.compile(r"\[(?:\^\w+|cmt:\d+)\]:?|\A\s*Notes:\s*\Z")
# In a Word table, xberg writes a link as Markdown.
_CELL_LINK = re.compile(r"\[([^][]*)\]\((?:\w+:|#)(?:[^()]|\([^()]*\))*\)")
_PICTURE_PART = re.compile(r"(?:(?:word|xl)/media|Pictures)/.+\.(?:png|jpe?g|tiff?|bmp|gif)", re.I)
_DRAWINGS = frozenset({"svg", "emf", "wmf", "pict", "wdp"})

# xberg's own thread takes the interpreter lock once more after it has handed back a result,
# and crashes the process if Python is shutting down by then.
atexit.register(time.sleep, 0.1)


def read_office(data: bytes, mime_type: str) -> Document:
    package = open_package(data) if data.startswith(b"PK") else None
    extracted = _extract(repaired(data, mime_type), mime_type)
    document = Document()
    metadata = extracted.metadata
    document.describe(metadata.title, ", ".join(metadata.authors or []), metadata.created_at)
    document.reading.problems += [warning.message for warning in extracted.processing_warnings]
    images = {
        image.image_index: image
        for image in extracted.images or []
        if image.data and image.format.lower() not in _DRAWINGS
    }
    nodes = extracted.document.nodes if extracted.document else []
    if mime_type == "application/rtf":
        _unescape_properties(document, data)
        # xberg gives these twice: in the body, and again without their spaces.
        nodes = [node for node in nodes if str(node.content_layer) not in ("header", "footer")]
    _add_nodes(document, nodes, images)
    if package:
        # xberg passes over the pictures in sheets, headers and old-style shapes.
        for name in sorted(filter(_PICTURE_PART.fullmatch, package.namelist())):
            document.add_picture(package.read(name))
        if any("/embeddings/" in name for name in package.namelist()):
            document.reading.notes.append("files embedded in the document were not read")
    elif data.startswith(olefile.MAGIC):
        with olefile.OleFileIO(io.BytesIO(data)) as file:
            compound.add_properties(document, file)
            for picture in [] if document.pictures else compound.pictures(file):
                document.add_picture(picture)
    return document


def _extract(data: bytes, mime_type: str) -> xberg.ExtractedDocument:
    config = xberg.ExtractionConfig(
        use_cache=False,
        disable_ocr=True,
        enable_quality_processing=False,
        include_document_structure=True,
        max_archive_depth=0,
        concurrency=xberg.ConcurrencyConfig(max_threads=thread_budget()),
        pages=xberg.PageConfig(extract_pages=True),
        images=xberg.ImageExtractionConfig(run_ocr_on_images=False, inject_placeholders=False),
        content_filter=xberg.ContentFilterConfig(
            include_headers=True,
            include_footers=True,
            include_footnotes=True,
            strip_repeating_text=False,
        ),
        # Expansion has been checked already. xberg's defaults refuse large, real spreadsheets.
        security_limits=xberg.SecurityLimits(
            max_archive_size=2 * MAX_DOCUMENT_BYTES,
            max_compression_ratio=2000,
            max_files_in_archive=MAX_MEMBERS,
            max_content_size=MAX_DOCUMENT_BYTES,
            max_iterations=100 * MAX_CELLS,
            max_table_cells=MAX_CELLS,
        ),
    )
    source = xberg.ExtractInput(kind="bytes", bytes=data, mime_type=mime_type)
    try:
        # On a thread of its own, as the caller's may be running an event loop already.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, xberg.extract(source, config)).result().results[0]
    except RuntimeError as error:
        if re.search("encrypt|password", str(error), re.IGNORECASE):
            raise UnreadableFile(ENCRYPTED) from error
        raise


def _add_nodes(
    document: Document, nodes: list[DocumentNode], images: dict[int, ExtractedImage]
) -> None:
    """Add text and pictures in order. A picture that has no node ends its page."""
    page = 1
    for node, following in zip(nodes, [*nodes[1:], None], strict=False):
        content = json.loads(str(node.content))
        kind = content["node_type"]
        last_page = page
        if kind == "slide":
            page = content["number"]
        elif kind == "heading" and following:
            # A sheet's name has no page; the table after it does.
            page = node.page or following.page or page
        else:
            page = node.page or page
        if page > last_page:
            _add_pictures(document, images, before_page=page)
        place = Place(page=page)
        if kind == "table":
            _add_table(document, content["grid"], place)
        elif kind == "image" and (image := images.pop(content.get("image_index"), None)):
            document.add_picture(image.data, page)
        elif kind != "formula":
            fields = ("title", "text", "term", "definition")
            _add_text(document, "\n\n".join(content.get(name) or "" for name in fields), place)
    for image in images.values():
        document.add_picture(image.data, image.page_number or page)


def _add_pictures(document: Document, images: dict[int, ExtractedImage], before_page: int) -> None:
    for image in list(images.values()):
        if image.page_number and image.page_number < before_page:
            document.add_picture(images.pop(image.image_index).data, image.page_number)


def _add_text(document: Document, text: str, place: Place) -> None:
    text = restored(_ANCHOR.sub("", text)).strip("\n")
    if text.strip().count("\t") < 2:
        add_lines(document, text.splitlines(), place)
        return
    # Slides and old Word files give a table as text: a tab a cell, and two to end a row.
    for row in re.split(r"\n|\t\t", text):
        document.add_row(row.split("\t"), place)


def _add_table(document: Document, grid: dict[str, Any], place: Place) -> None:
    for _, cells in groupby(grid["cells"], key=lambda cell: cell["row"]):
        texts = (_CELL_LINK.sub(r"\1", _ANCHOR.sub("", cell["content"])) for cell in cells)
        document.add_row(texts, place)


def _unescape_properties(document: Document, data: bytes) -> None:
    """xberg gives an RTF file's title and author with their escapes."""
    declared = re.search(rb"\\ansicpg(\d+)", data[:200])

    def unescaped(text: str | None) -> str:
        return re.sub(
            r"(?:\\'[0-9a-fA-F]{2})+",
            lambda run: compound.decode_code_page(
                bytes.fromhex(run[0].replace("\\'", "")), int(declared[1]) if declared else None
            ),
            text or "",
        )

    document.describe(unescaped(document.reading.title), unescaped(document.reading.source))
