"""Runs single layers on rows of text, with no archive."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from archivekg.domain.settings import Settings
from archivekg.pipeline.rows import Row, check_spans

if TYPE_CHECKING:
    from archivekg.pipeline.extraction import Extractor


@cache
def _extractor(settings: Settings) -> "Extractor":
    from archivekg.pipeline.extraction import Extractor

    return Extractor(settings)


def predict_extraction(rows: Iterable[Row], settings: Settings | None = None) -> Iterator[Row]:
    """Each row's `id` and `text`, with the `entities` and `relations` that ingest would find."""
    from archivekg.pipeline.prediction import extract_rows

    return extract_rows(rows, _extractor(settings or Settings.from_environment()))


def predict_alignment(rows: Iterable[Row]) -> Iterator[Row]:
    """Each row with a `cluster` on every span of its `entities`. Clusters hold across rows."""
    from archivekg.pipeline.clustering import cluster_rows

    return cluster_rows(map(check_spans, rows))
