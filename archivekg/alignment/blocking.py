"""Blocking keys. Two identities are compared only if one seeks a key that the other holds.

The keys are one-sided: a full name holds its surname as a part and seeks it as a whole name. So
John Smith meets Mr. Smith, but not every other Smith.
"""

from functools import lru_cache

from archivekg.alignment.lexicon import NICKNAMES
from archivekg.alignment.names import Name, known_as
from archivekg.alignment.profile import Identity, Profile
from archivekg.alignment.resemblance import initials

_TIE_KEYS = 2


def held_keys(profile: Profile) -> tuple[str, ...]:
    """The most telling first: the registry keeps the sightings under those in view."""
    identity = profile.identity
    forms = [name_keys(name, identity.kind)[0] for name in identity.names]
    names = [held[0] for held in forms]
    variants = [key for held in forms for key in held[1:]]
    keys = [*_life_keys(identity), *names, *variants, *_career_keys(profile)]
    return tuple(dict.fromkeys(keys))


def sought_keys(profile: Profile) -> list[str]:
    identity = profile.identity
    sought = [key for name in identity.names for key in name_keys(name, identity.kind)[1]]
    return list(dict.fromkeys([*_life_keys(identity), *_career_keys(profile), *sought]))


def _life_keys(identity: Identity) -> list[str]:
    """With the career keys, these find the right one among hundreds of namesakes."""
    key = identity.names[0].key
    facts = (
        identity.born and f"born {(identity.born[0] + 3) * 400 // 146097}",
        identity.died and "died",
        identity.gender,
        identity.generation,
    )
    return [f"={key} {fact}" for fact in facts if fact]


def _career_keys(profile: Profile) -> list[str]:
    key = profile.identity.names[0].key
    return [f"={key} {tie}" for tie in sorted(profile.career)[:_TIE_KEYS]]


@lru_cache(maxsize=1 << 16)
def name_keys(name: Name, kind: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The keys that a name holds, its own first, and those that it seeks."""
    shared = [f"={name.key}", f"={name.core}", f"={name.spelling}"]
    if kind != "Person" and (known := known_as(name)):
        shared.append(f"={known}")
    if len(name.sound) > 2:
        shared.append(f"~{name.sound}")
    if kind in ("Person", "") and name.given and not name.han:
        first = NICKNAMES.get(name.given[0], name.given[0])
        shared.append(f"@{first[0]} {name.surname}")
        if len(name.tokens) == 2:
            # Jiabao Wen is Wen Jiabao.
            shared.append(f"={name.surname}{name.tokens[0]}")
    parts = _parts(name, kind)
    held = [*shared, *(f"+{part}" for part in parts), *_halves(name, len(name.shape))]
    sought = [
        *shared,
        f"+{name.core}",
        *(f"={part}" for part in parts),
        *_halves(name, len(name.shape) - 1),
        *_halves(name, len(name.shape) + 1),
    ]
    return tuple(dict.fromkeys(held)), tuple(dict.fromkeys(sought))


def _parts(name: Name, kind: str) -> list[str]:
    """Shorter names that this one may go by in another record."""
    if name.han and kind == "Person":
        return [name.surname] if name.given else []
    if name.han:
        ends = [end for n in (2, 3, 4) for end in (name.core[:n], name.core[-n:])]
        return [part for part in (name.surname, *ends) if 1 < len(part) < len(name.core)]
    if len(name.tokens) < 2:
        return []
    if kind == "Person":
        return [name.surname]
    ends = [name.surname, name.tokens[0], "".join(name.tokens[:2]), "".join(name.tokens[-2:])]
    return [part for part in (*ends, *initials(name)[:1]) if 2 < len(part) < len(name.key)]


def _halves(name: Name, length: int) -> list[str]:
    """One wrong, lost or added letter leaves a half of the name as it was."""
    if len(name.shape) < (3 if name.han else 6):
        return []
    half = max(length // 2, 2)
    return [f"<{name.shape[:half]}", f">{name.shape[-half:]}"]
