"""Lists the files under the paths that a user gave, in an order that is the same everywhere."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from archivekg.domain.errors import UsageError


@dataclass(frozen=True, slots=True)
class SourceFile:
    path: Path
    # The path from the folder that was given, or the bare name of a file that was.
    name: str


def display_name(name: str) -> str:
    """Names copied from Chinese Windows are often GBK bytes, which are not valid text."""
    raw = os.fsencode(name)
    return name if raw.decode(errors="replace") == name else raw.decode("gb18030", "replace")


def checked_paths(paths: Iterable[str | os.PathLike[str]], archive: Path) -> list[Path]:
    given = [Path(path) for path in paths]
    if not given:
        raise UsageError("name at least one file or folder to ingest")
    for path in given:
        if not path.exists():
            raise UsageError(f"there is no file or folder {display_name(str(path))}")
        if path.resolve() == archive.resolve():
            raise UsageError(f"{path} is the archive itself; give the archive a folder of its own")
    return given


def list_sources(paths: Iterable[Path], archive: Path) -> Iterator[SourceFile]:
    visited = {archive.resolve()}

    def walk(path: Path, name: str) -> Iterator[SourceFile]:
        if not os.path.isdir(path):  # noqa: PTH112 - unlike Path.is_dir, it never raises
            yield SourceFile(path, name or display_name(path.name))
        # Links can lead in a circle, and the archive may lie inside the folder it is fed from.
        elif path.resolve() not in visited:
            visited.add(path.resolve())
            try:
                children = sorted(path.iterdir())
            except OSError:
                # Opening it fails the same way, and that is reported like any file's failure.
                yield SourceFile(path, name or display_name(path.name))
                return
            for child in children:
                yield from walk(child, f"{name}/{display_name(child.name)}".lstrip("/"))

    for path in paths:
        yield from walk(path, "")
