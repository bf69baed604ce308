"""The `archivekg` command: a thin layer over the Python API."""

import io
import sys
from typing import Any

import click

from archivekg.cli import adding, neo4j, people, predicting, reading
from archivekg.cli.terminal import printable
from archivekg.domain.errors import ArchiveKGError, UsageError


class _Commands(click.Group):
    """Turns the failures that a user can act on into one line and an exit code."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when a pager or `head` closes the pipe.
        except (ArchiveKGError, OSError) as error:
            click.echo(f"Error: {printable(str(error))}", err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 1)


@click.group(
    cls=_Commands,
    commands=[
        *(adding.demo, adding.ingest, people.people),
        *(reading.status, reading.search, reading.show, reading.export),
        *(neo4j.neo4j, predicting.predict, predicting.models),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="archivekg")
def cli() -> None:
    """Build a cited knowledge graph from video, audio, scans, photos and documents.

    Exit codes: 0 done, 2 wrong call, 3 finished but some files failed, 1 anything else.
    """


def main() -> None:
    # Whatever the locale, Chinese names must reach a pipe or file intact.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    cli(prog_name="archivekg")
