import sqlite3
from contextlib import closing

import pytest

from archivekg import ArchiveKGError, UsageError
from archivekg.store import database
from archivekg.store.database import FILE_NAME, connect


def tamper(archive, statement):
    archive.folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(archive.folder / FILE_NAME)) as db:
        db.execute(statement)


def assert_refused_untouched(archive, message):
    before = (archive.folder / FILE_NAME).read_bytes()
    with pytest.raises(ArchiveKGError, match=message):
        archive.status()
    assert (archive.folder / FILE_NAME).read_bytes() == before


def test_reading_a_missing_archive_creates_nothing(archive):
    with pytest.raises(UsageError, match="no archive"):
        archive.status()
    assert not archive.folder.exists()


def test_a_newer_format_is_refused(archive, add):
    add("note", ["Text."])
    tamper(archive, "PRAGMA user_version = 999")
    assert_refused_untouched(archive, "upgrade archivekg")


def test_another_programs_database_is_refused(archive):
    tamper(archive, "CREATE TABLE customers (name)")
    assert_refused_untouched(archive, "another program")


def test_a_damaged_database_is_named(archive):
    archive.folder.mkdir()
    (archive.folder / FILE_NAME).write_bytes(b"not SQLite" * 200)
    assert_refused_untouched(archive, "not a database")


def test_a_migration_applies_whole_or_not_at_all(archive, add, tmp_path, monkeypatch):
    add("note", ["Text."])
    migration = tmp_path / "9999_more.sql"
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, migration])
    migration.write_text("CREATE TABLE more (a);\nSELECT * FROM missing;\n")
    with pytest.raises(ArchiveKGError):
        archive.status()
    migration.write_text("CREATE TABLE more (a);\n")
    assert archive.status().totals.records == 1
    with connect(archive.folder) as db:
        assert db.execute("SELECT count(*) FROM more").fetchone()[0] == 0


def test_a_snapshot_does_not_see_later_writes(archive, add):
    add("first", ["One."])
    with archive.graph() as view:
        assert view.totals().records == 1
        add("second", ["Two."])
        assert [record.title for record in view.records()] == ["first"]
