"""Trains the shipped alignment model, and prints its scores on dev.

python -m scripts.train.alignment          # about five minutes on one core
python -m scripts.train.alignment --test   # scores the shipped model on the held-out sets
"""

import argparse
from collections.abc import Iterator
from random import Random

import numpy as np

from archivekg.alignment.aligner import Aligner
from archivekg.alignment.features import GROUPS
from archivekg.alignment.fusion import Fusion, feature_matrix
from archivekg.alignment.model import SHIPPED_MODEL, Model, save_model
from archivekg.alignment.pairs import MERGE
from archivekg.alignment.projection import Projection
from archivekg.alignment.scores import b_cubed
from archivekg.alignment.training.examples import (
    Example,
    LinkedRecord,
    align_records,
    gather_examples,
)
from archivekg.alignment.training.network import train_fusion
from archivekg.pipeline.clustering import cluster_rows
from archivekg.store.registry import SqliteRegistry
from scripts.shared_data import rows
from scripts.train.linking import corpus
from scripts.train.linking.records import bare, read, recurring, thinned

EPOCHS = 20
HELD_OUT = ("cleek_zh", "topres19th_en", "john_smith_en")
Sets = dict[str, list[list[LinkedRecord]]]


def read_sets(split: str, frequencies) -> Sets:
    archives = corpus.archives(split, frequencies)
    return {name: [read(drafts) for drafts in found] for name, found in archives.items()}


def fit_projection(sets: Sets) -> Projection:
    meanings = [r.observations.meaning for found in sets.values() for rs in found for r in rs]
    sentences = {
        language: np.vstack(
            [np.unique(m.contexts, axis=0) for m in meanings if m.language == language]
        )
        for language in ("zh", "en")
    }
    return Projection.fit(sentences)


def views(sets: Sets, frequencies) -> Iterator[list[LinkedRecord]]:
    """Each archive as ingest sees it, and as bare rows."""
    random = Random(0)
    for name, archives in sets.items():
        for records in archives:
            yield thinned(records, random)
            for untyped in (True, False) if name in ("generated", "pseudonyms") else (True,):
                view = thinned(records, random)
                yield bare(
                    recurring(view, frequencies, random) if name == "generated" else view, untyped
                )


def examples(sets: Sets, frequencies, projection: Projection) -> list[Example]:
    return [
        example
        for records in views(sets, frequencies)
        for example in gather_examples(records, SqliteRegistry.in_memory(), frequencies, projection)
    ]


def print_scores(name: str, gold: list, clusters: list, names: list) -> None:
    ours, exact = b_cubed(gold, clusters), b_cubed(gold, names)
    print(
        f"| {name} | {ours.precision:.3f} | {ours.recall:.3f} | {ours.f1:.3f} | {exact.f1:.3f} |",
        flush=True,
    )


def report_clusters(sets: Sets, model: Model) -> None:
    print("| Set | Precision | Recall | F1 | F1 of exact names |")
    aligner = Aligner(model)
    for name, archives in sets.items():
        gold, clusters, names = [], [], []
        for number, records in enumerate(archives):
            entities = align_records(records, SqliteRegistry.in_memory(), aligner)
            clusters += [(number, entity) for entity in entities]
            gold += [entity and (number, entity) for record in records for entity in record.gold]
            names += [(number, m.text.lower()) for r in records for m in r.observations.mentions]
        print_scores(name, gold, clusters, names)


def report_groups(choices: list[Example], fusion: Fusion) -> None:
    """Over the choices where a group is present: the mistakes made with it, and with it hidden."""
    print("| Group | Choices | Wrong merges with | without | Missed merges with | without |")
    values, present = feature_matrix([features for choice in choices for features, _ in choice])
    same = np.array([label for choice in choices for _, label in choice])
    starts = np.cumsum([0, *map(len, choices[:-1])])
    for column, group in enumerate(GROUPS):
        counted = np.maximum.reduceat(present[:, column], starts) > 0
        wrong, missed = [], []
        for mask in (present, present * (np.arange(len(GROUPS)) != column)):
            odds = fusion.forward(values, mask)
            right, other = (
                np.maximum.reduceat(np.where(side, odds, -np.inf), starts)[counted]
                for side in (same, ~same)
            )
            wrong.append((other > np.maximum(right, MERGE)).sum())
            missed.append((np.isfinite(right) & (np.maximum(right, other) < MERGE)).sum())
        print("|", " | ".join([group, *(f"{n:,}" for n in (counted.sum(), *wrong, *missed))]), "|")


def train() -> None:
    frequencies = corpus.count_frequencies()
    train_sets, dev_sets = read_sets("train", frequencies), read_sets("dev", frequencies)
    projection = fit_projection(train_sets)
    fusion = train_fusion(examples(train_sets, frequencies, projection), EPOCHS)
    model = Model(frequencies, projection, fusion)
    save_model(model, SHIPPED_MODEL)
    report_clusters(dev_sets, model)
    report_groups(examples(dev_sets, frequencies, projection), fusion)


def test() -> None:
    print("| Set | Precision | Recall | F1 | F1 of exact names |")
    for name in HELD_OUT:
        clustered = cluster_rows(rows(f"graphs/entity_linking/{name}"))
        spans = [(row["text"], span) for row in clustered for span in row["entities"]]
        print_scores(
            name,
            [span["kb_id"] for _, span in spans],
            [span["cluster"] for _, span in spans],
            [text[span["start"] : span["end"]].lower() for text, span in spans],
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", action="store_true")
    (test if parser.parse_args().test else train)()
