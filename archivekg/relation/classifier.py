"""The Attention-BiLSTM that scores every relation between every two mentions of a sentence."""

from collections.abc import Sequence

import torch
from torch import nn

from archivekg.domain.labelled import Triple
from archivekg.domain.ontology import TYPES
from archivekg.models.bilstm import BiLstm
from archivekg.relation.pairs import DISTANCES, NAMES, SYMMETRIC, Layout, bucket

_HEADS = 4
_NEVER = -1e4


class PairAttention(nn.Module):
    """Each pair queries the sentence, and so reads the words that bear on it and not the rest."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query = nn.Linear(width, width)
        self.key_value = nn.Linear(width, 2 * width)
        self.from_head = nn.Embedding(DISTANCES, _HEADS)
        self.from_tail = nn.Embedding(DISTANCES, _HEADS)
        self.between = nn.Parameter(torch.linspace(0, 3, _HEADS))
        self.out = nn.Linear(width, width)
        nearness = -(torch.arange(DISTANCES) - DISTANCES // 2).abs().float() / 2
        with torch.no_grad():
            self.from_head.weight.copy_(torch.outer(nearness, torch.tensor([1, 0, 0.2, 0.2])))
            self.from_tail.weight.copy_(torch.outer(nearness, torch.tensor([0, 1, 0.2, 0.2])))

    def forward(
        self, pairs: torch.Tensor, words: torch.Tensor, mask: torch.Tensor, offsets: torch.Tensor
    ) -> torch.Tensor:
        query = self.query(pairs).unflatten(-1, (_HEADS, -1))
        key, value = self.key_value(words).unflatten(-1, (2, _HEADS, -1)).unbind(2)
        distances = bucket(offsets)
        from_head = self.from_head(distances).masked_fill(~mask[:, None, :, None], _NEVER)
        between = offsets[:, :, None] * offsets[:, None, :] < 0
        scores = (
            torch.einsum("sijhf,sthf->sijht", query / query.shape[-1] ** 0.5, key)
            + from_head.transpose(-1, -2)[:, :, None]
            + self.from_tail(distances).transpose(-1, -2)[:, None, :]
            + between[..., None, :] * self.between[:, None]
        )
        read: torch.Tensor = self.out(
            torch.einsum("sijht,sthf->sijhf", scores.softmax(-1), value).flatten(-2)
        )
        return read


class PairExchange(nn.Module):
    """Lets a pair see the pairs that share a mention with it.

    Relations come in patterns: a post has one holder, and who holds a post in a body works for it.
    """

    def __init__(self, width: int, narrow: int = 48) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(width)
        self.signals = nn.Linear(width, 4 * narrow)
        self.chain_norm = nn.LayerNorm(narrow)
        self.mix = nn.Sequential(
            nn.Linear(width + 4 * narrow, width),
            nn.GELU(),
            nn.Dropout(0.1),
            nn.Linear(width, width),
        )

    def forward(self, pairs: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        normal = self.norm(pairs)
        left, right, row, column = (self.signals(normal).relu() * real[..., None]).chunk(4, -1)
        around = [
            self.chain_norm(torch.einsum("sikf,skjf->sijf", left, right)),
            row.amax(2, keepdim=True) - row,
            column.amax(1, keepdim=True) - column,
            left.transpose(1, 2),
        ]
        mixed: torch.Tensor = pairs + self.mix(torch.cat([normal, *around], dim=-1))
        return mixed


class RelationClassifier(nn.Module):
    def __init__(self, features: int, width: int = 256) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.narrow = nn.Linear(features, width)
        self.piece_type = nn.Embedding(len(TYPES) + 1, width)
        self.lstm = BiLstm(width, width)
        self.word_norm = nn.LayerNorm(width)
        self.roles = nn.Linear(2 * width, 3 * width)
        self.type_pair = nn.Embedding((len(TYPES) + 1) ** 2, width)
        self.geometry = nn.Embedding(4 * DISTANCES, width)
        self.pair_norm = nn.LayerNorm(width)
        self.attention = PairAttention(width)
        self.exchanges = nn.ModuleList(PairExchange(width) for _ in range(2))
        self.score = nn.Sequential(nn.LayerNorm(width), self.dropout, nn.Linear(width, len(NAMES)))
        for table in (self.piece_type, self.type_pair, self.geometry):
            nn.init.normal_(table.weight, std=0.3)

    def forward(self, states: torch.Tensor, mask: torch.Tensor, layout: Layout) -> torch.Tensor:
        """Logits by sentence, head, tail and relation. The BiLSTM runs once a sentence."""
        offsets = layout.piece_offsets(mask.shape[1])
        piece_types = ((offsets == 0) * layout.types[..., None]).amax(1)
        words = self.narrow(self.dropout(states)) + self.piece_type(piece_types)
        words = self.dropout(self.word_norm(words + 2 * self.lstm(words, mask)))

        rows = torch.arange(len(words), device=words.device)[:, None]
        ends = torch.cat([words[rows, layout.first], words[rows, layout.last]], dim=-1)
        head, tail, both = self.roles(ends).chunk(3, dim=-1)
        slots = torch.arange(4, device=words.device) * DISTANCES
        pairs = (
            head[:, :, None]
            + tail[:, None, :]
            + both[:, :, None] * both[:, None, :]
            + self.type_pair(layout.types[:, :, None] * (len(TYPES) + 1) + layout.types[:, None, :])
            + self.geometry(layout.geometry() + slots).sum(-2)
        )
        pairs = pairs + 2 * self.attention(self.pair_norm(pairs), words, mask, offsets)
        for exchange in self.exchanges:
            pairs = exchange(pairs, layout.pairs())
        logits = self.score(pairs).float() - 3  # Most pairs are unrelated.
        either_way = (logits + logits.transpose(1, 2)) / 2
        logits = torch.where(SYMMETRIC.to(logits.device), either_way, logits)
        return logits.masked_fill(~layout.legal(), _NEVER)


def relation_loss(logits: torch.Tensor, triples: Sequence[Sequence[Triple]]) -> torch.Tensor:
    """Summed over the batch. A pair may have several relations, so each is judged alone."""
    target = torch.zeros(logits.shape)
    for sentence, listed in enumerate(triples):
        for head, name, tail in listed:
            target[sentence, head, tail, NAMES.index(name)] = 1
    target = torch.maximum(target, target.transpose(1, 2) * SYMMETRIC).to(logits.device)
    legal = logits > _NEVER
    return nn.functional.binary_cross_entropy_with_logits(
        logits[legal], target[legal], reduction="sum"
    )


def likely_triples(logits: torch.Tensor, threshold: float) -> list[dict[Triple, float]]:
    """Each sentence's relations with their probabilities; a symmetric one is listed once."""
    chances = logits.sigmoid().cpu()
    found: list[dict[Triple, float]] = [{} for _ in chances]
    kept = chances >= threshold
    places, values = kept.nonzero().tolist(), chances[kept].tolist()
    for (sentence, head, tail, relation), chance in zip(places, values, strict=True):
        if head < tail or not SYMMETRIC[relation]:
            found[sentence][head, NAMES[relation], tail] = chance
    return found
