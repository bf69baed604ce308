"""Alignment beside all-pairs fuzzy matching with RapidFuzz, each on one thread.

The archive is DocRED's 1,500 articles, there for size, followed by the names in ECB+'s test
topics, which people linked by hand and which the model was not trained on. B-cubed is taken over
the ECB+ names, within each event. Encoding is not timed, so the articles are left without vectors.

The peer compares each distinct name with every earlier one, and joins it to the best that scores
at least CUTOFF. `ratio` is its quickest scorer; `token_set_ratio` also matches a surname to a
full name.
"""

import numpy as np
from rapidfuzz import fuzz, process, utils

from archivekg.alignment.aligner import Aligner
from archivekg.alignment.scores import b_cubed
from archivekg.alignment.training.examples import LinkedRecord, align_records
from archivekg.domain.identity import Meaning, Observations
from archivekg.domain.mentions import Mention
from archivekg.pipeline.clustering import observe
from archivekg.store.registry import SqliteRegistry
from scripts.benchmark.measure import Comparison, timed
from scripts.train.linking import sources
from scripts.train.linking.corpus import DOCRED
from scripts.train.linking.drafts import Draft

CUTOFF = 90
_ROWS_AT_ONCE = 256


def _unscored(record: str, draft: Draft) -> LinkedRecord:
    names = [name for name in draft.names if name.type != "Date"]
    mentions = [Mention(n.start, n.end, n.type, draft.spelling(n)) for n in names]
    blank = np.zeros((len(mentions) + 1, 1), dtype=np.float32)
    meaning = Meaning("en", blank[0], blank[0], blank[1:])
    return LinkedRecord(Observations(record, draft.text, mentions, meaning), [None] * len(names))


def _archive() -> list[LinkedRecord]:
    articles = (story.draft for name in DOCRED for story in sources.articles(name))
    records = [_unscored(f"article {i}", draft) for i, draft in enumerate(articles)]
    for event, drafts in enumerate(sources.news("test")):
        records += [
            LinkedRecord(observe(f"{event} {i}", d.row()), [(event, n.entity) for n in d.names])
            for i, d in enumerate(drafts)
        ]
    return records


def _match_all_pairs(written: list[str], scorer) -> list[str]:
    processed = [utils.default_process(name) for name in written]
    names = list(dict.fromkeys(processed))
    clusters: dict[str, str] = {}
    for start in range(0, len(names), _ROWS_AT_ONCE):
        end = start + _ROWS_AT_ONCE
        scores = process.cdist(
            names[start:end], names[:end], scorer=scorer, score_cutoff=CUTOFF, dtype=np.uint8
        )
        for i, row in enumerate(scores, start):
            earlier = row[:i]
            clusters[names[i]] = clusters[names[earlier.argmax()]] if earlier.any() else names[i]
    return [clusters[name] for name in processed]


def run() -> list[Comparison]:
    records, aligner = _archive(), Aligner()
    gold = [entity for record in records for entity in record.gold]
    written = [m.text for record in records for m in record.observations.mentions]

    def accuracy(clusters: list[str]) -> str:
        by_event = [entity and (entity[0], c) for entity, c in zip(gold, clusters, strict=True)]
        scores = b_cubed(gold, by_event)
        return f"B³ F1 {scores.f1:.3f}, precision {scores.precision:.3f}"

    entities, seconds = timed(lambda: align_records(records, SqliteRegistry.in_memory(), aligner))
    comparisons = []
    for scorer in (fuzz.ratio, fuzz.token_set_ratio):
        clusters, peer_seconds = timed(lambda scorer=scorer: _match_all_pairs(written, scorer))
        comparisons.append(
            Comparison(
                f"Align {len(written):,} mentions",
                f"RapidFuzz, all pairs, {scorer.__name__}",
                *(seconds, peer_seconds, accuracy(entities), accuracy(clusters)),
            )
        )
    return comparisons
