"""LDA topics. gensim fits them on a bounded sample; assigning them needs only numpy."""

import json
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import sqrt
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from archivekg.domain.errors import ArchiveKGError

Bag = Mapping[str, int]
Matrix = NDArray[np.float32]

SAMPLE = 4000
MOST_TOPICS = 50
_MOST_WORDS = 20_000
# Up to this many records, there is nothing for LDA to find: each record is its own topic.
_FEW = 3
# From this many records, words in just one of them, or in most, are left out.
_MANY = 50
_LABEL_WORDS = 5
_BATCH = 128
_ITERATIONS = 12
# A record has a topic if the model knows this share of its words, and the topic has this weight.
_LEAST_KNOWN = 0.25
_LEAST_WEIGHT = 0.2
_TOPICS_A_RECORD = 3


@dataclass(frozen=True, eq=False)
class TopicModel:
    # Each topic's leading words, joined by ", ".
    labels: tuple[str, ...]
    # How many records there were, whether or not they fell in the sample.
    fitted_on: int
    vocabulary: tuple[str, ...]
    # A row a word and a column a topic: the word's probability in that topic.
    probabilities: Matrix

    def to_bytes(self) -> bytes:
        header = json.dumps([self.labels, self.fitted_on, self.vocabulary], ensure_ascii=False)
        encoded = np.frombuffer(header.encode(), np.uint8)
        return save({"header": encoded, "probabilities": self.probabilities})

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        try:
            tensors = load(data)
            labels, fitted_on, vocabulary = json.loads(tensors["header"].tobytes())
            return cls(tuple(labels), fitted_on, tuple(vocabulary), tensors["probabilities"])
        except (SafetensorError, KeyError, ValueError) as error:
            raise ArchiveKGError(f"the stored topic model is damaged: {error}") from error

    def assign(self, bags: Iterable[Bag]) -> list[list[tuple[int, float]]]:
        """Each bag's main topics as (index, weight), heaviest first; none for a stranger."""
        assigned: list[list[tuple[int, float]]] = []
        remaining = iter(bags)
        while batch := list(islice(remaining, _BATCH)):
            weights = self._weights([self._known(bag) for bag in batch]).astype(float).round(3)
            order = np.argsort(-weights, axis=1, kind="stable")[:, :_TOPICS_A_RECORD]
            assigned += [
                [(topic, row[topic]) for topic in topics if row[topic] >= _LEAST_WEIGHT]
                for row, topics in zip(weights.tolist(), order.tolist(), strict=True)
            ]
        return assigned

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {word: number for number, word in enumerate(self.vocabulary)}

    def _known(self, bag: Bag) -> list[tuple[int, float]]:
        known = _encode(bag, self._numbers)
        return known if len(known) >= max(min(2, len(bag)), _LEAST_KNOWN * len(bag)) else []

    def _weights(self, documents: list[list[tuple[int, float]]]) -> Matrix:
        """Each document's mixture of the fixed topics, by EM on the whole batch at once."""
        words = np.zeros((len(documents), max(map(len, documents))), np.intp)
        shares = np.zeros(words.shape, np.float32)
        for row, document in enumerate(documents):
            if document:
                words[row, : len(document)], shares[row, : len(document)] = zip(
                    *document, strict=True
                )
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
        table = self.probabilities[words]
        mixture = np.ones((len(documents), 1, len(self.labels)), np.float32)
        for _ in range(_ITERATIONS):
            likelihood = mixture @ table.transpose(0, 2, 1)
            # The floor keeps the arithmetic out of subnormal numbers, which are very slow.
            mixture = np.maximum(mixture * ((shares[:, None] / likelihood) @ table), 1e-9)
        return mixture[:, 0]


def needs_refit(fitted_on: int, now: int) -> bool:
    """True once the records have doubled, so that all refits together cost about two."""
    return now >= max(1, 2 * fitted_on)


