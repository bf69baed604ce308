"""Varies labelled sentences, so that the models learn from context and bear noisy text."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from archivekg.domain.labelled import LabelledText
from archivekg.domain.script import HAN

# How often a mention gives way to another of its type. A post's words decide its relations.
SWAP = {"Person": 0.5, "Date": 0.4, "Place": 0.3, "Organization": 0.25, "Work": 0.4, "Event": 0.25}


def rewrite(labelled: LabelledText, names: list[str], between=lambda text: text) -> LabelledText:
    """The sentence with each mention respelled, and `between` applied to the rest."""
    text, cursor, mentions = "", 0, list(labelled.mentions)
    for i in sorted(range(len(mentions)), key=lambda i: mentions[i].start):
        text += between(labelled.text[cursor : mentions[i].start])
        cursor = mentions[i].end
        mentions[i] = replace(
            mentions[i], start=len(text), end=len(text) + len(names[i]), text=names[i]
        )
        text += names[i]
    return replace(labelled, text=text + between(labelled.text[cursor:]), mentions=tuple(mentions))


def form(kind: str, name: str) -> tuple:
    """Names of one form can stand in for each other: a surname for a surname, a city for a city."""
    if kind == "Date":
        return kind, re.sub(r"[A-Za-z]+", "a", re.sub(r"\d+", "0", name))
    if HAN.search(name):
        return kind, min(len(name), 4), kind == "Place" and name[-1] in "省市县区国" and name[-1]
    return kind, min(len(name.split()), 2), name.isupper()


class Augmenter:
    def __init__(self, texts: Iterable[LabelledText], rng: random.Random):
        self.rng = rng
        names, characters = defaultdict(set), []
        for labelled in texts:
            characters += HAN.findall(labelled.text)
            for mention in labelled.mentions:
                names[form(mention.type, mention.text)].add(mention.text)
        self.names = {key: sorted(values) for key, values in names.items()}
        self.characters = sorted(set(characters))

    def __call__(self, labelled: LabelledText) -> LabelledText:
        if self.rng.random() < 0.6:
            labelled = self.swap_names(labelled)
        names, roll = [m.text for m in labelled.mentions], self.rng.random()
        if roll < 0.12:
            return rewrite(labelled, [self.misread(name) for name in names], self.misread)
        if roll < 0.18:
            return rewrite(labelled, names, unpunctuated)
        if roll < 0.2:
            return rewrite(labelled, [name.upper() for name in names], str.upper)
        return labelled

    def swap_names(self, labelled: LabelledText) -> LabelledText:
        aliased = {i for h, r, t in labelled.triples if r == "also_known_as" for i in (h, t)}
        chosen = {}
        for i, m in enumerate(labelled.mentions):
            pool = self.names.get(form(m.type, m.text))
            swap = pool and i not in aliased and self.rng.random() < SWAP.get(m.type, 0)
            chosen.setdefault(m.text, self.rng.choice(pool) if swap else m.text)
        return rewrite(labelled, [chosen[m.text] for m in labelled.mentions])

    def misread(self, text: str) -> str:
        def wrong(character: str) -> str:
            if HAN.match(character) and self.characters:
                return self.rng.choice(self.characters)
            return self.rng.choice("abcdehilnorstu") if character.islower() else character

        return "".join(wrong(c) if self.rng.random() < 0.04 else c for c in text)


def unpunctuated(text: str) -> str:
    """As a speech recogniser might write it."""
    return re.sub(r"[，。、；：《》“”（）,;:\"]", "", text)
