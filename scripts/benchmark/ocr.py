"""OCR against RapidOCR at its defaults, with the same PP-OCR models.

Both get the same decoded pages; image-only PDFs are rendered at 300 dpi. Scores compare bags,
pooled over a set's pages, after NFKC and case folding. A word is a run of letters and digits, and
a word hyphenated at the end of a line is rejoined in the same way for both. A character is one
letter or digit. LaTeX commands are taken out of the references. The printed Chinese pages are
the four of `omnidocbench` that are not handwritten.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pypdfium2

from archivekg.domain.settings import Settings
from archivekg.preprocessing.pages.images import open_pages
from archivekg.preprocessing.pages.ocr import Ocr
from scripts.benchmark.measure import Comparison, timed
from scripts.shared_data import DATA

SCANS = DATA / "media" / "scans"
WORD, CHARACTER = r"[^\W_]+", r"[^\W_]"
SETS = {
    "old_books": ("en/old_books", "word", WORD),
    "funsd": ("en/funsd", "word", WORD),
    "printed Chinese": ("zh/omnidocbench", "character", CHARACTER),
}


def bag(text: str, unit: str) -> Counter[str]:
    text = re.sub(r"(?<=[^\W\d])-\n(?=[a-z])|\\[a-zA-Z]+", "", text)
    return Counter(re.findall(unit, unicodedata.normalize("NFKC", text).casefold()))


def f1(texts: Sequence[str], references: Sequence[str], unit: str) -> float:
    pairs = [(bag(a, unit), bag(b, unit)) for a, b in zip(texts, references, strict=True)]
    return 2 * sum((a & b).total() for a, b in pairs) / sum((a + b).total() for a, b in pairs)


def scans(folder: str) -> list[Path]:
    return [
        path
        for path in sorted((SCANS / folder).iterdir())
        if path.suffix not in (".txt", ".json") and "handwritten" not in path.name
    ]


def pages(path: Path) -> list[np.ndarray]:
    if path.suffix != ".pdf":
        return list(open_pages(path))
    rendered = (page.render(300 / 72).to_pil() for page in pypdfium2.PdfDocument(path))
    return [np.asarray(page.convert("RGB")) for page in rendered]


def readers() -> list[Callable[[np.ndarray], Sequence[str]]]:
    from rapidocr import RapidOCR

    ocr, peer = Ocr(Settings()), RapidOCR(params={"Global.log_level": "error"})
    return [
        lambda page: [segment.text for segment in ocr.read_page(page)],
        lambda page: peer(np.ascontiguousarray(page[..., ::-1])).txts or (),
    ]


def read_all(read: Callable[[np.ndarray], Sequence[str]], files: list) -> tuple[list[str], float]:
    return timed(
        lambda: ["\n".join(line for page in file for line in read(page)) for file in files]
    )


def run() -> list[Comparison]:
    both = readers()
    for read in both:
        read(pages(SCANS / "en/tesseract/phototest.tif")[0])
    comparisons = []
    for name, (folder, unit_name, unit) in SETS.items():
        files = [pages(path) for path in scans(folder)]
        references = [path.with_suffix(".txt").read_text("utf-8") for path in scans(folder)]
        results = [read_all(read, files) for read in both]
        comparisons.append(
            Comparison(
                f"OCR, {name} ({sum(map(len, files))} pages)",
                "RapidOCR",
                *(seconds for _, seconds in results),
                *(f"{unit_name} F1 {f1(texts, references, unit):.3f}" for texts, _ in results),
            )
        )
    return comparisons
