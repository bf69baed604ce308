"""Decides, one record at a time, which entity each mention names."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from archivekg.alignment.blocking import held_keys, sought_keys
from archivekg.alignment.conflicts import conflict
from archivekg.alignment.features import closest_names, identity_features, record_features
from archivekg.alignment.grouping import Group, group_mentions
from archivekg.alignment.model import Model, load_model
from archivekg.alignment.pairs import Judge, Pair, decide, judge_all
from archivekg.alignment.profile import Profile, decode_profile
from archivekg.alignment.profiler import Profiler
from archivekg.alignment.resemblance import WAYS, NameComparer
from archivekg.alignment.values import date_entities, position_entities
from archivekg.domain.identity import Alignment, Doubt, Observations, Registry, Sighting
from archivekg.domain.ids import stable_id

CANDIDATES = 24


class _Earlier:
    """The sightings that a record's keys found, by entity and by key."""

    def __init__(self, sightings: Iterable[Sighting]) -> None:
        self._profiles: dict[str, list[bytes]] = defaultdict(list)
        self._holders: dict[str, list[str]] = defaultdict(list)
        for sighting in sightings:
            self._profiles[sighting.entity].append(sighting.profile)
            for key in sighting.keys:
                self._holders[key].append(sighting.entity)

    def candidates(self, keys: Sequence[str]) -> list[str]:
        """Those under the first keys come first, and under one key the last seen."""
        holders = (entity for key in keys for entity in reversed(self._holders.get(key, ())))
        return list(dict.fromkeys(holders))[:CANDIDATES]

    def profiles(self, entity: str) -> list[Profile]:
        return [decode_profile(data) for data in self._profiles[entity]]


class Aligner:
    """Keeps nothing between records but caches: all that it knows of them is in the registry."""

    def __init__(self, model: Model[Judge] | None = None) -> None:
        self._model = model or load_model()
        self._comparer = NameComparer(self._model.frequencies)

    def align(self, observations: Observations, registry: Registry) -> Alignment:
        entities = date_entities(observations)
        groups, doubtful = group_mentions(observations, self._comparer, self._model.judge)
        profiles = self._profiles(observations, groups)
        choices = self._choices(groups, profiles, registry)
        alignment = Alignment()
        joined: dict[str, list[Group]] = defaultdict(list)
        for group, profile, pairs in zip(groups, profiles, choices, strict=True):
            for pair in pairs:
                # Mr. and Mrs. Adams may each fit an earlier Adams, but not both.
                taken = (group.conflict(g, self._comparer) for g in joined[str(pair.candidate)])
                pair.conflict = pair.conflict or next(filter(None, taken), None)
            chosen, doubts = decide(pairs, self._comparer)
            doubtful += doubts
            entity = str(chosen.candidate) if chosen else _new_entity(observations, group)
            joined[entity].append(group)
            entities.update(dict.fromkeys(group.mentions, entity))
            alignment.sightings.append(Sighting(entity, held_keys(profile), profile.encode()))
        positions, alignment.scopes = position_entities(observations, entities)
        entities |= positions
        alignment.entities = [entities[i] for i in range(len(observations.mentions))]
        alignment.doubts = self._doubts(doubtful, alignment.entities)
        return alignment

    def _profiles(self, observations: Observations, groups: Sequence[Group]) -> list[Profile]:
        if not groups:
            return []
        profiler = Profiler(observations, self._model.frequencies, self._model.projection)
        return profiler.profiles([(group.identity, group.mentions) for group in groups])

    def _choices(
        self, groups: Sequence[Group], profiles: Sequence[Profile], registry: Registry
    ) -> list[list[Pair]]:
        """For each group, its judged pairs with earlier entities."""
        sought = [sought_keys(profile) for profile in profiles]
        earlier = _Earlier(registry.sightings(sorted({key for keys in sought for key in keys})))
        choices = [
            [
                pair
                for entity in earlier.candidates(keys)
                if (pair := self._pair(group, profile, entity, earlier.profiles(entity)))
            ]
            for group, profile, keys in zip(groups, profiles, sought, strict=True)
        ]
        judge_all(choices, self._model.judge)
        return choices

    def _pair(
        self, group: Group, ours: Profile, entity: str, theirs: Sequence[Profile]
    ) -> Pair | None:
        identity, identities = ours.identity, [profile.identity for profile in theirs]
        if identity.kind and any(i.kind not in ("", identity.kind) for i in identities):
            return None
        closest = closest_names(identity, identities, self._comparer)
        if closest is None:
            return None
        features = identity_features(identity, identities, closest, self._comparer)
        return Pair(
            group.mentions[0],
            entity,
            identities,
            str(closest.way),
            record_features(ours, theirs, features, self._model.frequencies),
            conflict([identity], identities, self._comparer),
        )

    def _doubts(self, pairs: Iterable[Pair], entities: Sequence[str]) -> list[Doubt]:
        doubts: dict[frozenset[str], Doubt] = {}
        for pair in pairs:
            entity = entities[pair.mention]
            other = pair.candidate if isinstance(pair.candidate, str) else entities[pair.candidate]
            if len(both := frozenset((entity, other))) == 2 and both not in doubts:
                reasons = [f"for: {WAYS[pair.way]}", *self._model.judge.reasons(pair)]
                if pair.conflict:
                    reasons.append(f"against: {pair.conflict}")
                doubts[both] = Doubt(entity, other, round(pair.probability, 3), tuple(reasons))
        return list(doubts.values())


def _new_entity(observations: Observations, group: Group) -> str:
    first = observations.mentions[group.mentions[0]]
    return stable_id("e", observations.record, first.start, first.end, first.type, first.text)
