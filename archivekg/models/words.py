"""Words of a text. Chinese is cut by pkuseg's CRF, with the small model that this package ships."""

import json
import re
import zlib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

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

    def __init__(self, path: Path = MODEL) -> None:
        from safetensors.numpy import load_file
        from spacy_pkuseg.feature_extractor import FeatureExtractor
        from spacy_pkuseg.inference import decodeViterbi_fast
        from spacy_pkuseg.model import Model

        tensors = load_file(path)
        names = json.loads(zlib.decompress(tensors["names"].tobytes()))
        self._extractor = FeatureExtractor()
        self._extractor.unigram = set(names["words"])
        self._extractor.feature_to_idx = {name: i for i, name in enumerate(names["features"])}
        self._model = Model(len(names["features"]), len(names["tags"]))
        self._model.w[:] = tensors["weights"]
        self._decode = decodeViterbi_fast
        self._begins = [tag.startswith("B") for tag in names["tags"]]

    def cut(self, run: str) -> list[str]:
        """The model knows simplified script only; the words come back in the run's own."""
        nodes = list(self._extractor.normalize_text(simplified(run)))
        features = [self._extractor.get_node_features_idx(i, nodes) for i in range(len(nodes))]
        _, tags = self._decode(features, self._model)
        starts = [i for i, tag in enumerate(tags) if i == 0 or self._begins[tag]]
        return [run[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]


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


def words(text: str, language: str | None) -> list[str]:
    """The words as written, without punctuation."""
    return [token for token in tokens(text, language) if token[0].isalnum()]
