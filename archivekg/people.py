"""An archive's face gallery: the only people whose faces it will name."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from archivekg.domain.errors import UnreadableFile, UsageError
from archivekg.domain.reports import Enrolment
from archivekg.domain.settings import Settings
from archivekg.pipeline.progress import Listener
from archivekg.store import gallery
from archivekg.store.database import connect, transaction


class People:
    def __init__(self, folder: Path, settings: Settings, progress: Listener) -> None:
        self._folder = folder
        self._settings = settings
        self._progress = progress

    def list(self) -> dict[str, int]:
        """How many photos each person is enrolled with."""
        with connect(self._folder) as db:
            return {name: len(faces) for name, faces in gallery.templates(db).items()}

    def import_folder(self, folder: str | os.PathLike[str]) -> Enrolment:
        """Enrol everyone in a folder that has one subfolder a person, named after them."""
        from archivekg.preprocessing.faces.finder import FaceFinder
        from archivekg.preprocessing.faces.gallery import read_gallery

        people, problems = read_gallery(Path(folder), FaceFinder({}))
        if not people and not problems:
            raise UsageError(f"{folder} has no photos in subfolders; give each person their own")
        return self._enrol(people, problems)

    def add(self, name: str, *photos: str | os.PathLike[str]) -> Enrolment:
        from archivekg.preprocessing.faces.finder import FaceFinder
        from archivekg.preprocessing.faces.gallery import enrol_photo

        if not name.strip() or not photos:
            raise UsageError("give the person's name and at least one photo")
        finder, faces, problems = FaceFinder({}), [], []
        for photo in photos:
            try:
                faces.append(enrol_photo(Path(photo), finder))
            except UnreadableFile as cause:
                problems.append(f"{photo}: {cause}")
        return self._enrol({name.strip(): faces}, problems)

    def remove(self, name: str) -> None:
        """Erase the person's templates, and take their name off every face."""
        from archivekg.pipeline.run import exclusive_run

        self.list()  # Removing someone must not create an archive.
        with exclusive_run(self._folder, self._settings, self._progress) as run:
            with transaction(run.db):
                gallery.remove_person(run.db, name)
            # The write-ahead log would otherwise keep the templates' bytes.
            run.db.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def _enrol(self, people: Mapping[str, Sequence[bytes]], problems: Sequence[str]) -> Enrolment:
        from archivekg.pipeline.inference import settle_graph
        from archivekg.pipeline.reading import rename_faces
        from archivekg.pipeline.run import exclusive_run

        with exclusive_run(self._folder, self._settings, self._progress) as run:
            with transaction(run.db):
                gallery.enrol(run.db, people)
            unseen = rename_faces(run)
            settle_graph(run.db)
        return Enrolment(self.list(), (*problems, *unseen))
