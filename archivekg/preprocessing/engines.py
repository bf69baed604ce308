"""The models that readers use, each loaded when a file first needs it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from archivekg.domain.settings import Settings

if TYPE_CHECKING:
    from archivekg.preprocessing.faces.finder import FaceFinder
    from archivekg.preprocessing.pages.ocr import Ocr
    from archivekg.preprocessing.speech.recognizer import Recognizer


@dataclass
class Engines:
    settings: Settings = field(default_factory=Settings)
    # The gallery: each enrolled person's face templates.
    gallery: dict[str, list[bytes]] = field(default_factory=dict)
    # Names that speech recognition should spell right.
    hints: tuple[str, ...] = ()

    @cached_property
    def ocr(self) -> "Ocr":
        from archivekg.preprocessing.pages.ocr import Ocr

        return Ocr(self.settings)

    @cached_property
    def faces(self) -> "FaceFinder":
        from archivekg.preprocessing.faces.finder import FaceFinder

        return FaceFinder(self.gallery)

    @cached_property
    def speech(self) -> "Recognizer":
        from archivekg.preprocessing.speech.recognizer import Recognizer

        return Recognizer(self.settings, (*self.gallery, *self.hints))
