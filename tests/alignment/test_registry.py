import random

from archivekg.domain.identity import Alignment, Doubt, Sighting
from archivekg.store.registry import ENTITIES_A_KEY, SqliteRegistry


def add(registry, record, entity, *keys, doubts=()):
    sighting = Sighting(entity, keys, record.encode())
    registry.add(record, Alignment(sightings=[sighting], doubts=list(doubts)))


def test_a_sighting_comes_back_whole_under_any_of_its_keys():
    registry = SqliteRegistry.in_memory()
    add(registry, "r", "e", "=o'neill\"); --", "=王伟")
    assert registry.sightings(["=王伟", "=other"]) == [
        Sighting("e", ("=o'neill\"); --", "=王伟"), b"r")
    ]
    assert registry.sightings(["=other"]) == registry.sightings([]) == []


def test_a_much_seen_entity_keeps_its_telling_sighting_and_hides_no_namesake():
    registry = SqliteRegistry.in_memory()
    add(registry, "namesake", "other", "=smith")
    add(registry, "full", "busy", "=johnsmith", "=smith")
    for i in range(500):
        add(registry, f"r{i}", "busy", "=smith")
    found = [sighting.profile for sighting in registry.sightings(["=smith"])]
    assert found == [b"namesake", b"full", b"r497", b"r498", b"r499"]


def test_a_look_up_does_no_more_work_as_a_key_gets_commoner():
    registry, steps = SqliteRegistry.in_memory(), []

    def count_step():
        steps[-1] += 1

    for size in (50, 2000):
        for i in range(size):
            add(registry, f"r{size}-{i}", f"e{i % (size // 2)}", "=smith", f"=smith {i}")
        steps.append(0)
        registry._db.set_progress_handler(count_step, 10)
        assert len({s.entity for s in registry.sightings(["=smith"])}) == ENTITIES_A_KEY
        registry._db.set_progress_handler(None, 0)
    assert steps[1] < 2 * steps[0]


def test_forgetting_a_record_is_as_if_it_had_never_been_added():
    chance, keys = random.Random(1), [f"={letter}" for letter in "abcdefghijkl"]
    for _ in range(20):
        records = [
            (f"r{i}", f"e{chance.randrange(14)}", *chance.sample(keys, 3)) for i in range(60)
        ]
        gone = chance.sample(records, 15)
        forgetful, fresh = SqliteRegistry.in_memory(), SqliteRegistry.in_memory()
        for record in records:
            add(forgetful, *record)
            if record not in gone:
                add(fresh, *record)
        for record in gone:
            forgetful.forget(record[0])
        assert all(forgetful.sightings([key]) == fresh.sightings([key]) for key in keys)


def test_a_doubt_goes_with_its_record_or_with_the_entity_it_points_at():
    for forgotten in ("first", "second"):
        registry = SqliteRegistry.in_memory()
        add(registry, "first", "a", "=x")
        add(registry, "second", "b", "=x", doubts=[Doubt("b", "a", 0.5, ("for: the name",))])
        assert registry._db.execute("SELECT entity, other FROM doubts").fetchall() == [("b", "a")]
        registry.forget(forgotten)
        assert registry._db.execute("SELECT * FROM doubts").fetchall() == []


def test_adding_commits_nothing():
    registry = SqliteRegistry.in_memory()
    add(registry, "r", "e", "=x")
    registry._db.rollback()
    assert registry.sightings(["=x"]) == []
