"""Bytes into text."""

from contextlib import suppress

import chardet

from archivekg.domain.errors import UnreadableFile

# Below this, chardet has found only a code page in which any bytes at all are valid. Its
# confidence falls with the share of ASCII in the text, so the bar does too.
_LEAST_CONFIDENCE = 0.02
_ASCII = bytes(range(128))


def decode(data: bytes) -> str:
    """The text, whichever encoding it was saved in."""
    size = len(data) or 1
    found = chardet.detect(
        data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=size, prefer_superset=True
    )
    least = _LEAST_CONFIDENCE * len(data.translate(None, _ASCII)) / size
    if not found["encoding"] or found["confidence"] < least:
        raise UnreadableFile("the text is damaged or mixes encodings; save it again as UTF-8")
    return data.decode(found["encoding"], errors="replace").lstrip("\ufeff")


def decode_name(data: bytes) -> str:
    """File names or a mail header, which are too short for their statistics to count for much."""
    # Few bytes are valid in these strict encodings by chance.
    for encoding in ("utf-8", "gb2312"):
        with suppress(UnicodeDecodeError):
            return data.decode(encoding)
    found = chardet.detect(data, include_encodings=("gb18030", "big5", "cp437", "cp1252"))
    return data.decode(found["encoding"] or "cp1252", errors="replace")
