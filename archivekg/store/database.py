"""Opens an archive's SQLite file, and brings it to the current format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from archivekg.domain.errors import ArchiveKGError, UsageError

FILE_NAME = "archive.sqlite"
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
_APPLICATION_ID = int.from_bytes(b"AKG1")


@contextmanager
def connect(folder: Path, create: bool = False) -> Iterator[sqlite3.Connection]:
    path = folder / FILE_NAME
    if not create and not path.is_file():
        raise UsageError(f"there is no archive at {folder}; `archivekg ingest` creates one")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            db.row_factory = sqlite3.Row
            _migrate(db, path)
            db.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON"
            )
            yield db
    except sqlite3.DatabaseError as error:
        # The other subclasses mean a mistake in the SQL, which a traceback explains better.
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise ArchiveKGError(f"cannot use {path}: {error}") from error


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    version = _version(db, path)
    if version == len(MIGRATIONS):
        return
    db.execute("PRAGMA journal_mode = WAL")
    with transaction(db):
        # Asked again under the write lock: another process may have been quicker.
        for migration in MIGRATIONS[_version(db, path) :]:
            statement = ""
            for line in migration.read_text(encoding="utf-8").splitlines(keepends=True):
                statement += line
                # Not executescript(), which would commit the transaction first.
                if sqlite3.complete_statement(statement):
                    db.execute(statement)
                    statement = ""
        db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(db: sqlite3.Connection, path: Path) -> int:
    application, version, tables = db.execute(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and application != _APPLICATION_ID:
        raise ArchiveKGError(f"{path} is another program's database, not an archive")
    if version > len(MIGRATIONS):
        raise ArchiveKGError(
            f"{path} has format {version}, and this release reads up to {len(MIGRATIONS)}; "
            "upgrade archivekg"
        )
    return int(version)


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def setting(db: sqlite3.Connection, name: str) -> str:
    row = db.execute("SELECT value FROM setting WHERE name = ?", (name,)).fetchone()
    return row[0] if row else ""


def put_setting(db: sqlite3.Connection, name: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO setting VALUES (?, ?)", (name, value))
