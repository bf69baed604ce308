"""Generated worlds, in which every true fact is known.

The text sets have few long chains and no hubs. These have both, and the traps too: consuls posted
abroad, stepchildren, colleagues who never meet, and two towns of one name taken for one.
"""

import random
from collections.abc import Iterable
from itertools import combinations

from archivekg.domain.ontology import RELATIONS
from archivekg.reasoning.exercise import Triple
from scripts.train.reasoning_graphs import Labelled, canonical, entailed


def world(seed: int) -> Labelled:
    return _World(seed).labelled(f"world-{seed}")


class _World:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.types: dict[str, str] = {}
        self.facts: set[Triple] = set()
        # Each place's country, for those below one.
        self.country: dict[str, str] = {}
        self.countries: list[str] = []
        self.bodies: list[str] = []
        self.seats: dict[str, list[str]] = {}
        self.people: list[str] = []
        # Towns that the graph takes for another.
        self._namesakes: dict[str, str] = {}
        self._add_places()
        self._add_bodies()
        for _ in range(self.random.randint(3, 6)):
            self._add_family(self._add_person(self._town()), generations=2)
        self._add_dealings()

    def labelled(self, name: str) -> Labelled:
        """Lists the direct facts and some that follow from them, as documents do."""
        true = entailed(self.facts, self.types)
        share = self.random.choice((0.0, 0.05, 0.15, 0.3))
        listed = self.facts | {fact for fact in sorted(true) if self._chance(share)}

        def merged(facts: Iterable[Triple]) -> frozenset[Triple]:
            taken_for = self._namesakes.get
            return frozenset((taken_for(h, h), r, taken_for(t, t)) for h, r, t in facts)

        return Labelled(name, self.types, merged(listed), merged(true) - merged(listed), RELATIONS)

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _new(self, kind: str) -> str:
        name = f"{kind}{len(self.types)}"
        self.types[name] = kind
        return name

    def _state(self, head: str, relation: str, tail: str) -> None:
        if head != tail:
            self.facts.add(canonical(head, relation, tail))

    def _town(self) -> str:
        return self.random.choice(list(self.country))

    def _some(self, choices: list[str], most: int) -> list[str]:
        return self.random.sample(choices, self.random.randint(0, min(most, len(choices))))

    def _add_places(self) -> None:
        continents = [self._new("Place") for _ in range(4)]
        for _ in range(self.random.randint(6, 12)):
            self.countries.append(country := self._new("Place"))
            if self._chance(0.5):
                self._state(country, "located_in", self.random.choice(continents))
            places = [country]
            for _ in range(self.random.randint(2, 9)):
                self.country[place := self._new("Place")] = country
                outer = places[-1] if self._chance(0.3) else self.random.choice(places)
                self._state(place, "located_in", outer)
                places.append(place)
            if self._chance(0.1):
                self._add_namesakes(country)

    def _add_namesakes(self, country: str) -> None:
        towns = [self._new("Place"), self._new("Place")]
        for town in towns:
            province = self._new("Place")
            self._state(town, "located_in", province)
            self._state(province, "located_in", country)
            self.country[town] = self.country[province] = country
        self._namesakes[towns[0]] = towns[1]

    def _add_bodies(self) -> None:
        for _ in range(self.random.randint(10, 18)):
            body = self._new("Organization")
            self.seats[body] = [self._town() for _ in range(2 if self._chance(0.15) else 1)]
            for seat in self.seats[body]:
                self._state(body, "located_in", seat)
            if self.bodies and self._chance(0.6):
                self._state(body, "part_of", larger := self.random.choice(self.bodies))
                if self._chance(0.2):
                    self._state(self.random.choice((larger, *self.bodies)), "founded", body)
            self.bodies.append(body)

    def _add_person(self, home: str) -> str:
        self.people.append(person := self._new("Person"))
        birthplace = home if self._chance(0.4) else self._town()
        self._state(person, "born_in", birthplace)
        self._state(person, "lives_in", home if self._chance(0.5) else self._town())
        self._state(person, "citizen_of", self.country[home if self._chance(0.7) else self._town()])
        for school in self._some(self.bodies, 1):
            self._state(person, "educated_at", school)
        for employer in self._some(self.bodies, 2):
            self._state(person, "works_for", employer)
        return person

    def _add_family(self, parent: str, generations: int) -> None:
        home = self._town()
        for _ in range(self.random.choice((1, 1, 2))):
            partner = self._add_person(home)
            if self._chance(0.8):
                self._state(parent, "spouse_of", partner)
            if self._chance(0.25):
                self._state(partner, "parent_of", self._add_person(home))
            for _ in range(10 if self._chance(0.02) else self.random.randint(0, 3)):
                child = self._add_person(home)
                self._state(parent, "parent_of", child)
                self._state(partner, "parent_of", child)
                if generations > 1 and self._chance(0.2):
                    self._add_family(child, generations - 1)

    def _add_dealings(self) -> None:
        for _ in range(len(self.people) // 2):
            self._add_post()
        for person in self.people:
            for place in self._some([*self.country, *self.bodies], 14 if self._chance(0.1) else 1):
                self._state(person, "visited", place)
                # The other visits were to a branch or a mission elsewhere.
                if place in self.seats and self._chance(0.7):
                    self._state(person, "visited", self.seats[place][0])
            for other in self._some(self.people, 12 if self._chance(0.05) else 1):
                self._state(person, "met_with", other)
        for body in self._some(self.bodies, 6):
            self._state(self.random.choice(self.people), "founded", body)
        for _ in range(8):
            self._add_event()
            work = self._new("Work")
            for author in self._some([*self.people, *self.bodies], 3):
                self._state(author, "authored", work)

    def _add_post(self) -> None:
        post = self._new("Position")
        # A post in a place is as often an envoy's as a native's.
        scope = self.random.choice(
            self.bodies if self._chance(0.65) else [*self.country, *self.countries * 3]
        )
        self._state(post, "position_in", scope)
        holders = self._some(self.people, 12 if self._chance(0.05) else 2)
        holders += self.random.sample(self.people, 1)
        for holder in holders:
            self._state(holder, "holds_position", post)
            if scope in self.bodies:
                self._state(holder, "works_for", scope)

    def _add_event(self) -> None:
        event = self._new("Event")
        # A war has several theatres, and those who fought in it saw one.
        venues = [self._town() for _ in range(self.random.choice((1, 1, 1, 3)))]
        for venue in venues:
            self._state(event, "held_in", venue)
        people = self._some(self.people, 12 if self._chance(0.1) else 4)
        for participant in (*people, *self._some(self.bodies, 2)):
            self._state(participant, "participated_in", event)
        for person in people:
            self._state(person, "visited", self.random.choice(venues))
        for one, other in combinations(people, 2):
            if self._chance(0.1):
                self._state(one, "met_with", other)
