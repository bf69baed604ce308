"""Copies a batch into the archive and lists every file in it, before any model runs."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Literal, NamedTuple

from archivekg.domain.errors import UnreadableFile
from archivekg.pipeline.progress import track
from archivekg.pipeline.run import Run
from archivekg.pipeline.sources import SourceFile, list_sources
from archivekg.preprocessing.containers import Nesting, is_clutter, unpack
from archivekg.store import batches, records
from archivekg.store.database import transaction
from archivekg.store.originals import Originals


class Entry(NamedTuple):
    """A file on disk, or one inside it."""

    # What follows the outer file's name: "" or, for a member, "/folder/letter.pdf".
    suffix: str
    fate: Literal["stored", "refused", "unpacked", "skipped"]
    # The checksum if stored, and the cause if refused.
    detail: str = ""
    # The record of the mail that it was attached to.
    parent: str | None = None


def take_in(run: Run, batch: int, paths: Sequence[Path], retry: bool) -> None:
    sources = list(list_sources(paths, run.folder))
    for source in track(run.listener, "Taking in", sources, lambda source: source.name):
        entries = _entries(run, source, retry)
        with transaction(run.db):
            for suffix, fate, detail, parent in entries:
                name = source.name + suffix
                if fate == "stored":
                    record, arrival = records.add_file(run.db, name, detail, parent)
                elif fate == "refused":
                    record, arrival = records.add_refusal(run.db, name, detail), "new"
                else:
                    record, arrival = None, fate
                batches.list_file(run.db, batch, name, arrival, record)


def _entries(run: Run, source: SourceFile, retry: bool) -> list[Entry]:
    if is_clutter(source.name):
        return [Entry("", "skipped")]
    try:
        stream, stamp = _open(source.path)
    except OSError as error:
        return [Entry("", "refused", f"the file cannot be opened: {error.strerror or error}")]
    with stream:
        key = os.fsencode(source.path.resolve())
        if not retry and (known := batches.remembered_entries(run.db, key, stamp)):
            return [Entry(*entry) for entry in known]
        try:
            entries = list(_store(run.originals, stream, source.name))
        except UnreadableFile as cause:
            return [Entry("", "refused", str(cause))]
    batches.remember_entries(run.db, key, stamp, entries)
    return entries


def _open(path: Path) -> tuple[IO[bytes], str]:
    """The file, and a stamp that changes whenever its content may have."""
    status = path.stat()
    # Opening a pipe would wait for ever. A folder gets here only if it cannot be listed.
    if not stat.S_ISREG(status.st_mode):
        raise OSError("it is not an ordinary file, or a folder that can be listed")
    stamp = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"
    return path.open("rb"), stamp


def _store(
    originals: Originals,
    stream: IO[bytes],
    name: str,
    suffix: str = "",
    parent: str | None = None,
    nesting: Nesting | None = None,
) -> Iterator[Entry]:
    with originals.staged(stream, nesting.depth if nesting else 0) as (copy, checksum):
        container = unpack(copy, name + suffix, nesting)
        if container and not container.is_record:
            yield Entry(suffix, "unpacked")
        else:
            originals.keep(copy, checksum)
            yield Entry(suffix, "stored", checksum, parent)
            parent = records.record_id(checksum)
        for member in container.members if container else ():
            inner = f"{suffix}/{member.name}"
            if is_clutter(member.name):
                yield Entry(inner, "skipped")
                continue
            try:
                with member.open() as held:
                    yield from _store(originals, held, name, inner, parent, member.nesting)
            except UnreadableFile as cause:
                yield Entry(inner, "refused", str(cause))
