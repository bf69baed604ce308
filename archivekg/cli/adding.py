"""Commands that add files to an archive."""

import shlex
from collections.abc import Iterator
from pathlib import Path

import click

from archivekg.archive import Archive
from archivekg.cli.options import archive_option, json_option
from archivekg.cli.terminal import progress_display, report
from archivekg.cli.wording import dossier_lines, ingest_lines
from archivekg.domain.reports import IngestReport

SOME_FAILED = 3


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@archive_option()
@click.option("--workers", type=click.IntRange(min=1), help="Files to read at once.")
@click.option(
    "--names",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A text file with a name a line, to help speech recognition spell them.",
)
@click.option("--retry", is_flag=True, help="Read failed and partial files again.")
@json_option
def ingest(
    paths: tuple[Path, ...],
    folder: Path,
    workers: int | None,
    names: Path | None,
    retry: bool,
    as_json: bool,
) -> None:
    """Take files, folders and ZIPs through all five layers.

    Run it again after an interruption, or with more files: nothing is done twice.
    """
    with progress_display() as progress:
        archive = Archive(folder, progress=progress)
        result = archive.ingest(*paths, names=_read_names(names), workers=workers, retry=retry)
    report(result, as_json, ingest_lines)
    raise SystemExit(0 if result.ok else SOME_FAILED)


def _read_names(path: Path | None) -> list[str]:
    if path is None:
        return []
    from archivekg.preprocessing.documents.decoding import decode

    return [name for line in decode(path.read_bytes()).splitlines() if (name := line.strip())]


@click.command()
@archive_option("demo-archive")
@json_option
def demo(folder: Path, as_json: bool) -> None:
    """Ingest the bundled sample and show the result."""
    with progress_display() as progress:
        archive = Archive(folder, progress=progress)
        result = archive.demo()

    def lines(result: IngestReport) -> Iterator[str]:
        yield from ingest_lines(result)
        with archive.graph() as graph:
            people = [entity for entity in graph.entities() if entity.type == "Person"]
        if people:
            yield ""
            yield from dossier_lines(archive.show(max(people, key=lambda e: len(e.records)).id))
        yield ""
        yield f"Try next: archivekg search 铁路 --archive {shlex.quote(str(folder))}"

    report(result, as_json, lines)
    raise SystemExit(0 if result.ok else SOME_FAILED)
