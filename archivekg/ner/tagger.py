"""The BiLSTM-CRF that tags the encoder's states with entity types."""

from collections.abc import Sequence

import torch
from torch import nn
from torchcrf import CRF

from archivekg.models.bilstm import BiLstm
from archivekg.models.encoder import Encoded
from archivekg.models.tokens import Tokens
from archivekg.ner.tags import CLOSES, MAY_FOLLOW, OPENS, TAGS, PieceSpan, to_spans, to_tags

_IMPOSSIBLE = -1e4


class Tagger(nn.Module):
    def __init__(self, features: int, width: int = 384) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0.2)
        self.lstm = BiLstm(features, width)
        self.emit = nn.Linear(width, len(TAGS))
        self.crf = CRF(len(TAGS), batch_first=True)
        with torch.no_grad():
            self.crf.transitions.masked_fill_(~MAY_FOLLOW, _IMPOSSIBLE)
            self.crf.start_transitions[1:] = _IMPOSSIBLE
            self.crf.end_transitions[1:] = _IMPOSSIBLE

    def _emissions(self, encoded: Encoded) -> torch.Tensor:
        states = self.lstm(self.dropout(encoded.states), encoded.mask)
        emissions: torch.Tensor = self.emit(self.dropout(states))
        return emissions.float()

    def loss(self, encoded: Encoded, spans: Sequence[Sequence[PieceSpan]]) -> torch.Tensor:
        """Summed over the batch."""
        emissions, mask = self._emissions(encoded), encoded.mask
        tags = torch.tensor([to_tags(s, mask.shape[1]) for s in spans], device=mask.device)
        # The second term makes each piece's own probabilities fit to serve as confidences.
        by_piece = nn.functional.cross_entropy(
            emissions[mask], tags[mask], reduction="sum", label_smoothing=0.01
        )
        loss: torch.Tensor = (by_piece - self.crf(emissions, tags, mask)) / 2
        return loss

    def predict(
        self, encoded: Encoded, sentences: Sequence[Tokens], threshold: float
    ) -> list[dict[PieceSpan, float]]:
        """Each sentence's spans, with the probability of their least certain piece."""
        emissions, mask = self._emissions(encoded).cpu(), encoded.mask.cpu()
        inside = torch.zeros_like(mask)
        inside[mask] = torch.tensor([flag for s in sentences for flag in s.inside_word])
        # No span starts or stops in the middle of a word.
        cuts_word = inside[..., None] & OPENS | inside.roll(-1, 1)[..., None] & CLOSES
        cuts_word[..., 0] = False
        scores = emissions.masked_fill(cuts_word, _IMPOSSIBLE).log_softmax(-1)
        device = encoded.mask.device
        found = []
        for row, tags in zip(scores, self.crf.decode(scores.to(device), encoded.mask), strict=True):
            chances = row[range(len(tags)), tags].exp().tolist()
            spans = {span: min(chances[span[0] : span[1]]) for span in to_spans(tags)}
            found.append({span: chance for span, chance in spans.items() if chance >= threshold})
        return found
