"""What alignment keeps of one record's view of one entity."""

from functools import lru_cache

import msgspec

from archivekg.alignment.names import Gender, Name, read_name

# The first and last day that a date may mean, as ordinals.
Days = tuple[int, int]
# Words, names and the like are kept as their `frequencies.code`.
Codes = frozenset[int]


class Identity(msgspec.Struct, array_like=True, frozen=True):
    """What tells one thing from another whatever the setting."""

    # The ontology's type, or empty.
    kind: str
    # As written, the fullest first.
    spellings: tuple[str, ...]
    gender: Gender = ""
    generation: str = ""
    titled: bool = False
    born: Days | None = None
    died: Days | None = None

    @property
    def names(self) -> list[Name]:
        return [read_name(spelling, self.kind) for spelling in self.spellings]


class Setting(msgspec.Struct, array_like=True, frozen=True):
    """What the record as a whole is like."""

    language: str
    medium: str
    source: int | None
    day: int | None
    # The middle one of the years that the text names.
    era: int | None
    keywords: Codes
    topics: Codes
    faces: Codes


class Profile(msgspec.Struct, array_like=True, frozen=True):
    identity: Identity
    setting: Setting
    # The text, summary and mention context, as `Projection.compress` writes them.
    vectors: bytes
    # The most telling words beside the mentions, around them, and in the whole text.
    beside: Codes
    around: Codes
    terms: Codes
    # The names mentioned nearest.
    neighbours: Codes
    # What statements tie it to: employers, schools and posts; places it is from or in; anything.
    career: Codes
    origin: Codes
    ties: Codes

    def encode(self) -> bytes:
        return _ENCODER.encode(self)


_ENCODER = msgspec.msgpack.Encoder()
_DECODER = msgspec.msgpack.Decoder(Profile)


@lru_cache(maxsize=1 << 12)
def decode_profile(data: bytes) -> Profile:
    return _DECODER.decode(data)
