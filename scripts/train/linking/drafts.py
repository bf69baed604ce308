"""A labelled text that can be cut and have its names rewritten."""

import re
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Named:
    start: int
    end: int
    type: str
    # The true entity, or None where that is not known.
    entity: str | None


@dataclass(frozen=True)
class Draft:
    text: str
    # In order, and never overlapping.
    names: tuple[Named, ...]
    # Head entity, relation, tail entity.
    facts: tuple[tuple[str, str, str], ...] = ()
    # Fields of `Observations` that the text does not show: kind, source, date, faces.
    setting: dict = field(default_factory=dict)

    @classmethod
    def of(cls, text: str, names: list[Named], facts=(), **setting) -> "Draft":
        kept: list[Named] = []
        for name in sorted(names, key=lambda name: (name.start, -name.end)):
            if not kept or kept[-1].end <= name.start:
                kept.append(name)
        return cls(text, tuple(kept), tuple(facts), setting)

    def spelling(self, name: Named) -> str:
        return self.text[name.start : name.end]

    def spellings(self, entity: str) -> list[str]:
        return [self.spelling(name) for name in self.names if name.entity == entity]

    def cut(self, start: int, end: int) -> "Draft":
        names = (
            replace(name, start=name.start - start, end=name.end - start)
            for name in self.names
            if start <= name.start and name.end <= end
        )
        return replace(self, text=self.text[start:end], names=tuple(names))

    def rewrite(self, spell) -> "Draft":
        """`spell(name, spelling)` gives each name anew. Words outside [brackets] stay unmarked."""
        text, names, reached = "", [], 0
        for name in self.names:
            written = spell(name, self.spelling(name))
            marked = re.fullmatch(r"(.*)\[(.+)\](.*)", written)
            before, inside, after = marked.groups() if marked else ("", written, "")
            text += self.text[reached : name.start] + before
            names.append(replace(name, start=len(text), end=len(text) + len(inside)))
            text, reached = text + inside + after, name.end
        return replace(self, text=text + self.text[reached:], names=tuple(names))

    def relabel(self, old: str, new: str) -> "Draft":
        def swap(entity):
            return new if entity == old else entity

        names = tuple(replace(name, entity=swap(name.entity)) for name in self.names)
        facts = tuple((swap(head), relation, swap(tail)) for head, relation, tail in self.facts)
        return replace(self, names=names, facts=facts)

    def __add__(self, other: "Draft") -> "Draft":
        shift = len(self.text)
        moved = (replace(n, start=n.start + shift, end=n.end + shift) for n in other.names)
        return Draft(self.text + other.text, (*self.names, *moved), self.facts + other.facts)

    def row(self) -> dict:
        """In the form that `predict alignment` reads. A fact joins its entities' first mentions."""
        first = {name.entity: i for i, name in reversed(list(enumerate(self.names)))}
        return {
            "text": self.text,
            "entities": [{"start": n.start, "end": n.end, "label": n.type} for n in self.names],
            "relations": [
                {"head": first[head], "label": relation, "tail": first[tail]}
                for head, relation, tail in self.facts
                if head in first and tail in first and head != tail
            ],
        }


@dataclass(frozen=True)
class Story:
    """A text about one subject, who can be given another name."""

    draft: Draft
    subject: str

    @property
    def type(self) -> str:
        return next(name.type for name in self.draft.names if name.entity == self.subject)

    @property
    def name(self) -> str:
        return max(self.draft.spellings(self.subject), key=len)
