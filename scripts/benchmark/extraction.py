"""Entities and relations, against spaCy finding entities alone and against stock BERT.

The text is the dev split of archive-zh and archive-en. F1 is on exact spans of people, places and
organisations, the types that both sides know. Those sets follow archivekg's labelling rules, which
favours it. spaCy runs only its NER, in the environment that docs/benchmark.md sets up. Stock BERT
is the same base model in `transformers`: fp32, a sentence at a time, one pass and no heads.
"""

import json
import subprocess
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from archivekg import Settings, predict_extraction
from archivekg.domain.labelled import LabelledText
from archivekg.models.hub import fetch_model
from archivekg.models.scores import extraction_scores, f1
from scripts.benchmark.measure import Comparison, timed
from scripts.shared_data import ROOT, rows

SPACY = {"en": "en_core_web_trf", "zh": "zh_core_web_sm"}
SHARED_TYPES = {"PERSON": "Person", "ORG": "Organization"} | dict.fromkeys(
    ("GPE", "LOC", "FAC"), "Place"
)


def names_f1(gold: list[LabelledText], found: list[set]) -> str:
    def shared(spans):
        return {span for span in spans if span[2] in SHARED_TYPES.values()}

    pairs = zip(gold, found, strict=True)
    return f"names F1 {f1((shared(g.entity_keys()), shared(spans)) for g, spans in pairs):.3f}"


def spacy(model: str, texts: list[str]) -> tuple[list[set], float]:
    command = [ROOT / ".peers/bin/python", "-P", Path(__file__).with_name("spacy_peer.py"), model]
    result = json.loads(subprocess.check_output(command, input=json.dumps(texts), text=True))
    found = [{(s, e, SHARED_TYPES.get(kind)) for s, e, kind in row} for row in result["entities"]]
    return found, result["seconds"]


@torch.inference_mode()
def stock_bert(language: str, texts: list[str]) -> float:
    folder = fetch_model(Settings().encoder(language))
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
    return timed(lambda: [model(**tokenizer(text, return_tensors="pt")) for text in texts])[1]


def compare(language: str) -> list[Comparison]:
    dev = rows(f"text/archive-{language}/dev")
    texts, gold = [row["text"] for row in dev], [LabelledText.from_row(row) for row in dev]
    list(predict_extraction(rows(f"text/archive-{language}/train")[:4]))
    predicted, seconds = timed(lambda: list(predict_extraction(dev)))
    ours = [LabelledText.from_row(row) for row in predicted]
    scores = ", ".join(f"{task} F1 {x:.3f}" for task, x in extraction_scores(gold, ours).items())
    theirs, peer_seconds = spacy(SPACY[language], texts)
    work = f"Entities and relations, archive-{language} dev"
    accuracy = names_f1(gold, [text.entity_keys() for text in ours])
    peer = f"spaCy {SPACY[language]}, entities alone"
    return [
        Comparison(work, peer, seconds, peer_seconds, accuracy, names_f1(gold, theirs)),
        Comparison(work, "stock BERT, one pass", seconds, stock_bert(language, texts), scores, "-"),
    ]


def run() -> list[Comparison]:
    return compare("en") + compare("zh")
