"""Turns the labelled text sets into graphs: one a document, or a sentence where that is all."""

import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from archivekg.domain.ontology import RELATIONS
from archivekg.reasoning.exercise import Triple
from scripts.shared_data import rows
from scripts.train.reasoning_graphs import Labelled, labelled

# Each relation's labels in a source. A label with a minus runs from our tail to our head.
_WIKIDATA = {
    "located_in": "P131 P17 -P150 P30 P159 P1376 -P36 P706 P361 -P527",
    "part_of": "P749 -P355 P361 -P527",
    "works_for": "P108 P463 P102 P54 P241 -P488 P361 -P527",
    "educated_at": "P69",
    "born_in": "P19",
    "lives_in": "P551",
    "citizen_of": "P27",
    "spouse_of": "P26",
    "parent_of": "P40 -P22 -P25",
    "sibling_of": "P3373",
    "founded": "-P112",
    "participated_in": "P1344 -P710 P607",
    "held_in": "P276",
    "authored": "-P50 -P57 -P58 -P86 -P170 -P676",
}
_DOCRED_TYPES = {"PER": "Person", "ORG": "Organization", "LOC": "Place"}
_KNOWLEDGENET = {
    "works_for": "EMPLOYEE_OR_MEMBER_OF -CEO POLITICAL_AFFILIATION",
    "lives_in": "PLACE_OF_RESIDENCE",
    "born_in": "PLACE_OF_BIRTH",
    "spouse_of": "SPOUSE",
    "parent_of": "-CHILD_OF",
    "educated_at": "EDUCATED_AT",
    "located_in": "HEADQUARTERS",
    "founded": "-FOUNDED_BY",
    "part_of": "SUBSIDIARY_OF",
}
_DUIE = {"parent_of": "-父亲 -母亲", "spouse_of": "丈夫 妻子"}
_PRONOUNS = {
    *("i", "my", "we", "our", "he", "his", "him", "she", "her", "it", "its"),
    *("they", "their", "them", "who", "whom", "whose", "which", "that", "where"),
}


def real_graphs() -> dict[str, list[Labelled]]:
    """By split: `train`, `calibration`, and a held-out set for each of two sources."""
    splits = defaultdict(list)
    for graph in _docred():
        tenth = _tenth(graph)
        splits["re-docred" if tenth < 3 else "calibration" if tenth < 5 else "train"].append(graph)
    for graph in _archive("train"):
        splits["calibration" if _tenth(graph) < 2 else "train"].append(graph)
    splits["archive"] += _archive("dev")
    splits["train"] += (g for g in (*_knowledgenet(), *_duie()) if len(g.listed) > 1)
    return splits


def _tenth(graph: Labelled) -> int:
    return zlib.crc32(graph.name.encode()) % 10


def _triples(row: dict, names: list[str], mapping: dict[str, str]) -> Iterator[Triple]:
    for given in row["relations"]:
        head, tail = names[given["head"]], names[given["tail"]]
        for relation, labels in mapping.items():
            if given["label"] in labels.split():
                yield head, relation, tail
            if f"-{given['label']}" in labels.split():
                yield tail, relation, head


def _strings(row: dict) -> list[str]:
    return [row["text"][entity["start"] : entity["end"]] for entity in row["entities"]]


def _implied_types(triples: list[Triple]) -> dict[str, str]:
    """For a source without types: the first that each name's relations all allow."""
    possible: dict[str, set[str]] = {}
    for head, relation, tail in triples:
        for name, kinds in zip(
            (head, tail), zip(*RELATIONS[relation].signatures, strict=True), strict=True
        ):
            possible[name] = possible.get(name, set(kinds)) & set(kinds)
    order = ("Person", "Organization", "Place", "Event", "Work")
    return {name: min(kinds, key=order.index) for name, kinds in possible.items() if kinds}


@cache
def _held_out_texts() -> set[str]:
    return {
        row["text"] for language in ("zh", "en") for row in rows(f"text/archive-{language}/dev")
    }


def _training_rows(name: str) -> list[dict]:
    return [row for row in rows(f"text/{name}/train") if row["text"] not in _held_out_texts()]


def _docred() -> Iterator[Labelled]:
    for row in rows("text/re-docred/dev"):
        names = [str(entity["cluster"]) for entity in row["entities"]]
        triples = list(_triples(row, names, _WIKIDATA))
        # Events and works are both MISC there, so their relations tell them apart.
        implied = _implied_types(
            [t for t in triples if t[1] in ("participated_in", "held_in", "authored")]
        )
        types = {name: kind for name, kind in implied.items() if kind in ("Event", "Work")}
        for name, entity in zip(names, row["entities"], strict=True):
            if entity["label"] in _DOCRED_TYPES:
                types[name] = _DOCRED_TYPES[entity["label"]]
        yield labelled(row["id"], types, triples, _WIKIDATA)


def _archive(split: str) -> Iterator[Labelled]:
    for language in ("zh", "en"):
        for row in rows(f"text/archive-{language}/{split}"):
            # Two mentions of "minister" are two posts.
            names = [
                f"{text}@{entity['start']}" if entity["label"] == "Position" else text
                for text, entity in zip(_strings(row), row["entities"], strict=True)
            ]
            types = {n: entity["label"] for n, entity in zip(names, row["entities"], strict=True)}
            triples = [(names[r["head"]], r["label"], names[r["tail"]]) for r in row["relations"]]
            yield labelled(row["id"], types, triples, RELATIONS)


def _knowledgenet() -> Iterator[Labelled]:
    documents = defaultdict(list)
    for row in _training_rows("knowledgenet"):
        documents[row["doc"]].append(row)
    for document, sentences in documents.items():
        triples = [
            triple
            for row in sentences
            for triple in _triples(row, _strings(row), _KNOWLEDGENET)
            if not {triple[0].lower(), triple[2].lower()} & _PRONOUNS
        ]
        # Each sentence was labelled for some relations only.
        asked = set.intersection(*(set(row["judged"]) for row in sentences))
        judged = [r for r, ls in _KNOWLEDGENET.items() if asked & set(ls.replace("-", "").split())]
        yield labelled(f"knowledgenet-{document}", _implied_types(triples), triples, judged)


def _duie() -> Iterator[Labelled]:
    for row in (*_training_rows("duie1"), *_training_rows("duie2")):
        triples = list(_triples(row, _strings(row), _DUIE))
        yield labelled(row["id"], _implied_types(triples), triples, _DUIE)
