"""Commands for the Neo4j projection."""

from importlib.resources import files
from pathlib import Path

import click

from archivekg.archive import Archive
from archivekg.cli.options import archive_option, audience, audience_options, json_option
from archivekg.cli.terminal import progress_display, report


@click.group()
def neo4j() -> None:
    """Keep a copy of the graph in Neo4j."""


@neo4j.command()
@archive_option()
@audience_options
@json_option
def sync(folder: Path, include_restricted: bool, public: bool, as_json: bool) -> None:
    """Send what has changed, and remove what is stale.

    Reads NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE.
    """
    with progress_display() as progress:
        archive = Archive(folder, progress=progress)
        result = archive.sync_neo4j(audience=audience(include_restricted, public))
    line = (
        f"Neo4j holds {result.records:,} records, {result.entities:,} entities and "
        f"{result.facts:,} facts of this archive: {result.written:,} items written, "
        f"{result.removed:,} removed."
    )
    report(result, as_json, lambda _: [line])


def _print_shipped(name: str) -> None:
    click.echo(files("archivekg.store.neo4j").joinpath(name).read_text("utf-8"), nl=False)


@neo4j.command()
def style() -> None:
    """Print the style sheet for Neo4j Browser."""
    _print_shipped("browser.grass")


@neo4j.command()
def queries() -> None:
    """Print Cypher queries to start from."""
    _print_shipped("starter.cypher")
