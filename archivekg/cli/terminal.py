"""Writes results to stdout and progress to stderr."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import click

from archivekg.exchange.jsonl import json_line
from archivekg.pipeline.progress import Listener, Progress

T = TypeVar("T")

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_SECONDS_BETWEEN_LOG_LINES = 5


def printable(text: str) -> str:
    """A file's name or text must not be able to send the terminal commands."""
    return _CONTROL.sub(" ", text)


def report(result: T, as_json: bool, lines: Callable[[T], Iterable[str]]) -> None:
    if as_json:
        click.echo(json_line(result))
    else:
        click.echo("\n".join(map(printable, lines(result))))


@contextmanager
def progress_display() -> Iterator[Listener]:
    """Bars on a terminal; in a log, a line now and then."""
    if not sys.stderr.isatty():
        yield _log_lines()
        return
    from rich import progress as bars
    from rich.console import Console
    from rich.table import Column

    item = Column(no_wrap=True, overflow="ellipsis", max_width=40)
    with bars.Progress(
        bars.TextColumn("{task.description:<15}"),
        bars.BarColumn(24),
        bars.MofNCompleteColumn(),
        bars.TimeElapsedColumn(),
        bars.TextColumn("{task.fields[item]}", markup=False, table_column=item),
        console=Console(stderr=True),
        redirect_stdout=False,
    ) as display:
        tasks: dict[str, bars.TaskID] = {}

        def draw(now: Progress) -> None:
            if now.stage not in tasks:
                tasks[now.stage] = display.add_task(now.stage, total=now.total, item="")
            display.update(tasks[now.stage], completed=now.done, item=printable(now.item))

        yield draw


def _log_lines() -> Listener:
    last = 0.0

    def write(now: Progress) -> None:
        nonlocal last
        overdue = time.monotonic() - last > _SECONDS_BETWEEN_LOG_LINES
        if now.done < now.total and (now.done == 0 or overdue):
            last = time.monotonic()
            count = f" {now.done + 1}/{now.total} {now.item}" if now.item else ""
            click.echo(printable(now.stage + count), err=True)

    return write
