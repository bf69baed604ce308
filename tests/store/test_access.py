import json
import random
from dataclasses import asdict

import pytest

from archivekg import Archive
from archivekg.domain.graph import Fact, Step
from archivekg.store.database import connect, transaction
from archivekg.store.facts import replace_inferences
from archivekg.store.search import search

SEES = {"public": {"open"}, "export": {"open", "unreviewed"}}


def everything(archive, audience):
    with archive.graph(audience) as view:
        listings = (view.records(), view.entities(), view.facts(), view.appearances())
        hits = search(view, "met", 100)
        seen = [[asdict(value) for value in listing] for listing in listings]
        return json.dumps([seen, asdict(view.totals()), sorted(hit.record.id for hit in hits)])


@pytest.mark.parametrize("audience", SEES)
@pytest.mark.parametrize("seed", range(5))
def test_hidden_records_leave_no_trace(archive, add, tmp_path, audience, seed):
    """An audience sees exactly what it would if the hidden records had never been added."""
    rng = random.Random(seed)
    plan = []
    for number in range(12):
        names = {f"Name{p}{rng.choice('abc')}": f"e{p}" for p in rng.sample(range(8), 2)}
        access = rng.choice(["open", "unreviewed", "restricted"])
        plan.append((f"file{number}", [" met ".join(names)], names, access))
    for record in plan:
        add(*record)
    whole = Archive(archive.folder.rename(tmp_path / "whole"))
    for record in plan:
        if record[3] in SEES[audience]:
            add(*record)
    assert everything(whole, audience) == everything(archive, "staff")
    assert everything(whole, audience) != everything(whole, "staff")


def test_an_inference_is_hidden_with_any_of_its_steps(archive, add):
    add("first", ["Ann met Bob"], {"Ann": "a", "Bob": "b"})
    add("second", ["Bob met Cy"], {"Bob": "b", "Cy": "c"}, "restricted")
    add("third", ["Cy slept"], {"Cy": "c"})
    path = (Step("a>b", "a", "met_with", "b"), Step("b>c", "b", "met_with", "c"))
    with connect(archive.folder) as db, transaction(db):
        replace_inferences(db, [Fact("i", "a", "met_with", "c", "inferred", 0.8, path=path)])
    with archive.graph("export") as view:
        assert [fact.id for fact in view.facts()] == ["a>b"]
    with archive.graph("staff") as view:
        (inferred,) = view.facts(["i"])
    assert inferred.path == path
    assert [evidence.quote for evidence in inferred.evidence] == ["Ann met Bob", "Bob met Cy"]
