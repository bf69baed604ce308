"""The BERT encoder whose one pass over a sentence serves entities, relations and alignment."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import nn
from transformers import AutoModel

from archivekg.domain.settings import Settings
from archivekg.models.hardware import best_device, fast_dtype
from archivekg.models.hub import fetch_model, quiet_transformers
from archivekg.models.tokens import Tokenizer, Tokens, pack

# These layers are never adapted, so sentence vectors stored in an archive outlive retraining.
FROZEN_LAYERS = 4


@dataclass(frozen=True, slots=True)
class Encoded:
    # Sentence, piece, feature; `mask` marks the real pieces.
    states: torch.Tensor
    mask: torch.Tensor
    # The mean of each sentence's pieces after the frozen layers.
    vectors: torch.Tensor


class Encoder(nn.Module):
    """The lowest `depth` layers of a BERT. The rest cost time and add little to these tasks."""

    def __init__(self, language: str, settings: Settings, depth: int = FROZEN_LAYERS) -> None:
        super().__init__()
        folder = fetch_model(settings.encoder(language))
        quiet_transformers()
        self.device = best_device()
        self.dtype = fast_dtype(self.device)
        self.tokenize = Tokenizer(folder, language)
        bert = AutoModel.from_pretrained(
            folder,
            num_hidden_layers=depth,
            add_pooling_layer=False,
            attention_probs_dropout_prob=0.0,
            hidden_dropout_prob=0.0,
            use_safetensors=True,
            dtype=self.dtype,
        )
        self.embeddings = bert.embeddings
        self.layers = bert.encoder.layer
        self.width: int = bert.config.hidden_size
        self._last_position: int = bert.config.max_position_embeddings - 1
        self.requires_grad_(False).to(self.device).eval()

    def forward(self, sentences: Sequence[Tokens]) -> Encoded:
        packed = pack(sentences, self.device)
        hidden = self.embeddings(
            input_ids=packed.ids,
            token_type_ids=torch.zeros_like(packed.ids),
            # A run of symbols can outgrow the position table; it is still read to its end.
            position_ids=packed.positions.clamp(max=self._last_position),
        )
        for layer in self.layers[:FROZEN_LAYERS]:
            hidden = layer(hidden, packed.attention)
        weights = packed.mask / packed.mask.sum(1, keepdim=True)
        vectors = (weights[..., None] * packed.unpack(hidden)).sum(1)
        for layer in self.layers[FROZEN_LAYERS:]:
            hidden = layer(hidden, packed.attention)
        return Encoded(packed.unpack(hidden), packed.mask, vectors)
