import random
import subprocess
import sys
from dataclasses import replace
from datetime import date

import pytest

from archivekg.domain.dates import DateRange
from archivekg.domain.graph import Entity, Fact
from archivekg.domain.ids import stable_id
from archivekg.domain.ontology import RELATIONS
from archivekg.reasoning import search
from archivekg.reasoning.reasoner import MIN_CONFIDENCE, Reasoner
from scripts.train.reasoning_graphs import hide
from scripts.train.reasoning_worlds import world

NAMES = {
    "Person": "ann bob cai dan eve",
    "Organization": "desk bureau ministry",
    "Place": "street town county province country continent other abroad",
    "Position": "chief consul",
    "Event": "congress",
    "Work": "book",
    "Date": "1900",
}
TYPES = {name: kind for kind, names in NAMES.items() for name in names.split()}


@pytest.fixture(scope="session")
def reasoner():
    return Reasoner()


def graph(text):
    """Entities and facts from "head relation tail, ...". A name may end in `#number`."""
    triples = [part.split() for part in text.split(",")]
    scopes = {h: t for h, relation, t in reversed(triples) if relation == "position_in"}
    names = {name for head, _, tail in triples for name in (head, tail)}
    entities = [Entity(n, TYPES[n.split("#")[0]], "", scope=scopes.get(n)) for n in names]
    return entities, [Fact(f"f{n}", *t, "extracted", 1.0) for n, t in enumerate(triples)]


def lines(facts):
    return {f"{fact.head} {fact.relation} {fact.tail}" for fact in facts}


def year(number):
    return DateRange(str(number), date(number, 1, 1), date(number, 12, 31))


@pytest.mark.parametrize(
    "start",
    ["ann born_in", "ann lives_in", "ann visited", "congress held_in", "bureau located_in"],
)
def test_a_place_is_followed_up_its_chain(reasoner, start):
    chain = "town located_in county, county located_in province, province located_in country"
    assert lines(reasoner.infer(*graph(f"{start} town, {chain}"))) == {
        *(f"{start} {place}" for place in ("county", "province", "country")),
        "town located_in province",
        "town located_in country",
        "county located_in country",
    }


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("ann holds_position chief, chief position_in bureau", "ann works_for bureau"),
        ("ann works_for desk, desk part_of bureau", "ann works_for bureau"),
        ("desk part_of bureau, bureau part_of ministry", "desk part_of ministry"),
        ("ann parent_of cai, ann parent_of bob", "bob sibling_of cai"),
        (
            "ann holds_position chief, chief position_in desk, desk part_of bureau",
            "ann works_for desk, ann works_for bureau",
        ),
        (
            "ann born_in town, town located_in county, town located_in country, "
            "county located_in province, province located_in country",
            "ann born_in county, ann born_in province, ann born_in country, "
            "town located_in province, county located_in country",
        ),
        (
            "ann born_in town, town located_in province, town located_in country, "
            "province located_in country",
            "ann born_in province, ann born_in country",
        ),
        (
            "ann born_in town, ann born_in province, town located_in province, "
            "province located_in country",
            "ann born_in country, town located_in country",
        ),
    ],
)
def test_sound_inferences(reasoner, given, expected):
    assert lines(reasoner.infer(*graph(given))) == set(expected.split(", "))


@pytest.mark.parametrize(
    "given",
    [
        "ann works_for bureau, bob works_for bureau",
        "ann educated_at bureau, bob educated_at bureau, bob born_in town",
        "ann holds_position consul, consul position_in town",
        "ann citizen_of country, country located_in continent",
        "ann met_with bob, bob met_with cai, bob citizen_of country",
        "ann participated_in congress, bob participated_in congress",
        "ann authored book, bob authored book",
        "ann parent_of bob, bob parent_of cai",
        "ann spouse_of bob, ann parent_of cai, bob parent_of dan",
        "ann works_for ministry, desk part_of ministry",
        "ann born_in country, town located_in country",
        "ann works_for bureau, bureau located_in town",
        "ann born_on 1900, bob born_on 1900, bob born_in town",
        "ann holds_position chief, bob holds_position chief, bob works_for bureau",
        "ann parent_of bob, ann parent_of cai, cai sibling_of bob",
    ],
)
def test_nothing_follows(reasoner, given):
    assert reasoner.infer(*graph(given)) == []


@pytest.mark.parametrize(
    ("given", "conflict"),
    [
        ("ann parent_of bob, ann parent_of cai", "cai spouse_of bob"),
        ("ann parent_of bob, ann parent_of cai", "cai parent_of bob"),
        ("ann parent_of bob, ann parent_of cai", "cai also_known_as bob"),
        ("town located_in county, county located_in province", "province located_in town"),
        ("desk part_of bureau, bureau part_of ministry", "ministry part_of desk"),
    ],
)
def test_even_a_doubtful_stated_fact_rules_out_its_contrary(reasoner, given, conflict):
    entities, (*facts, last) = graph(f"{given}, {conflict}")
    assert reasoner.infer(entities, facts)
    assert reasoner.infer(entities, [*facts, replace(last, confidence=0.5)]) == []


def test_a_visitor_does_not_follow_a_crowd_of_residents_abroad(reasoner):
    residents = ",".join(f"bob#{n} lives_in country" for n in range(12))
    given = f"ann visited country, {residents}, bob#0 lives_in town, town located_in abroad"
    assert lines(reasoner.infer(*graph(given))) == {"bob#0 lives_in abroad"}


def test_places_that_contain_each_other_support_nothing(reasoner):
    given = "ann born_in country, country located_in town, town located_in country"
    assert reasoner.infer(*graph(given)) == []


