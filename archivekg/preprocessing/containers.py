"""Files that hold other files: ZIPs, mailboxes, and mail with attachments.

    container = unpack(path, name)
    for member in container.members if container else ():
        try:
            with member.open() as stream:
                stored = store(stream)
        except UnreadableFile as cause:
            ...  # List member.name as failed, and go on.
        else:
            inner = unpack(stored, member.name, member.nesting)  # And so on, downwards.

Nothing is written to disk here, and no model is loaded.
"""

import io
import mmap
import re
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO, Any, BinaryIO

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.documents.decoding import decode_name
from archivekg.preprocessing.documents.failures import ENCRYPTED, parsing
from archivekg.preprocessing.documents.limits import (
    MAX_DEPTH,
    MAX_DOCUMENT_BYTES,
    MAX_MEMBERS,
    check_size,
    expansion_limit,
)
from archivekg.preprocessing.documents.mail import attachments
from archivekg.preprocessing.documents.reader import open_mail
from archivekg.preprocessing.formats import MBOX_SEPARATOR, identify

_CLUTTER = re.compile(
    r"(?:^|/)(?:__MACOSX/|(?:__MACOSX|\.DS_Store|(?:eh)?Thumbs\.db|desktop\.ini"
    r"|(?:\._|~\$|\.~lock\.)[^/]*)$)",
    re.IGNORECASE,
)
# Flags of a ZIP entry.
_IS_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)


@dataclass(slots=True)
class _Allowance:
    """What the outermost container, and all that is nested in it, has unpacked so far."""

    byte_limit: int
    size: int = 0
    members: int = 0


@dataclass(frozen=True, slots=True)
class Nesting:
    depth: int
    allowance: _Allowance


@dataclass(frozen=True, slots=True)
class Member:
    # A relative path with forward slashes and no "..", unique within the container.
    name: str
    # Raises UnreadableFile, at once or while the stream is read, if it is encrypted or damaged.
    open: Callable[[], BinaryIO]
    # To be passed to `unpack` with this member.
    nesting: Nesting


@dataclass(frozen=True, slots=True)
class Container:
    # Open each member before taking the next. Clutter is included: see `is_clutter`.
    members: Iterator[Member]
    # A mail has text of its own. A ZIP or an mbox does not.
    is_record: bool


@dataclass(frozen=True, slots=True)
class _Entry:
    name: str
    size: int
    open: Callable[[], BinaryIO]


def is_clutter(name: str) -> bool:
    """Whether a path names something that an operating system or editor left behind."""
    return bool(_CLUTTER.search(name.replace("\\", "/")))


def unpack(path: Path, name: str, nesting: Nesting | None = None) -> Container | None:
    """The members of a ZIP, mbox or mail. None for any other file, readable or not.

    Raises UnreadableFile, before any member is given, for a container that is past a limit, or
    a ZIP with no files in it.
    """
    try:
        found = identify(path, name)
    except UnreadableFile:
        return None
    if found.family not in ("zip", "mbox", "mail", "outlook"):
        return None
    is_record = found.family in ("mail", "outlook")
    with parsing("mail" if is_record else f"{found.family} file"):
        if is_record:
            attached = attachments(open_mail(path, found))
            entries = [_Entry(n, len(data), partial(io.BytesIO, data)) for n, data in attached]
        else:
            entries = _zip_entries(path) if found.family == "zip" else _mbox_entries(path)
    if not entries and not is_record:
        raise UnreadableFile("the file is empty: it holds no other files")
    outer = nesting or Nesting(0, _Allowance(expansion_limit(path.stat().st_size)))
    inner = _admit(entries, outer)
    names = _unique([_relative(entry.name) for entry in entries])
    members = (Member(n, entry.open, inner) for n, entry in zip(names, entries, strict=True))
    return Container(members, is_record)


