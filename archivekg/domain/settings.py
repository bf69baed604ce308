"""Settings that belong to the machine rather than to an archive."""

import os
from dataclasses import dataclass, fields
from typing import Self


@dataclass(frozen=True)
class Settings:
    """Each model is a hub name or a folder. `ARCHIVEKG_<FIELD>` sets a field."""

    speech_model: str = "openai/whisper-small"
    zh_encoder: str = "google-bert/bert-base-chinese"
    en_encoder: str = "dslim/bert-base-NER"
    # Settles English subtitles against speech. The encoder above has no language-model head.
    en_language_model: str = "distilbert/distilbert-base-uncased"
    # ONNX files. Empty means the PP-OCR models that come with rapidocr.
    ocr_detection_model: str = ""
    ocr_recognition_model: str = ""

    @classmethod
    def from_environment(cls) -> Self:
        given = {f.name: os.environ.get(f"ARCHIVEKG_{f.name.upper()}") for f in fields(cls)}
        return cls(**{name: value for name, value in given.items() if value})

    def encoder(self, language: str) -> str:
        return self.zh_encoder if language == "zh" else self.en_encoder


def thread_budget() -> int:
    """How many threads one process may compute on. Workers each get a share."""
    given = os.environ.get("OMP_NUM_THREADS", "")
    if given.isdigit() and int(given):
        return int(given)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
