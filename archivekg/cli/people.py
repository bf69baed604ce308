"""Commands for the face gallery."""

from collections.abc import Iterator
from pathlib import Path

import click

from archivekg.archive import Archive
from archivekg.cli.adding import SOME_FAILED
from archivekg.cli.options import archive_option, json_option
from archivekg.cli.terminal import progress_display, report
from archivekg.domain.reports import Enrolment


@click.group()
def people() -> None:
    """Manage the people whose faces may be named."""


def _gallery_lines(gallery: dict[str, int]) -> Iterator[str]:
    yield from (f"{name}  (photos: {photos})" for name, photos in gallery.items())
    yield f"People in the gallery: {len(gallery)}."


def _finish(result: Enrolment, as_json: bool) -> None:
    unused = [f"Not used: {problem}" for problem in result.problems]
    report(result, as_json, lambda _: [*_gallery_lines(result.people), *unused])
    raise SystemExit(SOME_FAILED if result.problems else 0)


@people.command("import")
@click.argument("directory", type=click.Path(path_type=Path))
@archive_option()
@json_option
def import_folder(directory: Path, folder: Path, as_json: bool) -> None:
    """Enrol everyone in DIRECTORY, which has one folder of photos a person, named after them."""
    with progress_display() as progress:
        result = Archive(folder, progress=progress).people.import_folder(directory)
    _finish(result, as_json)


@people.command()
@click.argument("name")
@click.argument("photos", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
@archive_option()
@json_option
def add(name: str, photos: tuple[str, ...], folder: Path, as_json: bool) -> None:
    """Enrol one person, or add photos of someone who is enrolled."""
    with progress_display() as progress:
        result = Archive(folder, progress=progress).people.add(name, *photos)
    _finish(result, as_json)


@people.command()
@click.argument("name")
@archive_option()
def remove(name: str, folder: Path) -> None:
    """Erase a person's templates, and take their name off every face."""
    Archive(folder).people.remove(name)


@people.command("list")
@archive_option()
@json_option
def list_people(folder: Path, as_json: bool) -> None:
    """List who is enrolled."""
    report(Archive(folder).people.list(), as_json, _gallery_lines)
