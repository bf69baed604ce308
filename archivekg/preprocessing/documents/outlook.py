"""Turns an Outlook message into Internet mail, so that both are read alike."""

import io
import struct
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime, quote

import olefile
from compressed_rtf import decompress

from archivekg.preprocessing.documents.compound import decode_code_page

# Property ids, from Microsoft's MS-OXPROPS.
_SUBJECT, _SENT, _DELIVERED, _CODE_PAGE = 0x0037, 0x0039, 0x0E06, 0x3FFD
_SENDER_NAME, _SENDER_ADDRESS, _CC, _TO = 0x0C1A, 0x0C1F, 0x0E03, 0x0E04
_BODY, _RTF_BODY, _HTML_BODY = 0x1000, 0x1009, 0x1013
_DATA, _SHORT_NAME, _LONG_NAME, _DISPLAY_NAME = 0x3701, 0x3704, 0x3707, 0x3001
_MIME_TYPE, _CONTENT_ID = 0x370E, 0x3712


@dataclass(frozen=True)
class _Storage:
    """The properties of a message or of an attachment."""

    file: olefile.OleFileIO
    path: tuple[str, ...]

    def stream(self, name: str) -> bytes:
        path = [*self.path, name]
        return bytes(self.file.openstream(path).read()) if self.file.exists(path) else b""

    def value(self, key: int, kind: str = "0102") -> bytes:
        return self.stream(f"__substg1.0_{key:04X}{kind}")

    def text(self, key: int, code_page: int | None) -> str:
        if wide := self.value(key, "001F"):
            return decode_code_page(wide, 1200)
        narrow = self.value(key, "001E").rstrip(b"\0")
        return decode_code_page(narrow, code_page)

    def numbers(self) -> dict[int, int]:
        table = self.stream("__properties_version1.0")[24 if self.path else 32 :]
        entries = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        return {key: value for _, key, _, value in entries}

    def attachments(self) -> list["_Storage"]:
        storages = map(tuple, self.file.listdir(streams=False, storages=True))
        return [
            _Storage(self.file, path)
            for path in sorted(storages)
            if path[:-1] == self.path and path[-1].startswith("__attach")
        ]


def as_internet_mail(data: bytes) -> bytes:
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        return _message(_Storage(file, ())).as_bytes()


def _message(storage: _Storage) -> EmailMessage:
    numbers = storage.numbers()
    code_page = numbers.get(_CODE_PAGE)

    def line(key: int) -> str:
        return " ".join(storage.text(key, code_page).split())

    message = EmailMessage()
    message["Subject"] = line(_SUBJECT)
    address = line(_SENDER_ADDRESS)
    message["From"] = _mailbox(line(_SENDER_NAME), address if "@" in address else "")
    for field, key in (("To", _TO), ("Cc", _CC)):
        message[field] = ", ".join(_mailbox(name) for name in line(key).split(";") if name)
    if ticks := numbers.get(_SENT) or numbers.get(_DELIVERED):
        message["Date"] = format_datetime(
            datetime(1601, 1, 1) + timedelta(microseconds=ticks // 10)
        )
    if page := storage.value(_HTML_BODY):
        message.set_content(page, "text", "html")
    elif text := storage.text(_HTML_BODY, code_page):
        message.set_content(text, "html")
    elif (text := storage.text(_BODY, code_page)) or not storage.value(_RTF_BODY):
        message.set_content(text)
    else:
        message.set_content(decompress(storage.value(_RTF_BODY)), "text", "rtf")
    for number, attachment in enumerate(storage.attachments()):
        if number == 0:
            # A fixed boundary, so that an enclosed mail has the same checksum on every run.
            message.make_mixed(boundary=f"=_outlook_{len(storage.path)}_=")
        _attach(message, attachment, code_page)
    return message


def _mailbox(name: str, address: str = "") -> str:
    return f'"{quote(name.strip())}" <{address}>'


def _attach(message: EmailMessage, attachment: _Storage, code_page: int | None) -> None:
    names = (attachment.text(key, code_page) for key in (_LONG_NAME, _SHORT_NAME, _DISPLAY_NAME))
    name = " ".join(next(filter(None, names), "attachment").split())
    enclosed = _Storage(attachment.file, (*attachment.path, f"__substg1.0_{_DATA:04X}000D"))
    if enclosed.stream("__properties_version1.0"):
        message.add_attachment(_message(enclosed), filename=f"{name}.eml")
    elif attachment.text(_CONTENT_ID, code_page) and attachment.text(
        _MIME_TYPE, code_page
    ).startswith("image/"):
        message.add_attachment(
            attachment.value(_DATA), "image", "unknown", disposition="inline", cid="<picture>"
        )
    else:
        message.add_attachment(
            attachment.value(_DATA), "application", "octet-stream", filename=name
        )