def fit(bags: Iterable[Bag]) -> TopicModel:
    """The same bags in the same order give the same model. Memory does not grow with them."""
    sample, seen = _sample(bags)
    vocabulary = _vocabulary(sample)
    numbers = {word: number for number, word in enumerate(vocabulary)}
    corpus = [document for bag in sample if (document := _encode(bag, numbers))]
    if len(corpus) > _FEW:
        counts = _lda(corpus, vocabulary)
    else:
        counts = np.zeros((len(corpus), len(vocabulary)), np.float32)
        for topic, document in enumerate(corpus):
            counts[topic, [word for word, _ in document]] = [count for _, count in document]
        counts = np.unique(counts, axis=0)
    # A topic that lost all its records has no words to be named by.
    counts = counts[counts.sum(axis=1) >= 1]
    smoothed = counts + np.float32(0.01)
    probabilities = smoothed / smoothed.sum(axis=1, keepdims=True)
    labels = _labels(counts, vocabulary)
    return TopicModel(labels, seen, vocabulary, np.ascontiguousarray(probabilities.T))


def _sample(bags: Iterable[Bag]) -> tuple[list[Bag], int]:
    chance = random.Random(0)
    sample: list[Bag] = []
    seen = 0
    for seen, bag in enumerate(bags, 1):
        if len(sample) < SAMPLE:
            sample.append(bag)
        elif (slot := chance.randrange(seen)) < SAMPLE:
            sample[slot] = bag
    return sample, seen


def _vocabulary(sample: Sequence[Bag]) -> tuple[str, ...]:
    spread = Counter(word for bag in sample for word in bag)
    words = sorted(spread, key=lambda word: (-spread[word], word))
    telling = [word for word in words if 1 < spread[word] <= 0.8 * len(sample)]
    # An archive of one form, filled in many times, has few such words or none.
    use_telling = len(sample) >= _MANY and len(telling) >= _MANY
    return tuple((telling if use_telling else words)[:_MOST_WORDS])


def _encode(bag: Bag, numbers: Mapping[str, int]) -> list[tuple[int, float]]:
    """Counts are damped, or a long report's favourite word would lead every topic."""
    return [(numbers[word], sqrt(count)) for word, count in bag.items() if word in numbers]


def _lda(corpus: list[list[tuple[int, float]]], vocabulary: Sequence[str]) -> Matrix:
    """How much of each word each topic takes."""
    from gensim.matutils import corpus2csc
    from gensim.models import LdaModel

    topics = min(MOST_TOPICS, max(_FEW, round(sqrt(len(corpus)))))
    model = LdaModel(
        num_topics=topics,
        id2word=dict(enumerate(vocabulary)),
        eta=0.05,
        iterations=25,
        random_state=0,
    )
    documents = corpus2csc(corpus, len(vocabulary), np.float32).T.tocsr()
    counts = _clusters(documents, topics)
    # Batch LDA: gensim's own update would blend each pass with the one before, and warn.
    for _ in range(min(10, max(3, 2 * SAMPLE // len(corpus)))):
        model.state.sstats = counts
        model.sync_state()
        _, counts = model.inference(corpus, collect_sstats=True)
    return counts


def _clusters(documents: Any, topics: int) -> Matrix:
    """Word counts of k-means clusters. From these LDA needs a few passes; from noise, dozens."""
    size = documents.shape[0]
    weighted = documents.multiply(np.log((size + 1) / (documents.getnnz(axis=0) + 0.5))).tocsr()
    unit = weighted.multiply(1 / np.sqrt(np.asarray(weighted.power(2).sum(axis=1)))).tocsr()
    # Each seed is the record that, with its neighbours, best covers what earlier seeds do not.
    candidates = unit[:: max(1, size // 500)]
    similarity = (candidates @ unit.T).toarray()
    seeds: list[int] = []
    covered = np.zeros(size)
    for _ in range(topics):
        seeds.append(int(np.maximum(similarity, covered).sum(axis=1).argmax()))
        covered = np.maximum(covered, similarity[seeds[-1]])
    centres = candidates[seeds].toarray()
    for _ in range(5):
        members = np.eye(topics)[(unit @ centres.T).argmax(axis=1)]
        centres = (unit.T @ members).T
        centres /= np.linalg.norm(centres, axis=1, keepdims=True) + 1e-9
    return np.ascontiguousarray((documents.T @ members).T, np.float32)


def _labels(counts: Matrix, vocabulary: Sequence[str]) -> tuple[str, ...]:
    """A leading word is frequent in the topic, and more so than in the others."""
    relevance = counts * np.sqrt(counts / (counts.sum(axis=0) + 1e-9))
    return tuple(
        ", ".join(
            vocabulary[word]
            for word in np.argsort(-row, kind="stable")[:_LABEL_WORDS]
            if row[word] > 0.01
        )
        for row in relevance
    )
