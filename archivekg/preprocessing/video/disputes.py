"""Decides between what was heard and what was written, where the two differ."""

import math
import re
from dataclasses import dataclass

from archivekg.domain.script import HAN
from archivekg.domain.settings import Settings
from archivekg.preprocessing.speech.phonetics import units
from archivekg.preprocessing.video.matching import sound_likeness

# Log-odds in favour of the written words. Homophones count for them, since a recogniser of speech
# confuses those and OCR does not.
_BIAS, _FLUENCY, _TRUST, _HOMOPHONY = -0.7, 0.26, 0.5, 2.8
# The language model's say is bounded, or it would overrule a clear subtitle for a rare name.
_MOST_FLUENCY = 10.0


@dataclass(frozen=True, slots=True)
class Dispute:
    """The screen has `written` where the spoken text has the characters `start` to `end`."""

    start: int
    end: int
    written: str
    speech_confidence: float
    screen_confidence: float

    def readings(self, text: str) -> list[tuple[str, str, str]]:
        """The heard and the written words, each between what comes before and after it."""
        before, heard, after = text[: self.start], text[self.start : self.end], text[self.end :]
        written = self.written
        if not written:
            return [(before, heard, after), (before.removesuffix(" "), "", after)]
        if _touch(before, written):
            written = " " + written
        if _touch(written, after):
            written += " "
        return [(before, heard, after), (before, written, after)]


def prefers_written(dispute: Dispute, text: str, settings: Settings) -> bool:
    (before, heard, after), (_, written, _) = dispute.readings(text)
    chinese = bool(HAN.search(text))
    # Whisper only guesses how numbers and foreign words are spelt, and no model can judge them.
    if written and re.search(r"[\dA-Za-z]" if chinese else r"\d", heard):
        return True
    # Imported here, as it loads torch, which a recording without a dispute does not need.
    from archivekg.preprocessing.video import language_model

    model = language_model.load(settings.zh_encoder if chinese else settings.en_language_model)
    heard_score, written_score = model.scores(before, [heard, written], after)
    heard_keys, written_keys = ([unit.key for unit in units(words)] for words in (heard, written))
    fluency = min(max(written_score - heard_score, -_MOST_FLUENCY), _MOST_FLUENCY)
    trust = _log_odds(dispute.screen_confidence) - _log_odds(dispute.speech_confidence)
    homophony = sound_likeness(heard_keys, written_keys)
    return _BIAS + _FLUENCY * fluency + _TRUST * trust + _HOMOPHONY * homophony > 0


def _log_odds(confidence: float) -> float:
    confidence = min(max(confidence, 0.01), 0.9999)
    return math.log(confidence / (1 - confidence))


def _touch(left: str, right: str) -> bool:
    """Whether two words of an alphabet would run together."""
    edge = left[-1:] + right[:1]
    return len(edge) == 2 and edge.isalnum() and not HAN.search(edge)
