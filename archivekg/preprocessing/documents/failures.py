"""Turns what a parser raises on a bad file into a cause that an archivist can read."""

from collections.abc import Iterator
from contextlib import contextmanager

from archivekg.domain.errors import ArchiveKGError, UnreadableFile

ENCRYPTED = "the file is encrypted; supply a copy without a password"


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Parsers of other people's files raise nearly anything, from KeyError to zlib.error."""
    try:
        yield
    except (ArchiveKGError, ImportError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        detail = " ".join(str(error).split())[:200] or type(error).__name__
        raise UnreadableFile(f"the {what} is damaged ({detail})") from error
