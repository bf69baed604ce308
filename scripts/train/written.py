"""Reads the model-written training sentences in the `sentences` folder.

They cover what the labelled sets are short of: rare relations, the plain style of records,
and things that are denied or only planned. A line reads

    [P1 Ann Lee] and [P2 Bo Li] visited [L1 Rome]. | P1,P2 visited L1; P1 met_with P2
"""

import re
from itertools import product
from pathlib import Path

from archivekg.domain.labelled import LabelledText
from archivekg.domain.mentions import Mention
from archivekg.domain.ontology import RELATIONS, TYPES

TYPE_OF = dict(zip("POLDTEW", TYPES, strict=True))
MARK = re.compile(r"\[([POLDTEW]\d+) ([^\]]+)\]")


def parse(line: str) -> LabelledText:
    marked, relations = line.rsplit(" |", 1)
    text, *rest = MARK.split(marked)
    mentions = {}
    for key, name, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        mentions[key] = Mention(len(text), len(text) + len(name), TYPE_OF[key[0]], name)
        text += name + after
    keys, triples = list(mentions), []
    for heads, relation, tails in map(str.split, filter(str.strip, relations.split(";"))):
        for head, tail in product(heads.split(","), tails.split(",")):
            if (mentions[head].type, mentions[tail].type) not in RELATIONS[relation].signatures:
                raise ValueError(f"{head} {relation} {tail} is outside the ontology: {line}")
            triples.append((keys.index(head), relation, keys.index(tail)))
    return LabelledText(text, tuple(mentions.values()), tuple(triples))


def written(language: str) -> list[LabelledText]:
    lines = (
        (Path(__file__).parent / "sentences" / f"{language}.txt").read_text("utf-8").splitlines()
    )
    return [parse(line) for line in lines if not line.startswith("#")]
