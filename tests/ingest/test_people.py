import shutil

import pytest

from archivekg import Archive, UsageError
from archivekg.store import gallery
from archivekg.store.database import connect


def test_a_face_is_named_while_its_person_is_enrolled(data, write_batch, tmp_path, exported):
    powell, stranger = (
        sorted((data / "media/faces" / name).iterdir()) for name in ("Colin_Powell", "Jeb_Bush")
    )
    folder = write_batch(
        {
            "photo.jpg": powell[4].read_bytes(),
            "stranger.jpg": stranger[0].read_bytes(),
            "news.txt": "Colin Powell visited Madrid in 2003.",
        }
    )
    archive = Archive(tmp_path / "archive")

    def named():
        records = exported(archive)["record"]
        return {
            r["files"][0]: {f["name"] for f in r["faces"]} - {None} for r in records if r["faces"]
        }

    archive.ingest(folder)
    assert named() == {"photo.jpg": set(), "stranger.jpg": set()}

    person = tmp_path / "gallery" / "Colin_Powell"
    person.mkdir(parents=True)
    for photo in powell[:3]:
        shutil.copy(photo, person)
    (person / "notes.jpg").write_text("not a photo")
    enrolment = archive.people.import_folder(person.parent)
    assert enrolment.people == {"Colin Powell": 3}
    assert ["notes.jpg" in problem for problem in enrolment.problems] == [True]
    assert named() == {"photo.jpg": {"Colin Powell"}, "stranger.jpg": set()}
    (dossier,) = archive.show("colin powell")
    assert sorted(seen.how for seen in dossier.appearances) == ["face", "mention"]
    assert {hit.record.files[0] for hit in archive.search("Colin Powell")} == {
        "photo.jpg",
        "news.txt",
    }
    assert archive.people.add("COLIN POWELL", powell[3]).people == {"Colin Powell": 4}

    with connect(archive.folder) as db:
        templates = gallery.templates(db)["Colin Powell"]
    archive.people.remove("Colin Powell")
    assert named() == {"photo.jpg": set(), "stranger.jpg": set()}
    on_disk = b"".join(path.read_bytes() for path in archive.folder.rglob("*") if path.is_file())
    assert not any(template[-32:] in on_disk for template in templates)
    with pytest.raises(UsageError, match="not in the gallery"):
        archive.people.remove("Colin Powell")
