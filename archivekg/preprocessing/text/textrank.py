"""TextRank: PageRank over a record's sentences for its summary, and over its words for keywords."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from math import ceil

import numpy as np
from numpy.typing import NDArray

from archivekg.domain.script import HAN
from archivekg.models.words import Segmenter
from archivekg.preprocessing.text.sentences import width
from archivekg.preprocessing.text.terms import Word, content_words

Vector = NDArray[np.float64]

SUMMARY_SENTENCES = 3
KEYWORDS = 10
TERMS = 200
# A longer record is judged on evenly spaced sentences, so the work is bounded.
_MOST_WIDTH = 200_000
_SUMMARY_WIDTH = 900
_SHORTEST_SUMMARY_SENTENCE = 5
_DAMPING = 0.85
_ITERATIONS = 30
_WINDOW = 4
_LONGEST_PHRASE = 3


@dataclass(frozen=True, slots=True)
class Digest:
    # Indices of the summary's sentences, in the record's order.
    summary: tuple[int, ...] = ()
    keywords: tuple[str, ...] = ()
    # The commonest content words, with their counts.
    terms: tuple[tuple[str, int], ...] = ()


def digest(sentences: Sequence[str], language: str | None, names: Collection[str] = ()) -> Digest:
    """Each of `names` counts as one word."""
    segmenter = Segmenter(names) if names else None
    step = max(1, ceil(sum(map(width, sentences)) / _MOST_WIDTH))
    sampled = sentences[::step]
    words = [content_words(sentence, language, segmenter) for sentence in sampled]
    counts = Counter(word.term for word in chain.from_iterable(words))
    if not counts:
        return Digest(summary=(0,) if sentences else ())
    numbers = {term: number for number, term in enumerate(counts)}
    terms = np.array([numbers[word.term] for word in chain.from_iterable(words)])
    owners = np.repeat(np.arange(len(words)), list(map(len, words)))
    summary = _summary(sampled, words, _rank_sentences(terms, owners, len(words)))
    ranks = dict(zip(counts, _rank_terms(terms, owners).tolist(), strict=True))
    return Digest(
        tuple(index * step for index in summary),
        _keywords(words, ranks, counts),
        tuple(counts.most_common(TERMS)),
    )


def _pagerank(spread: Callable[[Vector], Vector], restart: Vector) -> Vector:
    """`spread` multiplies by the graph's symmetric weights, so that no matrix need be built."""
    degree = spread(np.ones(len(restart)))
    share = np.divide(1, degree, out=np.zeros(len(restart)), where=degree > 1e-9)
    rank = restart
    for _ in range(_ITERATIONS):
        rank = (1 - _DAMPING) * restart + _DAMPING * spread(rank * share)
    # Rounding keeps ties tied, whatever order the processor added in.
    return rank.round(9)


def _sum_by(index: NDArray[np.int64], values: Vector, size: int) -> Vector:
    return np.bincount(index, values, size).astype(np.float64, copy=False)


def _rank_sentences(terms: NDArray[np.int64], owners: NDArray[np.int64], size: int) -> Vector:
    """Sentences are linked by the words they share, discounted for their lengths."""
    vocabulary = int(terms.max()) + 1
    rows, columns = np.divmod(np.unique(owners * vocabulary + terms), vocabulary)
    weights = np.bincount(rows)[rows] ** -0.25

    def spread(values: Vector) -> Vector:
        given = weights * values[rows]
        from_others = _sum_by(columns, given, vocabulary)[columns] - given
        return _sum_by(rows, weights * from_others, size)

    # Records tend to state their business early.
    return _pagerank(spread, 1 / np.sqrt(np.arange(size) + 5.0))


def _rank_terms(terms: NDArray[np.int64], owners: NDArray[np.int64]) -> Vector:
    """Words are linked each time they stand near each other in a sentence."""
    near = [
        np.stack([terms[:-gap], terms[gap:]])[:, owners[:-gap] == owners[gap:]]
        for gap in range(1, _WINDOW)
    ]
    pairs = np.concatenate(near, axis=1)
    heads, tails = np.concatenate([pairs, pairs[::-1]], axis=1)
    counts = np.bincount(terms).astype(np.float64)
    return _pagerank(lambda values: _sum_by(heads, values[tails], len(counts)), counts)


def _summary(sentences: Sequence[str], words: list[list[Word]], ranks: Vector) -> list[int]:
    """The best sentences that fit and do not repeat each other; fragments only for want of any."""
    bags = [{word.term for word in sentence} for sentence in words]
    whole = [i for i, bag in enumerate(bags) if len(bag) >= _SHORTEST_SUMMARY_SENTENCE]
    chosen: list[int] = []
    room = float(_SUMMARY_WIDTH)
    for index in sorted(whole or [i for i, bag in enumerate(bags) if bag], key=lambda i: -ranks[i]):
        bag = bags[index]
        repeats = any(len(bag & bags[i]) > 0.6 * min(len(bag), len(bags[i])) for i in chosen)
        if not repeats and (not chosen or width(sentences[index]) <= room):
            chosen.append(index)
            room -= width(sentences[index])
        if len(chosen) == SUMMARY_SENTENCES:
            break
    return sorted(chosen)


def _keywords(
    words: list[list[Word]], ranks: dict[str, float], counts: Counter[str]
) -> tuple[str, ...]:
    """The best words, each as the phrase that it mostly stands in, if there is one."""
    best = sorted(ranks, key=lambda term: -ranks[term])[: 6 * KEYWORDS]
    phrases = _phrases(words, set(best))
    keywords: list[str] = []
    used: set[str] = set()
    for term in best:
        if term in used:
            continue
        usual = [
            phrase
            for phrase, spellings in phrases[term].items()
            if len(phrase) == 1 or spellings.total() > max(1, counts[term] / 2)
        ]
        phrase = max(usual, key=len)
        if used.isdisjoint(phrase):
            used.update(phrase)
        else:
            phrase = (term,)
        # Of equally common spellings, "treaty" is better than "Treaty" or "TREATY".
        spellings = phrases[term][phrase]
        keywords.append(max(spellings, key=lambda written: (spellings[written], written)))
    return tuple(keywords[:KEYWORDS])


def _phrases(
    words: list[list[Word]], wanted: set[str]
) -> dict[str, dict[tuple[str, ...], Counter[str]]]:
    """For each wanted term, the runs of wanted words that hold it, and their spellings."""
    found: dict[str, dict[tuple[str, ...], Counter[str]]] = {
        term: defaultdict(Counter) for term in wanted
    }
    for sentence in words:
        for start in range(len(sentence)):
            phrase: tuple[str, ...] = ()
            for end, word in enumerate(sentence[start : start + _LONGEST_PHRASE], start + 1):
                if word.term not in wanted or word.position != sentence[start].position + len(
                    phrase
                ):
                    break
                phrase += (word.term,)
                written = _written(sentence[start:end])
                for term in set(phrase):
                    found[term][phrase][written] += 1
    return found


def _written(phrase: list[Word]) -> str:
    text = phrase[0].written
    for word in phrase[1:]:
        text += word.written if HAN.search(text[-1] + word.written[0]) else " " + word.written
    return text
