"""Decides the language of each stretch from Whisper's probabilities."""

from collections import Counter
from collections.abc import Mapping, Sequence

from archivekg.domain.ontology import LANGUAGES

# The least probability and seconds with which a stretch sets its own language. Whisper takes
# accents and short words for rare languages, so those need more.
_EXPECTED, _UNEXPECTED = (0.6, 0.8), (0.9, 3.0)
# What was spoken just before counts for as much as this many seconds of speech.
_MEMORY = 0.5
# In doubt, a vote for a language that is neither expected nor just spoken counts this much.
_SURPRISE = 0.25


def decide(
    heard: Sequence[Mapping[str, float]], seconds: Sequence[float], previous: str | None
) -> list[str]:
    """A language for each stretch of one window. A doubtful stretch follows the others."""
    clear = {_clear_language(*stretch) for stretch in zip(heard, seconds, strict=True)}
    candidates = sorted(language for language in clear if language)
    if not candidates:
        votes: Counter[str] = Counter()
        votes.update({previous: _MEMORY} if previous else {})
        for probabilities, length in zip(heard, seconds, strict=True):
            votes.update({language: p * length for language, p in probabilities.items()})
        likely = {*LANGUAGES, previous}
        candidates = [max(votes, key=lambda v: votes[v] * (1 if v in likely else _SURPRISE))]
    return [max(candidates, key=probabilities.__getitem__) for probabilities in heard]


def _clear_language(probabilities: Mapping[str, float], seconds: float) -> str | None:
    language = max(probabilities, key=probabilities.__getitem__)
    least, shortest = _EXPECTED if language in LANGUAGES else _UNEXPECTED
    return language if probabilities[language] >= least and seconds >= shortest else None
