"""Internet mail: one message's text and attachments."""

import base64
import email
import re
from collections.abc import Iterator
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import collapse_rfc2231_value, getaddresses
from mimetypes import guess_extension

from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.decoding import decode, decode_name
from archivekg.preprocessing.documents.markup import add_html
from archivekg.preprocessing.documents.wrapping import add_lines

_BODY_TYPES = ("text/plain", "text/html", "text/rtf")
_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
# Parts that only serve the mail system, or a saved web page's layout.
_MACHINERY = re.compile(r"signature|delivery-status|pgp-encrypted|css|javascript|applefile")
_QUOTE_MARKS = re.compile(r"^(?:> ?)+", re.MULTILINE)
# Mail programs give these labels to text in the larger encodings.
_SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "big5": "cp950", "iso-8859-1": "cp1252"}


class _RawHeaders(Compat32):
    """Accepts headers in raw GBK or Big5, as older Chinese mail has them."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        if not value.isascii():
            value = decode_name(value.encode(errors="surrogateescape"))
        return re.sub(r"\r?\n", "", value)


def parse_mail(data: bytes) -> Message:
    return email.message_from_bytes(
        data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=_RawHeaders()
    )


def read_mail(message: Message) -> Document:
    """The subject, correspondents and body. Attachments are files of their own."""
    document = Document()
    subject = _header(message.get("Subject", ""))
    senders = _addresses(message, "From")
    document.describe(subject, next((name or box for name, box in senders), None), message["Date"])
    document.add(subject)
    for field in ("From", "To", "Cc"):
        people = [f"{n} ({a})" if n and a else n or a for n, a in _addresses(message, field)]
        if people:
            document.add(f"{field}: {', '.join(people)}")
    for part in _parts(message):
        kind = part.get_content_type()
        if kind in _ENCRYPTED_TYPES:
            document.reading.problems.append("the message's body is encrypted")
        elif _is_body(part) and kind == "text/html":
            add_html(document, _text(part))
        elif _is_body(part) and kind == "text/rtf":
            from archivekg.preprocessing.documents.office import read_office

            document.reading.segments += read_office(
                _payload(part), "application/rtf"
            ).reading.segments
        elif _is_body(part):
            add_lines(document, _QUOTE_MARKS.sub("", _text(part)).splitlines())
        elif _is_inline_picture(part):
            document.add_picture(_payload(part))
    return document


def attachments(message: Message) -> Iterator[tuple[str, bytes]]:
    for part in _parts(message):
        kind = part.get_content_type()
        if _is_body(part) or _is_inline_picture(part) or kind in _ENCRYPTED_TYPES:
            continue
        if name := _file_name(part) or (
            not _MACHINERY.search(kind) and f"attachment{guess_extension(kind) or ''}"
        ):
            yield name, _payload(part)


def _parts(part: Message) -> Iterator[Message]:
    """The leaves. Of alternatives only one body is given, and an enclosed mail is one leaf."""
    kind = part.get_content_type()
    children = part.get_payload() if part.is_multipart() and kind.startswith("multipart/") else None
    if not isinstance(children, list) or kind in _ENCRYPTED_TYPES:
        yield part
        return
    leaves = [list(_parts(child)) for child in children if isinstance(child, Message)]
    # The last alternative that says anything is the sender's preferred one.
    spoken = [group for group in leaves if any(_is_body(p) and _payload(p).strip() for p in group)]
    for group in leaves:
        passed_over = kind == "multipart/alternative" and spoken and group is not spoken[-1]
        yield from (leaf for leaf in group if not (passed_over and _is_body(leaf)))


def _is_body(part: Message) -> bool:
    # A multipart whose boundary never comes is a leaf, and all of it is text.
    is_text = part.get_content_type() in _BODY_TYPES or part.get_content_maintype() == "multipart"
    return is_text and part.get_content_disposition() != "attachment" and not _file_name(part)


def _is_inline_picture(part: Message) -> bool:
    linked = part["Content-ID"] or part["Content-Location"]
    is_image = part.get_content_maintype() == "image" and "svg" not in part.get_content_subtype()
    return bool(is_image and linked) and part.get_content_disposition() != "attachment"


def _file_name(part: Message) -> str:
    name = part.get_param("filename", header="Content-Disposition") or part.get_param("name")
    if isinstance(name, tuple):
        name = (_SUPERSETS.get((name[0] or "").lower(), name[0]), *name[1:])
    return _header(collapse_rfc2231_value(name or ""))


def _payload(part: Message) -> bytes:
    if part.is_multipart():
        enclosed = part.get_payload(0)
        data = enclosed.as_bytes() if isinstance(enclosed, Message) else b""
        # Forbidden for an enclosed mail, but some mail programs do it.
        encoded = part.get("Content-Transfer-Encoding", "").strip().lower() == "base64"
        return base64.b64decode(data + b"==") if encoded else data
    payload = part.get_payload(decode=True)
    return payload if isinstance(payload, bytes) else b""


def _text(part: Message) -> str:
    return _as_labelled(_payload(part), part.get_content_charset()) or decode(_payload(part))


def _as_labelled(data: bytes, label: str | None) -> str | None:
    """None where the label is missing, unknown or untrue."""
    try:
        return data.decode(_SUPERSETS.get(label or "", label or "ascii"))
    except (LookupError, UnicodeDecodeError):
        return None


def _header(value: str) -> str:
    """A header's text, with its encoded words decoded."""
    if "=?" not in value:
        return value
    return "".join(
        chunk
        if isinstance(chunk, str)
        else _as_labelled(chunk, label or "raw-unicode-escape") or decode_name(chunk)
        for chunk, label in decode_header(value)
    )


def _addresses(message: Message, field: str) -> list[tuple[str, str]]:
    pairs = getaddresses(message.get_all(field, []))
    return [(_header(name), _header(address)) for name, address in pairs if name or address]
