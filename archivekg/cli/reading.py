"""Commands that read an archive."""

from pathlib import Path

import click

from archivekg.archive import Archive
from archivekg.cli.options import archive_option, audience, audience_options, json_option
from archivekg.cli.terminal import report
from archivekg.cli.wording import dossier_lines, hit_lines, status_lines
from archivekg.domain.errors import ArchiveKGError


@click.command()
@archive_option()
@json_option
def status(folder: Path, as_json: bool) -> None:
    """Show totals, the latest batches, and every file that failed."""
    report(Archive(folder).status(), as_json, status_lines)


@click.command()
@click.argument("query", nargs=-1, required=True)
@archive_option()
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="Records.")
@json_option
def search(query: tuple[str, ...], folder: Path, limit: int, as_json: bool) -> None:
    """Find the records that hold every word, or "quoted phrase", of QUERY."""
    report(Archive(folder).search(" ".join(query), limit), as_json, hit_lines)


@click.command()
@click.argument("name", nargs=-1, required=True)
@archive_option()
@json_option
def show(name: tuple[str, ...], folder: Path, as_json: bool) -> None:
    """Show an entity's facts in order of time, each with its source.

    NAME is a name, an alias or an entity id. Namesakes are shown one after another.
    """
    archive, wanted = Archive(folder), " ".join(name)
    if not (dossiers := archive.show(wanted)):
        similar = "; ".join(archive.similar_names(wanted))
        advice = f"Similar names: {similar}" if similar else "Try `archivekg search`."
        raise ArchiveKGError(f"no entity is named {wanted}. {advice}")
    report(dossiers, as_json, dossier_lines)


@click.command()
@click.argument("out", type=click.Path(allow_dash=True))
@click.option("--format", "form", type=click.Choice(["jsonl"]), default="jsonl", show_default=True)
@archive_option()
@audience_options
def export(out: str, form: str, folder: Path, include_restricted: bool, public: bool) -> None:
    """Write records, entities and facts to the file OUT, or to standard output if it is -."""
    Archive(folder).export(out, form, audience(include_restricted, public))
