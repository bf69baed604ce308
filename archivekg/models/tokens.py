"""Turns sentences into word pieces, and packs them so that the encoder computes no padding."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from transformers import AutoTokenizer

from archivekg.domain.mentions import Span
from archivekg.domain.script import simplified

# Wide enough to pack tightly, narrow enough that attention across a row stays cheap.
_ROW = 96

_PLAIN = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "—": "-", "―": "-", "–": "-", "…": "."}
    | {chr(ord(c) + 0xFEE0): c for c in map(chr, range(128)) if c.isalnum()}
)
_CAPITALS = re.compile(r"\b[A-Z][A-Z.']*(?:[ ,-]+[A-Z][A-Z.']*)+\b")
_LONG_WORD = re.compile(r"[A-Z]{5}")
_LATER_WORD = re.compile(r"(?<= )[A-Z][a-z]+|'S\b")
_SMALL_WORDS = re.compile(r"Of|The|And|To|In|At|On|For|By|With|Was|Is|From|Born|Died|Met|'S")
# The encoder takes these for honorifics, so it is shown a forename of the same length instead.
_SHORT_FORENAME = re.compile(
    r"\b(?:Wm|Geo|Jas|Jno|Jos|Chas|Thos|Benj|Saml|Robt|Danl|Edwd|Richd|Fredk)\.(?= [A-Z])"
)
_FORENAMES = {3: "Tom", 4: "John", 5: "James", 6: "Robert"}
_LATIN_CAPITAL = re.compile(r"[A-Z]")


@dataclass(frozen=True, slots=True)
class Tokens:
    """One sentence's word pieces, between the encoder's opening and closing marks."""

    ids: list[int]
    offsets: list[Span]
    # Whether each piece continues the word before it.
    inside_word: list[bool]

    def covering(self, start: int, end: int) -> Span | None:
        """The pieces that these characters touch."""
        touched = [i for i, (a, b) in enumerate(self.offsets) if a < end and b > start]
        return (touched[0], touched[-1] + 1) if touched else None


class Tokenizer:
    def __init__(self, folder: Path, language: str) -> None:
        self._backend = AutoTokenizer.from_pretrained(folder).backend_tokenizer
        self._backend.no_truncation()
        self._language = language

    def normalise(self, text: str) -> str:
        """Spell the text as the encoder's vocabulary does, character for character."""
        text = text.translate(_PLAIN)
        if self._language == "zh":
            return _LATIN_CAPITAL.sub(lambda letter: letter[0].lower(), simplified(text))
        text = _CAPITALS.sub(self._ordinary_case, text)
        return _SHORT_FORENAME.sub(lambda short: _FORENAMES[len(short[0])], text)

    def _ordinary_case(self, run: re.Match[str]) -> str:
        # Short words alone are more likely initialisms, as in "US NATO".
        if not _LONG_WORD.search(run[0]):
            return run[0]
        return _LATER_WORD.sub(self._lower_if_common, run[0].title())

    def _lower_if_common(self, match: re.Match[str]) -> str:
        """A word that the vocabulary knows only in lower case is seldom a name."""
        word, known = match[0], self._backend.token_to_id
        common = _SMALL_WORDS.fullmatch(word) or (known(word.lower()) and not known(word))
        return word.lower() if common else word

    def __call__(self, sentence: str) -> Tokens:
        pieces = self._backend.encode(self.normalise(sentence))
        words = pieces.word_ids
        inside = [i > 0 and w is not None and w == words[i - 1] for i, w in enumerate(words)]
        return Tokens(pieces.ids, pieces.offsets, inside)


@dataclass(frozen=True, slots=True)
class Packed:
    """Several sentences a row. `attention` keeps each from seeing its neighbours."""

    ids: torch.Tensor
    positions: torch.Tensor
    attention: torch.Tensor
    # For each sentence and piece, its index in the flattened rows; `mask` marks the real ones.
    index: torch.Tensor
    mask: torch.Tensor

    def unpack(self, states: torch.Tensor) -> torch.Tensor:
        return states.flatten(0, 1)[self.index]


def pack(sentences: Sequence[Tokens], device: torch.device) -> Packed:
    lengths = [len(sentence.ids) for sentence in sentences]
    total, longest = sum(lengths), max(lengths)
    fewest_rows = -(-total // _ROW)
    # Few distinct widths, because the matrix library compiles a kernel for each shape.
    width = -(-max(longest, total // fewest_rows + 1) // 16) * 16
    filled: list[int] = []
    starts = [0] * len(sentences)
    for i in sorted(range(len(sentences)), key=lambda i: -lengths[i]):
        row = next((r for r, used in enumerate(filled) if used + lengths[i] <= width), len(filled))
        if row == len(filled):
            filled.append(0)
        starts[i] = row * width + filled[row]
        filled[row] += lengths[i]

    steps = torch.arange(longest)
    mask = steps < torch.tensor(lengths)[:, None]
    index = (torch.tensor(starts)[:, None] + steps) * mask

    def rows(values: torch.Tensor) -> torch.Tensor:
        flat = torch.zeros(len(filled) * width, dtype=torch.long)
        flat[index[mask]] = values
        return flat.view(-1, width).to(device)

    sentence_of, step_of = mask.nonzero(as_tuple=True)
    owner = rows(sentence_of + 1)
    return Packed(
        ids=rows(torch.tensor([piece for sentence in sentences for piece in sentence.ids])),
        positions=rows(step_of),
        attention=owner[:, None, :, None] == owner[:, None, None, :],
        index=index.to(device),
        mask=mask.to(device),
    )


def batches(sentences: Sequence[Tokens], budget: int = 2048) -> Iterator[list[int]]:
    """Indices of sentences of like length, about `budget` pieces at a time."""
    batch: list[int] = []
    size = 0
    for i in sorted(range(len(sentences)), key=lambda i: len(sentences[i].ids)):
        if batch and size + len(sentences[i].ids) > budget:
            yield batch
            batch, size = [], 0
        batch.append(i)
        size += len(sentences[i].ids)
    if batch:
        yield batch
