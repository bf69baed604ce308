"""Words of a text. Chinese is cut by pkuseg's CRF, with the small model that this package ships."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import count, pairwise

from archivekg.domain.script import HAN, HAN_RANGES, simplified
from archivekg.models.hub import SHIPPED

MODEL = SHIPPED / "words" / "model.safetensors"

_LETTER = rf"(?:[^\W\d_{HAN_RANGES}\u3040-\u30ff]|[\u0300-\u036f\u0900-\u0963])"
# Digits stay with the Han characters around them, as the model decides whether 10万 is one word.
_TOKEN = re.compile(
    rf"{_LETTER}(?:{_LETTER}|\d|['’-](?={_LETTER}))*"
    rf"|(?:[{HAN_RANGES}\d]|(?<=\d)(?:[.,](?=\d)|[%％]))+"
    r"|[\u3041-\u309f]+|[\u30a1-\u30fa\u30fc]+|\S"
)


class Crf:
    """A pkuseg model, read from safetensors in place of pkuseg's own files."""

    def __init__(self) -> None:
        from safetensors.numpy import load_file
        from spacy_pkuseg.feature_extractor import FeatureExtractor
        from spacy_pkuseg.inference import decodeViterbi_fast
        from spacy_pkuseg.model import Model

        tensors = load_file(MODEL)
        names = json.loads(zlib.decompress(tensors["names"].tobytes()))
        self.lexicon: set[str] = set(names["words"])
        self.numbers: dict[str, int] = dict(zip(names["features"], count()))
        tags = len(names["tags"])
        # One feature more, with no weight, stands for every feature that the model lacks.
        self.unknown = len(self.numbers)
        self._model = Model(self.unknown + 1, tags)
        self._model.w[: self.unknown * tags] = tensors["weights"][: -tags * tags]
        self._model.w[-tags * tags :] = tensors["weights"][-tags * tags :]
        self._begins = [tag.startswith("B") for tag in names["tags"]]
        self._decode = decodeViterbi_fast
        self._node = cache(lambda sign: next(FeatureExtractor.normalize_text(simplified(sign))))
        self._single = cache(partial(self._look_up, ("c-2.", "c-1.", "c.", "c1.", "c2.")))
        self._pair = lru_cache(100_000)(partial(self._look_up, ("c-2c-1.", "c-1c.", "cc1.")))
        # For each first two characters, how long a word of the lexicon can be.
        self._longest = {word[:2]: len(word) for word in sorted(self.lexicon, key=len)}

    def cut(self, run: str) -> list[str]:
        """The model knows simplified script only; the words come back in the run's own."""
        _, tags = self._decode(self.features(run), self._model)
        starts = [i for i, tag in enumerate(tags) if i == 0 or self._begins[tag]]
        return [run[start:end] for start, end in pairwise([*starts, len(run)])]

    def features(self, run: str) -> list[list[int]]:
        """Each character's features, exactly as pkuseg's extractor finds them.

        That tries fifty pairs of words at every character. This pairs only the words that are
        there, which is several times quicker.
        """
        nodes = list(map(self._node, run))
        edge = [(self.unknown,) * 5]
        singles = edge * 2 + list(map(self._single, nodes)) + edge * 2
        pairs = edge * 2 + list(map(self._pair, map(".".join, pairwise(nodes)))) + edge
        windows = (singles, singles[1:], singles[2:], singles[3:], singles[4:])
        found = [
            [0, a[0], b[1], c[2], d[3], e[4], p[0], q[1], r[2]]
            for a, b, c, d, e, p, q, r in zip(*windows, pairs, pairs[1:], pairs[2:], strict=False)
        ]
        for position, name in self._word_features(nodes):
            found[position].append(self.numbers.get(name, self.unknown))
        return found

    def _look_up(self, templates: tuple[str, ...], key: str) -> tuple[int, ...]:
        return tuple([self.numbers.get(template + key, self.unknown) for template in templates])

    def _word_features(self, nodes: list[str]) -> Iterator[tuple[int, str]]:
        # A numeral's node is a class name, which is in no word.
        text = "".join([node if len(node) == 1 else " " for node in nodes])
        ending: dict[int, list[str]] = {}
        for start in range(len(text) - 1):
            longest = self._longest.get(text[start : start + 2], 0)
            for end in range(start + 2, min(start + longest, len(text)) + 1):
                if (word := text[start:end]) in self.lexicon:
                    ending.setdefault(end, []).append(word)
                    yield start, "w1." + word
                    yield end - 1, "w-1." + word
                    for before in ending.get(start, ()):
                        yield start, f"ww.l.{before}*{word}"
                        yield start - 1, f"ww.r.{before}*{word}"


@cache
def _shipped() -> Crf:
    return Crf()


class Segmenter:
    """Cuts Chinese and mixed text. A word of the dictionary is kept whole, in either script."""

    def __init__(self, dictionary: Iterable[str] = ()) -> None:
        self._dictionary = {simplified(word.strip()) for word in dictionary} - {""}
        self._lengths = sorted(set(map(len, self._dictionary)), reverse=True)

    def cut(self, text: str) -> list[str]:
        """Words and punctuation marks, in order."""
        tokens: list[str] = []
        reached = 0
        for start, end in self._entries(text):
            tokens += (*_cut(text[reached:start]), text[start:end])
            reached = end
        return [*tokens, *_cut(text[reached:])]

    def _entries(self, text: str) -> Iterator[tuple[int, int]]:
        """Where dictionary words stand: the leftmost first, and of those the longest."""
        if not self._dictionary:
            return
        plain, start = simplified(text), 0
        while start < len(plain):
            for length in self._lengths:
                end = start + length
                if (
                    end <= len(plain)
                    and plain[start:end] in self._dictionary
                    and not (_inside_word(plain, start) or _inside_word(plain, end))
                ):
                    yield start, end
                    start = end
                    break
            else:
                start += 1


def _inside_word(text: str, position: int) -> bool:
    pair = text[max(0, position - 1) : position + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


def runs(text: str) -> list[str]:
    """The pieces that need no model to find. Only those with Han characters are cut further."""
    return _TOKEN.findall(text)


def _cut(text: str) -> Iterator[str]:
    for run in runs(text):
        if len(run) > 1 and HAN.search(run):
            yield from _shipped().cut(run)
        else:
            yield run


def tokens(text: str, language: str | None) -> list[str]:
    """Words and punctuation marks. The Han characters of Japanese and Korean are left uncut."""
    return runs(text) if language in ("ja", "ko") or text.isascii() else list(_cut(text))
