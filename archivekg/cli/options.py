"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from archivekg.domain.errors import UsageError
from archivekg.store.access import Audience

Command = TypeVar("Command", bound=Callable[..., Any])


def archive_option(default: str = "archive") -> Callable[[Command], Command]:
    return click.option(
        "--archive",
        "folder",
        type=click.Path(file_okay=False, path_type=Path),
        default=default,
        # The demo never lands in the archive that someone works in every day.
        envvar="ARCHIVEKG_ARCHIVE" if default == "archive" else None,
        show_default=True,
        show_envvar=True,
        help="The archive's folder.",
    )


json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def audience_options(command: Command) -> Command:
    restricted = click.option(
        "--include-restricted", is_flag=True, help="Also give restricted records."
    )
    public = click.option("--public", is_flag=True, help="Give only open records.")
    return restricted(public(command))


def audience(include_restricted: bool, public: bool) -> Audience:
    if include_restricted and public:
        raise UsageError("--public and --include-restricted contradict each other")
    return "staff" if include_restricted else "public" if public else "export"