def test_nobody_is_born_in_two_provinces(reasoner):
    places = "town located_in province, province located_in country, other located_in country"
    assert "ann born_in province" in lines(reasoner.infer(*graph(f"ann born_in town, {places}")))
    both = graph(f"ann born_in town, ann born_in other, {places}")
    assert "ann born_in province" not in lines(reasoner.infer(*both))


def test_a_town_in_two_provinces_settles_neither(reasoner):
    given = graph(
        "ann lives_in town, town located_in province, town located_in other, "
        "province located_in country, other located_in country"
    )
    assert not {"ann lives_in province", "ann lives_in other"} & lines(reasoner.infer(*given))


def test_a_position_leads_only_to_its_scope(reasoner):
    entities, facts = graph(
        "ann holds_position chief, chief position_in bureau, chief position_in ministry"
    )
    assert lines(reasoner.infer(entities, facts)) == {"ann works_for bureau"}
    assert reasoner.infer([replace(entity, scope=None) for entity in entities], facts) == []


def test_confidence_reflects_the_steps(reasoner):
    entities, (first, second) = graph("ann born_in town, town located_in province")
    (sure,) = reasoner.infer(entities, [first, second])
    (less,) = reasoner.infer(entities, [first, replace(second, confidence=0.85)])
    assert less.confidence == pytest.approx(0.85 * sure.confidence, abs=0.002)
    assert reasoner.infer(entities, [first, replace(second, confidence=0.6)]) == []


def test_the_surer_of_two_paths_is_cited(reasoner):
    entities, (weak, *rest) = graph(
        "ann parent_of cai, ann parent_of dan, bob parent_of cai, bob parent_of dan"
    )
    (fact,) = reasoner.infer(entities, [replace(weak, confidence=0.8), *rest])
    assert [step.fact for step in fact.path] == ["f2", "f3"]


def test_time_is_carried_and_must_overlap(reasoner):
    entities, (job, merger) = graph("ann works_for desk, desk part_of bureau")
    job = replace(job, time=year(1920))
    (fact,) = reasoner.infer(entities, [job, merger])
    assert fact.time == year(1920)
    assert reasoner.infer(entities, [job, replace(merger, time=year(1990))]) == []


def test_siblings_may_be_born_years_apart(reasoner):
    entities, facts = graph("ann parent_of bob, ann parent_of cai")
    dated = [replace(fact, time=year(1900 + n)) for n, fact in enumerate(facts)]
    (fact,) = reasoner.infer(entities, dated)
    assert fact.time is None


def test_what_the_ontology_does_not_cover_is_passed_over(reasoner):
    entities, facts = graph(
        "ann born_in town, town located_in province, town located_in town, "
        "ann admired bob, town parent_of ann"
    )
    entities.append(Entity("ship", "Vessel", ""))
    facts += [Fact(t, "province", "located_in", t, "curated", 1.0) for t in ("ship", "missing")]
    assert lines(reasoner.infer(entities, facts)) == {"ann born_in province"}
    assert reasoner.infer(entities, []) == reasoner.infer([], facts) == reasoner.infer([], []) == []


def test_an_inference_goes_with_its_support(reasoner):
    entities, facts = graph("ann born_in town, town located_in county, county located_in country")
    inferred = reasoner.infer(entities, facts)
    assert reasoner.infer(entities, facts + inferred) == inferred
    assert lines(reasoner.infer(entities, facts[1:] + inferred)) == {"town located_in country"}


def test_every_first_step_from_a_hub_is_followed(reasoner):
    trips = (f"ann visited town#{n}, town#{n} located_in province#{n}" for n in range(500))
    inferred = reasoner.infer(*graph(",".join(trips)))
    assert lines(inferred) == {f"ann visited province#{n}" for n in range(500)}


def test_a_step_through_a_hub_is_bounded(reasoner):
    inferred = reasoner.infer(*graph(",".join(f"ann parent_of bob#{n}" for n in range(500))))
    assert len(inferred) <= 500 * search.BEAM


@pytest.mark.parametrize("seed", range(2000, 2004))
def test_inferences_are_well_formed_in_any_order(reasoner, seed, monkeypatch):
    chance = random.Random(seed)
    exercise, _ = hide([world(seed)], [0.2])
    entities = exercise.entities
    facts = [replace(f, confidence=chance.choice((0.6, 0.9, 1.0, 1.0))) for f in exercise.shown]
    facts += [replace(fact, id=f"again {fact.id}") for fact in facts[::5]]
    inferred = reasoner.infer(entities, facts)

    types, stated = {e.id: e.type for e in entities}, {fact.id: fact for fact in facts}
    assert len({fact.id for fact in inferred}) == len(inferred) > 50
    assert not lines(inferred) & lines(facts)
    for fact in inferred:
        relation = RELATIONS[fact.relation]
        assert fact.id == stable_id("i", fact.head, fact.relation, fact.tail)
        assert fact.origin == "inferred"
        assert (types[fact.head], types[fact.tail]) in relation.signatures
        assert fact.head < fact.tail if relation.symmetric else fact.head != fact.tail
        at = fact.head
        for step in fact.path:
            source = stated[step.fact]
            assert lines([step]) == lines([source])
            assert MIN_CONFIDENCE <= fact.confidence <= source.confidence
            (at,) = {step.head, step.tail} - {at}
        assert at == fact.tail

    monkeypatch.setattr(search, "_HEADS_AT_ONCE", 37)
    shuffled = (iter(chance.sample(items, len(items))) for items in (entities, facts))
    assert reasoner.infer(*shuffled) == inferred


def test_inference_leaves_torch_unloaded():
    code = "from archivekg.reasoning.reasoner import Reasoner; Reasoner(); import sys; "
    subprocess.run([sys.executable, "-c", code + "assert 'torch' not in sys.modules"], check=True)
