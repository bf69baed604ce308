"""Builds the profile of each group of mentions in one record."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import median_low

import numpy as np

from archivekg.alignment.cues import kind_of
from archivekg.alignment.frequencies import Frequencies, code, name_words, words
from archivekg.alignment.names import known_as, read_name
from archivekg.alignment.profile import Codes, Identity, Profile, Setting
from archivekg.alignment.projection import Projection
from archivekg.domain.identity import Observations
from archivekg.domain.mentions import Mention
from archivekg.domain.script import fold

# Only so many of a group's mentions are read, so one named a thousand times costs no more.
MENTIONS_READ = 6
# How many words each side of a mention are read, and how many are kept.
BESIDE = 6, 16
AROUND = 40, 32
TERMS = 40
NEIGHBOURS = 4, 16
TIES = 12

_YEARS = re.compile(r"(?<![0-9])(?:1[0-9]{3}|20[0-9]{2})(?![0-9])")
_CAREER = ("works_for", "holds_position", "educated_at")
_ORIGIN = ("born_in", "located_in", "held_in")


class Profiler:
    def __init__(
        self, observations: Observations, frequencies: Frequencies, projection: Projection
    ) -> None:
        self._seen = observations
        self._projection = projection
        self._setting = _setting(observations)
        found = list(words(observations.text))
        self._offsets = [offset for offset, _ in found]
        codes = {word: code(word) for _, word in found}
        self._words = [codes[word] for _, word in found]
        self._weights = {
            word: frequencies.weight(word) ** 2 * min(n, 4) ** 0.5
            for word, n in Counter(self._words).items()
        }
        self._terms = self._heaviest(self._weights, TERMS)
        mentions = observations.mentions
        self._labels = [_label(mention) for mention in mentions]
        self._order = sorted(range(len(mentions)), key=lambda i: mentions[i].start)
        self._places = {mention: place for place, mention in enumerate(self._order)}
        self._ties = self._read_ties()

    def profiles(self, groups: Sequence[tuple[Identity, Sequence[int]]]) -> list[Profile]:
        meaning = self._seen.meaning
        pooled = [meaning.text, meaning.summary]
        for _, mentions in groups:
            contexts = meaning.contexts[list(mentions[:MENTIONS_READ])]
            pooled.append(contexts.sum(0) / max(np.count_nonzero(contexts[:, 0]), 1))
        compressed = self._projection.compress(meaning.language, np.array(pooled))
        whole = compressed[:2].tobytes()
        return [
            self._profile(identity, mentions, whole + context.tobytes())
            for (identity, mentions), context in zip(groups, compressed[2:], strict=True)
        ]

    def _profile(self, identity: Identity, mentions: Sequence[int], vectors: bytes) -> Profile:
        own = {code(word) for name in identity.names for word in name_words(name)}
        read = mentions[:MENTIONS_READ]
        ties = [tie for i in mentions for tie in self._ties.get(i, ())]
        return Profile(
            identity,
            self._setting,
            vectors,
            beside=self._words_near(read, own, *BESIDE),
            around=self._words_near(read, own, *AROUND),
            terms=self._terms - own,
            neighbours=self._neighbours(read),
            career=_first(TIES, (label for relation, label in ties if relation in _CAREER)),
            origin=_first(TIES, (label for relation, label in ties if relation in _ORIGIN)),
            ties=_first(TIES, (label for _, label in ties)),
        )

    def _words_near(self, mentions: Sequence[int], own: set[int], reach: int, kept: int) -> Codes:
        near: set[int] = set()
        for i in mentions:
            first = bisect_left(self._offsets, self._seen.mentions[i].start)
            last = bisect_left(self._offsets, self._seen.mentions[i].end)
            near.update(
                self._words[max(first - reach, 0) : first], self._words[last : last + reach]
            )
        return self._heaviest(near - own, kept)

    def _heaviest(self, found: Iterable[int], kept: int) -> Codes:
        return frozenset(sorted(found, key=self._weights.__getitem__, reverse=True)[:kept])

    def _neighbours(self, mentions: Sequence[int]) -> Codes:
        reach, kept = NEIGHBOURS
        own = {self._labels[i] for i in mentions}
        nearest_first = (
            self._labels[self._order[place]]
            for distance in range(1, reach + 1)
            for i in mentions
            for place in (self._places[i] - distance, self._places[i] + distance)
            if 0 <= place < len(self._order)
        )
        return _first(kept, (label for label in nearest_first if label not in own))

    def _read_ties(self) -> dict[int, list[tuple[str, int]]]:
        ties = defaultdict(list)
        for statement in self._seen.statements:
            if statement.relation != "also_known_as":
                ties[statement.head].append((statement.relation, self._labels[statement.tail]))
                ties[statement.tail].append(("", self._labels[statement.head]))
        return ties


def _first(kept: int, found: Iterable[int]) -> Codes:
    return frozenset(list(dict.fromkeys(found))[:kept])


def _label(mention: Mention) -> int:
    """Loose enough that most ways of writing one neighbour, in either language, are equal."""
    if mention.type == "Date" and (year := _YEARS.search(mention.text)):
        return code(year[0])
    name = read_name(mention.text, kind_of(mention))
    if mention.type == "Person":
        return code(name.spelling if name.han else name.surname)
    return code(known_as(name) or name.spelling)


def _setting(seen: Observations) -> Setting:
    days, years = seen.date, [int(year) for year in _YEARS.findall(seen.text)]
    return Setting(
        language=seen.meaning.language,
        medium=seen.kind or "",
        source=code(fold(seen.source)) if seen.source else None,
        day=(days.earliest.toordinal() + days.latest.toordinal()) // 2 if days else None,
        era=median_low(years) if years else None,
        keywords=frozenset(code(fold(keyword)) for keyword in seen.keywords),
        topics=frozenset(code(fold(word)) for topic in seen.topics for word in topic.split(", ")),
        faces=frozenset(code(read_name(face, "Person").key) for face in seen.faces),
    )
