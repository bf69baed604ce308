"""Failures that a user can act on. Anything else that is raised is a defect."""


class ArchiveKGError(Exception):
    """The message names the cause and, where there is one, the remedy."""


class UsageError(ArchiveKGError):
    """The call itself is wrong: a missing path, an unknown name, a malformed row."""


class UnreadableFile(ArchiveKGError):
    """One file is damaged, encrypted, unsupported or past a limit. The batch goes on."""


class ModelUnavailable(ArchiveKGError):
    """A model can be neither found nor fetched. The batch stops, as no file is at fault."""
