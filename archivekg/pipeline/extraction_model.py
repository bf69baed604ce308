"""One language's entity tagger and relation classifier, over a single pass of the encoder."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import torch
from safetensors.torch import load_file, save_file
from torch import nn

from archivekg.domain.labelled import LabelledText, Triple
from archivekg.domain.mentions import Mention
from archivekg.domain.settings import Settings
from archivekg.models.adapters import add_adapters
from archivekg.models.encoder import Encoded, Encoder
from archivekg.models.tokens import Tokens, batches
from archivekg.ner.tagger import Tagger
from archivekg.ner.tags import PieceSpan
from archivekg.relation.classifier import RelationClassifier, likely_triples, relation_loss
from archivekg.relation.pairs import Layout

# Pairs times pieces in one call of the classifier. Bounds memory on sentences full of names.
_PAIR_BUDGET = 400_000


@dataclass(frozen=True)
class Shape:
    language: str
    depth: int = 8
    rank: int = 32


@dataclass(frozen=True, slots=True)
class Example:
    """A labelled sentence in word pieces."""

    tokens: Tokens
    spans: list[PieceSpan]
    triples: list[Triple]
    relations_marked: bool


@dataclass(frozen=True, slots=True)
class Found:
    """One sentence's mentions, its relations with their confidences, and its vector."""

    mentions: list[Mention]
    triples: dict[Triple, float]
    vector: torch.Tensor


class ExtractionModel(nn.Module):
    def __init__(self, shape: Shape, settings: Settings) -> None:
        super().__init__()
        self.shape = shape
        self.encoder = Encoder(shape.language, settings, shape.depth)
        add_adapters(self.encoder, shape.rank)
        self.tagger = Tagger(self.encoder.width)
        self.classifier = RelationClassifier(self.encoder.width)
        self.to(self.encoder.device)

    @classmethod
    def load(cls, folder: Path, settings: Settings) -> Self:
        model = cls(Shape(**json.loads((folder / "shape.json").read_text())), settings)
        model.load_state_dict(load_file(folder / "model.safetensors"), strict=False)
        return model.eval()

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        trained = {
            name: p.detach().half() for name, p in self.named_parameters() if p.requires_grad
        }
        save_file(trained, folder / "model.safetensors")
        (folder / "shape.json").write_text(json.dumps(asdict(self.shape), indent=2) + "\n")

    def _mixed_precision(self) -> torch.autocast:
        dtype = self.encoder.dtype
        return torch.autocast(self.encoder.device.type, dtype, enabled=dtype != torch.float32)

    def example(self, labelled: LabelledText) -> Example:
        tokens = self.encoder.tokenize(labelled.text)
        spans: list[PieceSpan] = []
        kept: dict[int, int] = {}
        for number, mention in sorted(enumerate(labelled.mentions), key=lambda m: m[1].start):
            pieces = tokens.covering(mention.start, mention.end)
            # Two mentions can share one piece; only the first can then be tagged.
            if pieces and (not spans or spans[-1][1] <= pieces[0]):
                kept[number] = len(spans)
                spans.append((*pieces, mention.type))
        triples = [(kept[h], r, kept[t]) for h, r, t in labelled.triples if h in kept and t in kept]
        return Example(tokens, spans, triples, labelled.relations_marked)

    def forward(self, examples: Sequence[Example]) -> torch.Tensor:
        """The loss of both tasks, summed over the examples."""
        spans = [example.spans for example in examples]
        with self._mixed_precision():
            encoded = self.encoder([example.tokens for example in examples])
            loss = self.tagger.loss(encoded, spans)
            judged = [e.spans if e.relations_marked else [] for e in examples]
            for group, logits in self._relation_logits(encoded, judged):
                loss = loss + relation_loss(logits, [examples[i].triples for i in group])
        return loss

    @torch.inference_mode()
    def predict(
        self,
        sentences: Sequence[str],
        mention_threshold: float = 0.3,
        relation_threshold: float = 0.5,
    ) -> list[Found]:
        tokens = [self.encoder.tokenize(sentence) for sentence in sentences]
        found: dict[int, Found] = {}
        with self._mixed_precision():
            for batch in batches(tokens):
                encoded = self.encoder([tokens[i] for i in batch])
                spans = self.tagger.predict(encoded, [tokens[i] for i in batch], mention_threshold)
                for i, scored, vector in zip(batch, spans, encoded.vectors.cpu(), strict=True):
                    found[i] = Found(_mentions(sentences[i], tokens[i], scored), {}, vector)
                for group, logits in self._relation_logits(encoded, [list(s) for s in spans]):
                    likely = likely_triples(logits, relation_threshold)
                    for row, triples in zip(group, likely, strict=True):
                        found[batch[row]].triples.update(triples)
        return [found[i] for i in range(len(sentences))]

    def _relation_logits(
        self, encoded: Encoded, spans: Sequence[Sequence[PieceSpan]]
    ) -> Iterator[tuple[list[int], torch.Tensor]]:
        """Scores the sentences that have a pair, in groups with like numbers of mentions."""
        waiting = sorted(
            (i for i, s in enumerate(spans) if len(s) > 1), key=lambda i: -len(spans[i])
        )
        while waiting:
            most = len(spans[waiting[0]])
            room = max(1, _PAIR_BUDGET // (most**2 * encoded.mask.shape[1]))
            group = [i for i in waiting[:room] if 2 * len(spans[i]) + 4 > most]
            waiting = waiting[len(group) :]
            layout = Layout.of([spans[i] for i in group], encoded.mask.device)
            yield group, self.classifier(encoded.states[group], encoded.mask[group], layout)


def _mentions(sentence: str, tokens: Tokens, spans: dict[PieceSpan, float]) -> list[Mention]:
    mentions = []
    for (first, after, kind), confidence in spans.items():
        start, end = tokens.offsets[first][0], tokens.offsets[after - 1][1]
        mentions.append(Mention(start, end, kind, sentence[start:end], confidence))
    return mentions
