"""Documents that are ZIP files inside: Office, ODF, EPUB and OFD."""

import io
import zipfile

from archivekg.preprocessing.documents.limits import (
    MAX_DOCUMENT_BYTES,
    check_size,
    expansion_limit,
)


def open_package(data: bytes) -> zipfile.ZipFile:
    package = zipfile.ZipFile(io.BytesIO(data))
    expanded = sum(entry.file_size for entry in package.infolist())
    check_size(expanded, min(expansion_limit(len(data)), 2 * MAX_DOCUMENT_BYTES), "expands to")
    return package
