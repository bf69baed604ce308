"""Reading born-digital documents, against MarkItDown, and text-layer PDFs, against pdfplumber.

The documents are the shared Office, Outlook, EPUB, HTML and CSV files that both tools read. Each
tool finds a file's format from its content and gives its text; neither runs OCR on pictures. The
PDFs go through the whole PDF reader. Times are for three passes, after one that is not timed.

These files have no gold text. The accuracy given is agreement: the share of the other tool's
distinct words (a Chinese character counts as one) that this tool also found, as a mean over files.
Link targets in MarkItDown's Markdown are not counted as words. What archivekg leaves out on purpose
counts against it: a web page's menus and footnote marks, pictures' alt text, and the labels and
"NaN" cells that MarkItDown adds.
"""

import re
from collections.abc import Callable
from pathlib import Path
from statistics import mean

from archivekg.domain.script import HAN_RANGES
from archivekg.preprocessing.documents.reader import read_document
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.formats import identify
from archivekg.preprocessing.reader import read_file
from scripts.benchmark.measure import Comparison, timed
from scripts.shared_data import DATA

FOLDER = DATA / "media" / "documents"
SUFFIXES = {".docx", ".pptx", ".xlsx", ".xls", ".msg", ".epub", ".html", ".csv"}
PASSES = 3
WORD = re.compile(f"[{HAN_RANGES}]|[^\\W_{HAN_RANGES}]+")
LINK_TARGET = re.compile(r"\]\((?:[^()]|\([^()]*\))*\)")

Reader = Callable[[Path], str]


def run() -> list[Comparison]:
    import pdfplumber
    from markitdown import MarkItDown

    engines, markitdown = Engines(), MarkItDown()

    def document(path: Path) -> str:
        reading = read_document(path, identify(path, path.name)).reading
        return "\n".join(segment.text for segment in reading.segments)

    def pdf(path: Path) -> str:
        return "\n".join(segment.text for segment in read_file(path, path.name, engines).segments)

    def plumbed(path: Path) -> str:
        with pdfplumber.open(path) as opened:
            return "\n".join(page.extract_text() for page in opened.pages)

    def converted(path: Path) -> str:
        return markitdown.convert(path).markdown

    documents = sorted(path for path in FOLDER.glob("*/*") if path.suffix in SUFFIXES)
    pdfs = sorted(FOLDER.glob("*/*.pdf"))
    return [
        _compare("documents", documents, document, "MarkItDown", converted),
        _compare("text-layer PDFs", pdfs, pdf, "pdfplumber", plumbed),
    ]


def _compare(what: str, paths: list[Path], ours: Reader, peer: str, theirs: Reader) -> Comparison:
    words, seconds = _measure(ours, paths)
    peer_words, peer_seconds = _measure(theirs, paths)
    return Comparison(
        work=f"{len(paths)} {what}",
        peer=peer,
        seconds=seconds,
        peer_seconds=peer_seconds,
        accuracy=_agreement(words, peer_words),
        peer_accuracy=_agreement(peer_words, words),
    )


def _measure(reader: Reader, paths: list[Path]) -> tuple[list[set[str]], float]:
    words = [set(WORD.findall(LINK_TARGET.sub("", reader(path)).lower())) for path in paths]
    _, seconds = timed(lambda: [reader(path) for path in paths * PASSES])
    return words, seconds


def _agreement(found: list[set[str]], other: list[set[str]]) -> str:
    share = mean(len(a & b) / len(b) for a, b in zip(found, other, strict=True) if b)
    return f"{share:.1%} of the other's words"
