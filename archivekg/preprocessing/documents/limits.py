"""Limits on what one file may cost. docs/formats.md states them."""

from archivekg.domain.errors import UnreadableFile

MEBIBYTE = 2**20
# Documents are read whole into memory.
MAX_DOCUMENT_BYTES = 1024 * MEBIBYTE
MAX_TEXT_BYTES = 256 * MEBIBYTE
MAX_CELLS = 5_000_000
MAX_MEMBERS = 200_000
MAX_DEPTH = 8
# Text and uncompressed scans shrink 5 to 50 times; a ZIP of zeros shrinks 1,000 times.
MAX_EXPANSION = 200
# Any file may expand this far, so that a few blank scans are never refused.
FREE_EXPANSION_BYTES = 256 * MEBIBYTE


def expansion_limit(size: int) -> int:
    """How many bytes a file of this size may unpack to."""
    return max(FREE_EXPANSION_BYTES, MAX_EXPANSION * size)


def check_size(size: int, limit: int, verb: str = "is") -> None:
    if size > limit:
        raise UnreadableFile(
            f"the file {verb} {size / MEBIBYTE:,.0f} MiB, "
            f"past the limit of {limit / MEBIBYTE:,.0f} MiB"
        )
