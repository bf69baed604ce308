"""Which language a record is in. A doubt goes to Chinese or English, whose facts can be read."""

import re
from functools import cache
from typing import Any, Literal

from archivekg.domain.script import HAN, HAN_RANGES
from archivekg.preprocessing.text.cleaning import without_addresses

_SAMPLE = 6000
_PIECES = 12
_KANA = re.compile(r"[\u3041-\u3096\u30a1-\u30fa]")
_HANGUL = re.compile(r"[\uac00-\ud7a3]")
_LATIN = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ]")
_OTHER_LETTER = re.compile(rf"[^\W\d_A-Za-zªµºÀ-ɏḀ-ỿ\u3005-\u30ff\uac00-\ud7a3Ａ-ｚ{HAN_RANGES}]")
_WORD = re.compile(r"[^\W\d_]{2,}")
# Common in English and no word in its neighbours.
_ENGLISH = re.compile(
    r"\b(?:the|and|that|with|this|from|which|have|were|been|they|their|you|your|his|would|it)\b",
    re.IGNORECASE,
)
# These stand in foreign names, which English text is full of.
_PARTICLE = re.compile(r"v[ao]n|de[lrns]?|d[aiou]s?|della|l[aeo]s?|[ae]l|bin|ibn|te[nr]|zu|[xvi]+")


def detect_language(text: str) -> str | None:
    """An ISO 639-1 code, or None if there is no text to judge."""
    sample = without_addresses(_sample(text))
    han, kana, hangul, latin, other = (
        len(script.findall(sample)) for script in (HAN, _KANA, _HANGUL, _LATIN, _OTHER_LETTER)
    )
    asian = han + kana + hangul
    # A character is weighed against a word, of about five letters.
    if asian and asian >= (latin + other) / 5:
        # OCR mistakes the odd Han character for kana; Japanese has far more.
        if max(kana, hangul) > 0.15 * asian:
            return "ja" if kana > hangul else "ko"
        return "zh"
    if not _WORD.search(sample):
        return None
    if other > latin:
        return _classify(_LATIN.sub("", sample))[0]
    return _latin_language(sample)


def sentence_language(sentence: str) -> Literal["zh", "en"] | None:
    """The encoder that can read a sentence, by its script alone."""
    han, latin = len(HAN.findall(sentence)), len(_LATIN.findall(sentence))
    foreign = len(_KANA.findall(sentence)) + len(_HANGUL.findall(sentence))
    if foreign > 0.3 * (han + latin) or len(_OTHER_LETTER.findall(sentence)) > 3 * han + latin:
        return None
    # The Chinese encoder can read Latin names, and the English one cannot read Chinese.
    if han and han >= len(_WORD.findall(HAN.sub(" ", sentence))) / 2 + 2 * len(
        _ENGLISH.findall(sentence)
    ):
        return "zh"
    return "en" if latin else None


def _sample(text: str) -> str:
    """Pieces from all through the text, since a book's front matter may be in another language."""
    if len(text) <= _SAMPLE:
        return text
    starts = (len(text) * piece // _PIECES for piece in range(_PIECES))
    return " ".join(text[start : start + _SAMPLE // _PIECES] for start in starts)


def _latin_language(sample: str) -> str:
    words = _WORD.findall(HAN.sub(" ", sample))
    english = len(_ENGLISH.findall(sample))
    if english >= 0.05 * len(words):
        return "en"
    # Names say nothing of the language around them. In capitals they cannot be told apart,
    # so more is asked of such text.
    shouted = sum(map(str.isupper, words)) > 0.8 * len(words)
    common = [word.lower() for word in words if shouted or word.islower()]
    telling = {word for word in common if not _PARTICLE.fullmatch(word)}
    if len(telling) < (8 if shouted else 3) or len(common) < 0.25 * len(words):
        return "en"
    language, confidence = _classify(" ".join(words))
    if confidence < (0.9 if shouted else 0.5) or _classify(" ".join(common))[0] == "en":
        return "en"
    return language


def _classify(text: str) -> tuple[str, float]:
    language, confidence = _identifier().classify(text)
    return str(language), float(confidence)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # Longer codes name dialects and small languages, which have none in ISO 639-1.
    identifier.set_languages([code for code in identifier.labels if len(code) == 2])
    return identifier
