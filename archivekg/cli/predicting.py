"""Commands that work with the models alone, and need no archive."""

from collections.abc import Iterable
from pathlib import Path

import click

from archivekg.cli.options import json_option
from archivekg.cli.terminal import report
from archivekg.domain.settings import Settings
from archivekg.exchange.jsonl import json_line
from archivekg.pipeline.base_models import download_models, locate_models
from archivekg.pipeline.rows import Row, read_rows
from archivekg.predict import predict_alignment, predict_extraction

_rows_file = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))


def _print_rows(rows: Iterable[Row]) -> None:
    for row in rows:
        click.echo(json_line(row))


@click.group()
def predict() -> None:
    """Run one layer on a .jsonl or .jsonl.gz file, and print a row for each of its rows."""


@predict.command()
@_rows_file
def extraction(file: Path) -> None:
    """Find the entities and relations in each row's text."""
    _print_rows(predict_extraction(read_rows(file)))


@predict.command()
@_rows_file
def alignment(file: Path) -> None:
    """Add a cluster to every span of each row's entities."""
    _print_rows(predict_alignment(read_rows(file)))


@click.group()
def models() -> None:
    """Manage the base models that are fetched by name."""


def _report_models(as_json: bool) -> None:
    found = locate_models(Settings.from_environment())
    lines = [f"{name}: {folder or 'not downloaded'}" for name, folder in found.items()]
    report(found, as_json, lambda _: lines)


@models.command("list")
@json_option
def list_models(as_json: bool) -> None:
    """Show where each base model is on this machine."""
    _report_models(as_json)


@models.command()
@json_option
def download(as_json: bool) -> None:
    """Fetch every base model now, so that no later command needs a network."""
    download_models(Settings.from_environment())
    _report_models(as_json)
