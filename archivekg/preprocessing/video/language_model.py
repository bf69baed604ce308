"""Scores rival readings of a few words with a masked language model."""

from collections.abc import Sequence
from functools import cache

import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from archivekg.models.hardware import best_device, fast_dtype
from archivekg.models.hub import fetch_model, quiet_transformers

# Tokens kept on each side of the words in dispute.
_CONTEXT = 12


class LanguageModel:
    def __init__(self, name: str) -> None:
        folder = fetch_model(name)
        quiet_transformers()
        self._device = best_device()
        self._tokenizer = AutoTokenizer.from_pretrained(folder)
        self._model = AutoModelForMaskedLM.from_pretrained(
            folder, use_safetensors=True, dtype=fast_dtype(self._device)
        ).to(self._device)

    @torch.inference_mode()
    def scores(self, before: str, readings: Sequence[str], after: str) -> list[float]:
        """Each reading's pseudo-log-likelihood: its tokens are masked one at a time."""
        left, right = self._tokens(before)[-_CONTEXT:], self._tokens(after)[:_CONTEXT]
        left = [self._tokenizer.cls_token_id, *left]
        right = [*right, self._tokenizer.sep_token_id]
        middles = [self._tokens(reading) for reading in readings]
        # A reading that only adds or drops tokens shows in how well its neighbours fit.
        reach = int(len(set(map(len, middles))) > 1)
        scores = []
        for middle in middles:
            ids = torch.tensor([*left, *middle, *right], device=self._device)
            first = max(len(left) - reach, 1)
            last = min(len(left) + len(middle) + reach, len(ids) - 1)
            scores.append(self._likelihood(ids, torch.arange(first, last, device=self._device)))
        return scores

    def _likelihood(self, ids: torch.Tensor, positions: torch.Tensor) -> float:
        if not len(positions):
            return 0.0
        rows = torch.arange(len(positions), device=self._device)
        masked = ids.repeat(len(positions), 1)
        masked[rows, positions] = self._tokenizer.mask_token_id
        logits = self._model(input_ids=masked).logits[rows, positions].float()
        # The unknown token stands for every rare character, so its own likelihood flatters each.
        logits[:, self._tokenizer.unk_token_id] = logits.median(dim=1).values
        return float(logits.log_softmax(1)[rows, ids[positions]].sum())

    def _tokens(self, text: str) -> list[int]:
        tokens: list[int] = self._tokenizer(text, add_special_tokens=False)["input_ids"]
        return tokens


@cache
def load(name: str) -> LanguageModel:
    return LanguageModel(name)
