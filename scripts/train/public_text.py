"""Labels public text with a first-stage model, corrected by the gold labels that it does have.

No public set marks all of the ontology, and each draws the edges of organisations and places in
its own way. So gold people and relations are taken as they are, gold organisations and places only
vouch for the model's, and without gold a sentence is kept only if the model is sure of all of it.
"""

import random
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from archivekg.domain.labelled import LabelledText
from archivekg.domain.mentions import Mention
from archivekg.domain.ontology import RELATIONS
from archivekg.pipeline.extraction_model import ExtractionModel, Found
from archivekg.preprocessing.text.sentences import split_sentences
from scripts.shared_data import rows

SURE_MENTION, SURE_RELATION, SURE_OF_NONE = 0.9, 0.8, 0.2
TYPE_OF = {"PER": "Person", "ORG": "Organization", "LOC": "Place"}
# A leading "<" swaps head and tail.
RELATION_OF = {
    **{"父亲": "<parent_of", "母亲": "<parent_of", "丈夫": "spouse_of", "妻子": "spouse_of"},
    **{"毕业院校": "educated_at", "出生地": "born_in", "出生日期": "born_on", "祖籍": "lives_in"},
    **{"成立日期": "founded_on", "创始人": "<founded", "作者": "<authored", "国籍": "citizen_of"},
    **{"总部地点": "located_in", "简称": "also_known_as", "董事长": "<works_for"},
    **{"CHILD_OF": "<parent_of", "SPOUSE": "spouse_of", "EDUCATED_AT": "educated_at"},
    **{"PLACE_OF_BIRTH": "born_in", "DATE_OF_BIRTH": "born_on", "DATE_OF_DEATH": "died_on"},
    **{"DATE_FOUNDED": "founded_on", "FOUNDED_BY": "<founded", "SUBSIDIARY_OF": "part_of"},
    **{"EMPLOYEE_OR_MEMBER_OF": "works_for", "CEO": "<works_for"},
}
# How many sentences of each set are offered to the model.
SETS = {
    "zh": {
        "msra-ner/train": 5000,
        "duie1/train": 1300,
        "duie2/train": 700,
        "government-work-reports/all": 900,
        "provincial-work-reports-2026/all": 900,
    },
    "en": {
        "knowledgenet/train": 2200,
        "frus/all": 1800,
        "state-of-the-union/all": 400,
        "government-work-reports/all": 500,
        "docred-entities/all": 700,
    },
}


def fingerprints(text: str) -> set[str]:
    """Runs of letters, by which a sentence is known however it was cut or spaced."""
    letters = re.sub(r"[\W_]+", "", text).lower()
    size = 40 if letters.isascii() else 14
    return {letters[i : i + size] for i in range(max(1, len(letters) - size + 1))}


def candidates(name: str, language: str) -> Iterator[dict]:
    for row in rows(f"text/{name}"):
        if row.get("language", language) != language:
            continue
        if name.endswith("/all"):
            for start, end in split_sentences(row["text"]):
                sentence = row["text"][start:end]
                # Undoes the spacing of sets that were split into tokens.
                yield {"text": re.sub(r" (?=[,.;:)]|'s)|(?<=\() ", "", sentence)}
        elif "relations" not in row or any(r["label"] in RELATION_OF for r in row["relations"]):
            yield row


def label_public_text(model: ExtractionModel, held: Iterable[LabelledText]) -> list[LabelledText]:
    """`held` is the dev and training sentences, which also stand in the public sets."""
    language, rng = model.shape.language, random.Random(0)
    taken = set().union(*(fingerprints(labelled.text) for labelled in held))
    longest = 130 if language == "zh" else 340
    kept = []
    for name, size in SETS[language].items():
        pool = [row for row in candidates(name, language) if len(row["text"]) <= longest]
        pool = rng.sample(pool, min(size, len(pool)))
        pool = [row for row in pool if not fingerprints(row["text"]) & taken]
        found = model.predict([row["text"] for row in pool], 0, SURE_OF_NONE)
        labels = [text for text in map(reconcile, pool, found) if text]
        print(f"{name}: kept {len(labels)} of {len(pool)}", flush=True)
        kept += labels
    return rng.sample(kept, len(kept))


def reconcile(row: dict, found: Found) -> LabelledText | None:
    doubtful = {m for m in found.mentions if m.confidence < SURE_MENTION}
    chances = dict(found.triples)
    if "relations" in row:
        number = {(m.start, m.end): i for i, m in enumerate(found.mentions)}
        ends = [number.get((e["start"], e["end"])) for e in row["entities"]]
        for relation in row["relations"]:
            if triple := gold_triple(relation, ends, found.mentions):
                chances[triple] = 1.0
                doubtful -= {found.mentions[triple[0]], found.mentions[triple[2]]}
    elif "entities" in row:
        gold = {(e["start"], e["end"], TYPE_OF[e["label"]]) for e in row["entities"]}
        others = [m for m in found.mentions if m.type not in TYPE_OF.values()]
        gold = {g for g in gold if not any(m.start < g[1] and g[0] < m.end for m in others)}
        disputed = gold ^ {(m.start, m.end, m.type) for m in found.mentions if m not in others}
        doubtful &= set(others)
        if disputed:
            about_people = [(s, e) for s, e, kind in disputed if kind == "Person"]
            if doubtful or not all(
                any(a < e and s < b for a, b in about_people) for s, e, _ in disputed
            ):
                return None
            mentions = [
                *others,
                *(Mention(s, e, kind, row["text"][s:e]) for s, e, kind in sorted(gold)),
            ]
            return LabelledText(row["text"], tuple(mentions), relations_marked=False)
    if doubtful:
        return None
    labelled = LabelledText(row["text"], tuple(found.mentions), tuple(chances))
    if all(chance >= SURE_RELATION for chance in chances.values()):
        return labelled
    return replace(labelled, triples=(), relations_marked=False)


def gold_triple(relation: dict, ends: list, mentions: list[Mention]) -> tuple | None:
    """The gold relation in the ontology's terms, if the model found both of its ends."""
    name, head, tail = (
        RELATION_OF.get(relation["label"]),
        ends[relation["head"]],
        ends[relation["tail"]],
    )
    if name is None or head is None or tail is None:
        return None
    if name.startswith("<"):
        name, head, tail = name[1:], tail, head
    if RELATIONS[name].symmetric:
        head, tail = sorted((head, tail))
    legal = (mentions[head].type, mentions[tail].type) in RELATIONS[name].signatures
    return (head, name, tail) if legal else None
