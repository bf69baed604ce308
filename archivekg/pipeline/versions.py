"""Names the models and settings behind each stage. Work is redone only when these change."""

from functools import cache
from hashlib import sha256

from archivekg.domain.ids import stable_id
from archivekg.domain.settings import Settings
from archivekg.models.hub import SHIPPED

# Raise this when a change to the readers is worth reading every file again.
_READERS = 1


def reading_version(settings: Settings, kind: str | None) -> str:
    speech = settings.speech_model if kind in ("audio", "video") else ""
    ocr = (settings.ocr_detection_model, settings.ocr_recognition_model) if kind != "audio" else ()
    merging = (settings.zh_encoder, settings.en_language_model) if kind == "video" else ()
    return stable_id("v", _READERS, speech, *ocr, *merging)


@cache
def extraction_version(settings: Settings) -> str:
    weights = sorted(SHIPPED.glob("extraction-*/model.safetensors"))
    digests = (sha256(path.read_bytes()).hexdigest() for path in weights)
    return stable_id("v", settings.zh_encoder, settings.en_encoder, *digests)
