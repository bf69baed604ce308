"""Formats in which an archive's content leaves it."""