def _admit(entries: list[_Entry], outer: Nesting) -> Nesting:
    """Check the limits on sizes as declared. No member yields more than it declares."""
    allowance = outer.allowance
    if entries and outer.depth >= MAX_DEPTH:
        raise UnreadableFile(f"containers are nested past the limit of {MAX_DEPTH} levels")
    if allowance.members + len(entries) > MAX_MEMBERS:
        raise UnreadableFile(f"the container holds more than the limit of {MAX_MEMBERS:,} files")
    size = allowance.size + sum(entry.size for entry in entries)
    check_size(size, allowance.byte_limit, "expands to")
    allowance.size, allowance.members = size, allowance.members + len(entries)
    return Nesting(outer.depth + 1, allowance)


def _relative(name: str) -> str:
    parts = re.split(r"[/\\]", re.sub(r"\A[A-Za-z]:(?=[/\\])|[\0-\x1f]", "", name))
    return "/".join(part for part in parts if part.strip(". ")) or "unnamed"


def _unique(names: list[str]) -> Iterator[str]:
    taken, copies = set(names), dict.fromkeys(names, 0)
    for name in names:
        copies[name] += 1
        candidate, path = name, PurePosixPath(name)
        while copies[name] > 1 and candidate in taken:
            candidate = str(path.with_name(f"{path.stem} ({copies[name]}){path.suffix}"))
            copies[name] += candidate in taken
        taken.add(candidate)
        yield candidate


def _zip_entries(path: Path) -> list[_Entry]:
    # The entries keep the file open, and it closes with the last of them.
    archive = zipfile.ZipFile(path)
    files = [item for item in archive.infolist() if not item.filename.endswith(("/", "\\"))]
    # Unflagged names are in the code page of the machine that packed them. Together they show it.
    legacy = [item for item in files if not item.flag_bits & _NAME_IS_UTF8]
    names = decode_name(b"\n".join(_raw_name(item) for item in legacy)).split("\n")
    decoded = dict(zip(legacy, names, strict=False))
    return [
        _Entry(
            decoded.get(item, item.filename), item.file_size, partial(_open_zipped, archive, item)
        )
        for item in files
    ]


def _raw_name(item: zipfile.ZipInfo) -> bytes:
    return item.orig_filename.encode("cp437").replace(b"\n", b" ")


def _open_zipped(archive: zipfile.ZipFile, item: zipfile.ZipInfo) -> BinaryIO:
    if item.flag_bits & _IS_ENCRYPTED:
        raise UnreadableFile(ENCRYPTED)
    if stat.S_ISLNK(item.external_attr >> 16):
        raise UnreadableFile("the file is only a link to another file")
    if item.compress_type not in _METHODS:
        raise UnreadableFile("unsupported ZIP compression, such as Deflate64; unpack it first")
    with parsing("file in the ZIP"):
        return io.BufferedReader(_CheckedStream(archive.open(item)))


class _CheckedStream(io.RawIOBase):
    """Damage, such as a wrong checksum, shows only as a member is read."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with parsing("file in the ZIP"):
            data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        self._stream.close()
        super().close()


def _mbox_entries(path: Path) -> list[_Entry]:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mailbox:
        lines = [line.span() for line in islice(MBOX_SEPARATOR.finditer(mailbox), MAX_MEMBERS + 1)]
        ends = [start for start, _ in lines[1:]] + [len(mailbox)]
    return [
        _Entry(f"message {number}.eml", end - start, partial(_open_message, path, start, end))
        for number, ((_, start), end) in enumerate(zip(lines, ends, strict=True), 1)
    ]


def _open_message(path: Path, start: int, end: int) -> BinaryIO:
    check_size(end - start, MAX_DOCUMENT_BYTES)
    with path.open("rb") as file:
        file.seek(start)
        # An mbox escapes the lines that could be taken for the start of a message.
        return io.BytesIO(re.sub(rb"(?m)^>(>*From )", rb"\1", file.read(end - start)))
