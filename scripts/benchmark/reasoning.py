"""Reasoning against rules written for clingo, and against PyKEEN's DistMult embeddings.

The graphs are the held-out ones from re-docred and archive-*, with 30% of their facts hidden.
An inference is right if the labels list or entail it; recall is the share of the hidden facts that
come back. Each side starts from facts in memory and ends with Python values.

clingo runs the rules by which the labels are completed, and one for posts, so it is a ceiling on
precision. Its rules name the facts that they use, as an inference needs its path; they give no
confidence. It gets many copies of the graphs, each with other facts hidden.

Embeddings belong to one graph's entities, so PyKEEN's time includes fitting them, to one copy.
It answers every question that the ontology allows, and keeps as many facts as archivekg does.
"""

import os
import tempfile
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from archivekg.domain.ontology import RELATIONS
from archivekg.reasoning.exercise import Exercise, Triple
from archivekg.reasoning.reasoner import Reasoner
from scripts.benchmark.measure import Comparison, timed
from scripts.train.reasoning_graphs import canonical, hide
from scripts.train.reasoning_scores import score
from scripts.train.reasoning_sources import real_graphs

_RULES = """
carries(located_in, (located_in; born_in; lives_in; visited; held_in)).
carries(part_of, (part_of; works_for)).
inside(A, C, B, F) :- fact(A, C, B, F), carries(C, _), kind(A, K), kind(B, K).
path(H, R, T, (F,), 1) :- fact(H, R, T, F), carries(_, R).
path(H, works_for, T, (F, G), 2) :-
    fact(H, holds_position, P, F), fact(P, position_in, T, G), kind(T, organization).
path(H, R, T, (P, F), N + 1) :- path(H, R, M, P, N), N < 4, carries(C, R), inside(M, C, T, F).
path(A, sibling_of, B, (F, G), 2) :- fact(P, parent_of, A, F), fact(P, parent_of, B, G), A < B.
new(H, R, T, P) :- path(H, R, T, P, _), H != T, not fact(H, R, T, _).
#show new/4.
"""
_EPOCHS = 100


def _clingo(exercise: Exercise) -> list[Triple]:
    import clingo

    ids = sorted(entity.id for entity in exercise.entities)
    number = {entity: n for n, entity in enumerate(ids)}
    program = [f"kind({number[e.id]},{e.type.lower()})." for e in exercise.entities]
    for n, fact in enumerate(exercise.shown):
        program.append(f"fact({number[fact.head]},{fact.relation},{number[fact.tail]},{n}).")
    control = clingo.Control()
    control.add("\n".join([_RULES, *program]))
    control.ground()
    with control.solve(yield_=True) as models:
        found = (symbol.arguments for symbol in models.model().symbols(shown=True))
        return [(ids[h.number], r.name, ids[t.number]) for h, r, t, _ in found]


def _pykeen(exercise: Exercise, count: int) -> list[Triple]:
    import torch
    from pykeen.models import DistMult
    from pykeen.training import SLCWATrainingLoop
    from pykeen.triples import TriplesFactory

    shown = {(fact.head, fact.relation, fact.tail) for fact in exercise.shown}
    factory = TriplesFactory.from_labeled_triples(np.array(sorted(shown)))
    model = DistMult(triples_factory=factory, random_seed=0)
    loop = SLCWATrainingLoop(model=model, triples_factory=factory, optimizer_kwargs={"lr": 0.02})
    loop.train(factory, _EPOCHS, batch_size=1024, use_tqdm=False, pin_memory=False)

    # Like a path, an answer stays within its own document's graph.
    graphs = defaultdict(list)
    for entity in exercise.entities:
        if entity.id in factory.entity_to_id:
            graphs[entity.id.partition("/")[0]].append(entity)
    allowed = {
        canonical(head.id, name, tail.id)
        for entities in graphs.values()
        for head in entities
        for tail in entities
        for name in factory.relation_to_id
        if head is not tail and (head.type, tail.type) in RELATIONS[name].signatures
    }
    candidates = sorted(allowed - shown)
    entity, relation = factory.entity_to_id, factory.relation_to_id
    numbered = torch.tensor([(entity[h], relation[r], entity[t]) for h, r, t in candidates])
    with torch.no_grad():
        return [candidates[n] for n in model.predict_hrt(numbered)[:, 0].topk(count).indices]


def run() -> list[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        # PyKEEN makes folders in the user's home when it is imported.
        os.environ["PYSTOW_HOME"] = folder
        import clingo  # noqa: F401
        import pykeen.training  # noqa: F401

        return [
            _compare("clingo, written rules", lambda exercise, _: _clingo(exercise), copies=40),
            _compare("PyKEEN DistMult", _pykeen, copies=1),
        ]


def _compare(peer: str, infer: Callable[[Exercise, int], list[Triple]], copies: int) -> Comparison:
    splits, reasoner = real_graphs(), Reasoner()
    exercise, removed = hide([*splits["re-docred"], *splits["archive"]], (0.3,) * copies)
    facts, seconds = timed(lambda: reasoner.infer(exercise.entities, exercise.shown))
    theirs, peer_seconds = timed(lambda: infer(exercise, len(facts)))
    ours = [(fact.head, fact.relation, fact.tail) for fact in facts]
    accuracies = (str(score(triples, exercise, removed)) for triples in (ours, theirs))
    work = f"Reasoning over {len(exercise.shown):,} facts"
    return Comparison(work, peer, seconds, peer_seconds, *accuracies)
