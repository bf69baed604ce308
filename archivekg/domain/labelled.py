"""Text with its entities and relations marked: the rows that are trained on and predicted."""

from dataclasses import dataclass
from typing import Any, Self

from archivekg.domain.mentions import Mention
from archivekg.domain.ontology import RELATIONS

# Head mention, relation, tail mention.
Triple = tuple[int, str, int]


@dataclass(frozen=True, slots=True)
class LabelledText:
    text: str
    mentions: tuple[Mention, ...] = ()
    triples: tuple[Triple, ...] = ()
    # False for text that is marked for entities alone, so that no triples is no claim.
    relations_marked: bool = True

    @classmethod
    def from_row(cls, row: dict[str, Any]) -> Self:
        text = row["text"]
        mentions = (
            Mention(e["start"], e["end"], e["label"], text[e["start"] : e["end"]])
            for e in row.get("entities", ())
        )
        triples = ((r["head"], r["label"], r["tail"]) for r in row.get("relations", ()))
        return cls(text, tuple(mentions), tuple(triples))

    def entity_keys(self) -> set[tuple[int, int, str]]:
        return {(m.start, m.end, m.type) for m in self.mentions}

    def relation_keys(self) -> set[tuple[object, ...]]:
        """Two relations are equal if their label, and both ends' spans and types, are."""
        ends = [(m.start, m.end, m.type) for m in self.mentions]
        return {
            (label, *(sorted if RELATIONS[label].symmetric else list)((ends[head], ends[tail])))
            for head, label, tail in self.triples
        }
