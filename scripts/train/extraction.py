"""Trains one language's entity and relation weights.

    python -m scripts.train.extraction zh

The first stage learns from the fully labelled sentences. It then labels public text, with the
help of whatever gold labels that text has, and the second stage goes on from there on both.
Each stage is kept in `runs/`, and is not repeated if it is found there.
"""

import argparse
import random
from collections.abc import Sequence
from pathlib import Path

import torch

from archivekg.domain.labelled import LabelledText
from archivekg.domain.settings import Settings
from archivekg.models.hub import SHIPPED
from archivekg.models.scores import extraction_scores
from archivekg.models.training import fit
from archivekg.pipeline.extraction_model import ExtractionModel, Shape
from scripts.shared_data import ROOT, rows
from scripts.train.augmentation import Augmenter
from scripts.train.written import written

EPOCHS = {"zh": (5, 6), "en": (6, 8)}
RATES = {"encoder": 6e-4, "tagger": 2e-3, "classifier": 1e-3}
SENTENCES_A_STEP = 12


def labelled(language: str, split: str) -> list[LabelledText]:
    return [LabelledText.from_row(row) for row in rows(f"text/archive-{language}/{split}")]


def score(model: ExtractionModel, gold: Sequence[LabelledText]) -> dict[str, float]:
    found = zip(gold, model.predict([g.text for g in gold]), strict=True)
    predicted = [LabelledText(g.text, tuple(f.mentions), tuple(f.triples)) for g, f in found]
    return {task: round(f1, 4) for task, f1 in extraction_scores(gold, predicted).items()}


def train(model, gold, public, epochs: int, rates: dict[str, float], folder: Path) -> None:
    """Every epoch sees all of the gold sentences, and a share of the public ones."""
    rng = random.Random(0)
    torch.manual_seed(0)
    augment = Augmenter([*gold, *public], rng)
    plan = []
    for epoch in range(epochs):
        examples = [model.example(augment(text)) for text in (*gold, *public[epoch::epochs])]
        examples.sort(key=lambda example: len(example.tokens.ids) * rng.uniform(0.75, 1.33))
        steps = range(0, len(examples), SENTENCES_A_STEP)
        plan.append(rng.sample([examples[i : i + SENTENCES_A_STEP] for i in steps], len(steps)))
    dev = labelled(model.shape.language, "dev")
    for epoch, loss in enumerate(fit(model, plan, rates), start=1):
        print(f"{folder.name} epoch {epoch}: loss {loss:.1f}, dev {score(model, dev)}", flush=True)
    model.save(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("language", choices=EPOCHS)
    language = parser.parse_args().language
    settings = Settings.from_environment()
    gold = labelled(language, "train") + written(language)
    first, second = (ROOT / "runs" / f"extraction-{language}-{stage}" for stage in (1, 2))
    if not first.exists():
        torch.manual_seed(0)
        model = ExtractionModel(Shape(language), settings)
        train(model, gold, [], EPOCHS[language][0], RATES, first)
    if not second.exists():
        from scripts.train.public_text import label_public_text

        model = ExtractionModel.load(first, settings)
        public = label_public_text(model, labelled(language, "dev") + gold)
        gentler = {part: rate * 0.7 for part, rate in RATES.items()}
        train(model, gold, public, EPOCHS[language][1], gentler, second)
    print(f"To ship them, copy the files in {second} to {SHIPPED / f'extraction-{language}'}")


if __name__ == "__main__":
    main()
