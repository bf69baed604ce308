"""Full-text search, in either script and down to one Chinese character."""

import re
from collections import defaultdict

from archivekg.domain.errors import UsageError
from archivekg.domain.graph import Evidence
from archivekg.domain.reports import Hit
from archivekg.domain.script import HAN_RANGES, fold
from archivekg.store.rows import dump
from archivekg.store.view import GraphView, cite

# Scripts that put no space between words: Han, kana, Hangul (for its suffixes) and Thai.
_UNSPACED = re.compile(f"[{HAN_RANGES}\u3040-\u30ff\uac00-\ud7af\u0e00-\u0e7f]")
_TERM = re.compile(r'["“]([^"”]+)["”]|(\S+)')
_PASSAGES_A_HIT = 3
_MOST_TERMS = 64


def index_form(text: str) -> str:
    """Each Han character becomes a word, so that any run of them can be found as a phrase."""
    return _UNSPACED.sub(r" \g<0> ", fold(text))


def search(view: GraphView, query: str, limit: int) -> list[Hit]:
    """Records that hold every term, then those that name an entity known by the whole query."""
    terms = [index_form(phrase or word) for phrase, word in _TERM.findall(query)]
    # Only letters and digits reach FTS5, so nothing that a user types is read as its syntax.
    words = (re.findall(r"[^\W_]+", term) for term in terms)
    phrases = list(dict.fromkeys(f'"{" ".join(term)}"' for term in words if term))
    if len(phrases) > _MOST_TERMS:
        raise UsageError(f"a search takes at most {_MOST_TERMS} terms")
    found = _by_text(view, phrases, limit) if phrases else {}
    for evidence in _by_entity(view, fold(query).strip('"“”'), limit + len(found)):
        if len(found) < limit:
            found.setdefault(evidence.record, [evidence])
    records = {record.id: record for record in view.records(found)}
    return [Hit(records[record], tuple(passages)) for record, passages in found.items()]


def _by_text(view: GraphView, phrases: list[str], limit: int) -> dict[str, list[Evidence]]:
    matches = (
        "FROM passage_index i CROSS JOIN visible_passage p ON p.number = i.rowid"
        " WHERE passage_index MATCH ?"
    )
    # The terms may stand in different passages of a record.
    holding_all = " INTERSECT ".join([f"SELECT p.record {matches}"] * len(phrases))
    needed = f"AND +p.record IN ({holding_all})" if len(phrases) > 1 else ""
    ranked = view.db.execute(
        f"SELECT p.record, p.number {matches} {needed} ORDER BY i.rank, p.number",
        (" OR ".join(phrases), *(phrases if needed else ())),
    )
    best: dict[str, list[int]] = defaultdict(list)
    for record, number in ranked:
        if record not in best and len(best) == limit:
            break
        best[record].append(number)
    passages = "SELECT p.* FROM json_each(?) j JOIN passage p ON p.number = j.value ORDER BY j.key"
    return {
        record: [cite(row) for row in view.db.execute(passages, (dump(top[:_PASSAGES_A_HIT]),))]
        for record, top in best.items()
    }


def entities_named(view: GraphView, folded: str) -> list[str]:
    ids = view.db.execute(
        "SELECT entity FROM visible_mention WHERE folded = :name"
        " UNION SELECT entity FROM visible_face WHERE folded = :name AND entity IS NOT NULL",
        {"name": folded},
    )
    return [entity for (entity,) in ids]


def _by_entity(view: GraphView, folded: str, limit: int) -> list[Evidence]:
    appearances = sorted(view.appearances(entities_named(view, folded)), key=lambda a: -a.count)
    return [appearance.evidence for appearance in appearances[:limit]]
