"""Turns drafts into what the aligner is given, and into barer views of the same records."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from random import Random

from archivekg.alignment.frequencies import Frequencies
from archivekg.alignment.names import read_name
from archivekg.alignment.training.examples import LinkedRecord
from archivekg.pipeline.clustering import observe
from archivekg.preprocessing.text import topics
from archivekg.preprocessing.text.sentences import split_sentences
from archivekg.preprocessing.text.textrank import digest
from scripts.train.linking.drafts import Draft
from scripts.train.linking.spelling import Speller

# The log share of people below which a name is taken to have one bearer.
RARE_NAME = -6


def read(drafts: Sequence[Draft]) -> list[LinkedRecord]:
    """With all that ingest would know. Dates and Positions are not the network's to decide."""
    records, bags = [], []
    for number, draft in enumerate(drafts):
        seen = observe(str(number), draft.row() | draft.setting)
        seen = replace(seen, kind=draft.setting.get("kind"), faces=draft.setting.get("faces", ()))
        gold = [None if n.type in ("Date", "Position") else n.entity for n in draft.names]
        records.append(LinkedRecord(seen, gold))
        sentences = [draft.text[start:end] for start, end in split_sentences(draft.text)]
        bags.append(dict(digest(sentences, seen.meaning.language).terms))
    model = topics.fit(bags)
    return [
        _with(record, topics=[model.labels[topic] for topic, _ in found])
        for record, found in zip(records, model.assign(bags), strict=True)
    ]


def _with(record: LinkedRecord, **fields) -> LinkedRecord:
    return replace(record, observations=replace(record.observations, **fields))


def thinned(records: Sequence[LinkedRecord], random: Random) -> list[LinkedRecord]:
    """In another order, each without some of what records often lack."""
    lacks = {"statements": (), "date": None, "source": None, "topics": ()}
    return [
        _with(record, **{name: none for name, none in lacks.items() if random.random() < 0.3})
        for record in random.sample(records, len(records))
    ]


def recurring(
    records: Sequence[LinkedRecord], frequencies: Frequencies, random: Random
) -> list[LinkedRecord]:
    """Some things named just once are given the name and identity of another, maybe misread.

    The sets repeat only famous names, whereas an archive returns to its own villages, offices
    and people in records that have nothing else in common.
    """
    speller = Speller(random, (record.observations.text for record in records))
    counts = Counter(entity for record in records for entity in record.gold)
    hosts: dict[tuple[str, bool], tuple[str, Hashable]] = {}
    rewritten = []
    for record in records:
        mentions, gold = list(record.observations.mentions), list(record.gold)
        for i, mention in enumerate(mentions):
            name = read_name(mention.text, mention.type)
            rare = name.given and frequencies.bearers(name) < RARE_NAME
            if counts[gold[i]] > 1 or (mention.type == "Person" and not rare):
                continue
            kind = mention.type, name.han
            if kind in hosts and random.random() < 0.15:
                spelling, gold[i] = hosts[kind]
                spelling = speller.misread(spelling) if random.random() < 0.15 else spelling
                mentions[i] = replace(mention, text=spelling)
            elif not random.randrange(12):
                hosts[kind] = mention.text, gold[i]
        rewritten.append(replace(_with(record, mentions=mentions), gold=gold))
    return rewritten


def bare(records: Sequence[LinkedRecord], untyped: bool) -> list[LinkedRecord]:
    """As `predict alignment` may get them: text and spans alone."""
    stripped = []
    for record in records:
        mentions = [
            replace(m, type="") if untyped and m.type not in ("Date", "Position") else m
            for m in record.observations.mentions
        ]
        absent = {"kind": None, "source": None, "date": None, "topics": (), "faces": ()}
        stripped.append(_with(record, mentions=mentions, statements=(), **absent))
    return stripped
