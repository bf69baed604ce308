"""Reads the JSONL rows that `predict` takes, and names the line of any that is malformed."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from archivekg.domain.errors import UsageError

Row = dict[str, Any]


def read_rows(path: Path) -> Iterator[Row]:
    number = 0
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for number, line in enumerate(lines, start=1):  # noqa: B007 - the handlers use it
                if line.strip():
                    yield _checked(json.loads(line))
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not UTF-8 text; save it as UTF-8") from error
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}, line {number}: not one JSON object ({error.msg})") from error
    except ValueError as error:
        raise UsageError(f"{path}, line {number}: {error}") from error
    except (OSError, EOFError) as error:
        raise UsageError(f"cannot read {path}: {error}") from error


def _checked(row: object) -> Row:
    if not isinstance(row, dict) or not isinstance(row.get("text"), str):
        raise ValueError('each row must be an object with a string "text"')
    row["text"].encode()  # Refuses half of a surrogate pair, which JSON can spell.
    return row


def check_spans(row: Row) -> Row:
    spans = row.get("entities")
    if not isinstance(spans, list):
        raise UsageError(f'row {row.get("id")!r} needs a list of "entities"')
    for span in spans:
        match span:
            case {"start": int(start), "end": int(end)} if 0 <= start < end <= len(row["text"]):
                continue
        raise UsageError(f"row {row.get('id')!r}: {span!r} has no start and end within the text")
    return row
