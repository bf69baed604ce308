"""Finds and reads the labelled sets and media that scripts train and measure on."""

import gzip
import json
import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("ARCHIVEKG_DATA", ROOT.parent / "shared" / "data")).resolve()


def rows(name: str) -> list[dict]:
    """The rows of a set such as `text/archive-zh/dev`."""
    with gzip.open(DATA / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
