"""Reads a gallery from disk: one folder a person, named after them."""

import unicodedata
from pathlib import Path

from archivekg.domain.errors import UnreadableFile, UsageError
from archivekg.preprocessing.faces.finder import FaceFinder
from archivekg.preprocessing.pages.images import open_pages

_SYSTEM_FILES = {"thumbs.db", "desktop.ini"}


def enrol_photo(photo: Path, finder: FaceFinder) -> bytes:
    """The template of the person in an image file."""
    return finder.enrol(next(open_pages(photo)))


def read_gallery(folder: Path, finder: FaceFinder) -> tuple[dict[str, list[bytes]], list[str]]:
    """Each person's templates, and a message for each photo that could not be used."""
    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    gallery: dict[str, list[bytes]] = {}
    problems = []
    for photo in sorted(path for path in folder.rglob("*") if path.is_file()):
        relative = photo.relative_to(folder)
        if _passed_over(relative):
            continue
        if len(relative.parts) == 1:
            problems.append(f"{relative}: not in a folder named after a person")
            continue
        try:
            template = enrol_photo(photo, finder)
        except UnreadableFile as error:
            problems.append(f"{relative.as_posix()}: {error}")
        else:
            # macOS stores the accents of a folder's name apart from their letters.
            name = unicodedata.normalize("NFC", relative.parts[0]).replace("_", " ")
            gallery.setdefault(" ".join(name.split()), []).append(template)
    return gallery, problems


def _passed_over(photo: Path) -> bool:
    return (
        any(part.startswith(("_", ".")) for part in photo.parent.parts)
        or photo.name.startswith(".")
        or photo.name.lower() in _SYSTEM_FILES
    )
