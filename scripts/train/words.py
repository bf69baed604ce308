"""Trains the Chinese word segmenter in archivekg/models/weights/words.

    python -m scripts.train.words TEACHER

TEACHER is the folder `tokenizer/pkuseg_model` of spaCy's zh_core_web_sm. It cuts unlabelled text,
and pkuseg's trainer fits a model to that and to the gold `ud-zh-words` dev set. The features with
the least effect are then dropped, so that the model is small enough to ship.
"""

import argparse
import json
import random
import tempfile
import zlib
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import spacy_pkuseg
from safetensors.numpy import save_file
from spacy_pkuseg.feature_extractor import FeatureExtractor
from spacy_pkuseg.model import Model

from archivekg.domain.script import HAN, simplified
from archivekg.models.words import MODEL, Segmenter, runs
from scripts.shared_data import rows

# Characters to take from each set. The uner set is the treebank's train split, without its words.
UNLABELLED = {
    "msra-ner/train": 650_000,
    "uner-zh-gsdsimp/train": 160_000,
    "duie1/train": 120_000,
    "archive-zh/train": 110_000,
    "cluener2020/train": 80_000,
    "boson-ner/train": 80_000,
    "government-work-reports/all": 100_000,
    "provincial-work-reports-2026/all": 100_000,
}
GOLD_REPEATS = 3
EPOCHS = 4
FEATURES = 220_000


def unlabelled_lines() -> Iterator[str]:
    held_out = {
        row["text"] for split in ("dev", "test") for row in rows(f"text/ud-zh-words/{split}")
    }
    for name, budget in UNLABELLED.items():
        texts = (line for row in rows(f"text/{name}") for line in row["text"].splitlines())
        lines = sorted({line for line in texts if HAN.search(line)} - held_out)
        random.shuffle(lines)
        for line, total in zip(lines, accumulate(map(len, lines)), strict=True):
            if total <= budget:
                yield simplified(line)


def examples(cut: list[str]) -> Iterator[str]:
    """A sentence's words, regrouped into the runs that the model sees when it is used."""
    text, ends, start = "".join(cut), set(accumulate(map(len, cut))), 0
    for run in runs(text):
        if len(run) > 1 and HAN.search(run):
            inner = [i for i in range(1, len(run)) if start + i in ends]
            yield " ".join(run[a:b] for a, b in pairwise([0, *inner, len(run)]))
        start += len(run)


def shrink(trained: Path, target: Path) -> None:
    extractor, model = FeatureExtractor.load(str(trained)), Model.load(str(trained))
    table = model.w.reshape(-1, model.n_tag)
    nodes, transitions = table[: model.n_feature], table[model.n_feature :]
    # pkuseg always fires feature 0, so that one must keep its place.
    strongest = np.argsort(-np.ptp(nodes[1:], axis=1), kind="stable")[:FEATURES] + 1
    every = sorted(extractor.feature_to_idx, key=extractor.feature_to_idx.get)
    kept = [0, *sorted(strongest, key=every.__getitem__)]
    names = {
        "features": [every[index] for index in kept],
        "words": sorted(word for word in extractor.unigram if 2 <= len(word) <= 6),
        "tags": sorted(extractor.tag_to_idx, key=extractor.tag_to_idx.get),
    }
    packed = zlib.compress(json.dumps(names, ensure_ascii=False).encode(), 9)
    weights = np.concatenate([nodes[kept], transitions]).astype(np.float16).ravel()
    save_file({"weights": weights, "names": np.frombuffer(packed, np.uint8)}, target)
    target.chmod(0o644)


def word_f1(cut: Callable[[str], list[str]], sentences: list[list[str]]) -> float:
    def spans(words: list[str]) -> set[tuple[int, int]]:
        return set(pairwise([0, *accumulate(len("".join(word.split())) for word in words)]))

    right = total = 0
    for gold in sentences:
        expected, found = spans(gold), spans(cut("".join(gold)))
        right += len(expected & found)
        total += len(expected) + len(found)
    return 2 * right / total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teacher", type=Path)
    teacher = spacy_pkuseg.pkuseg(str(parser.parse_args().teacher), user_dict=None)
    random.seed(0)
    gold = [row["words"] for row in rows("text/ud-zh-words/dev")]
    taught = {line for text in unlabelled_lines() for line in examples(teacher.cut(text))}
    labelled = [line for words in gold for line in examples(words)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "train").write_text("\n".join(sorted(taught) + labelled * GOLD_REPEATS), "utf-8")
        # The trainer insists on a set to log its progress against; nothing is chosen by it.
        (folder / "log").write_text("\n".join(labelled[:200]), "utf-8")
        spacy_pkuseg.train(str(folder / "train"), str(folder / "log"), scratch, EPOCHS)
        shrink(folder, MODEL)
    test = [row["words"] for row in rows("text/ud-zh-words/test")]
    print(f"test F1 {word_f1(Segmenter().cut, test):.3f}; teacher {word_f1(teacher.cut, test):.3f}")


if __name__ == "__main__":
    main()
