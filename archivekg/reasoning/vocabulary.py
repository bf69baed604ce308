"""What the models see of a graph. It holds no entity, so one set of weights fits any archive."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from archivekg.domain.ontology import RELATIONS, TYPES
from archivekg.reasoning.arrays import NONE

RELATION_NAMES = tuple(RELATIONS)
RELATION = {name: index for index, name in enumerate(RELATION_NAMES)}
TYPE = {name: index for index, name in enumerate(TYPES)}
SYMMETRIC = np.array([relation.symmetric for relation in RELATIONS.values()])
MAX_STEPS = 4


class Shape(IntEnum):
    """How a step's target stands to the others that the same move reaches from that entity.

    It tells a town that is listed under its county and its state from two towns of one name.
    """

    ALONE = 0
    NESTED = 1
    UNRELATED = 2
    APART = 3
    CROWD = 4


class Move(NamedTuple):
    relation: int
    backward: int
    arrival: int


class Question(NamedTuple):
    relation: int
    start: int


# Sharing a date links nothing, and whether two names are one entity is for alignment to say.
_SIGNATURES = sorted(
    (RELATION[name], TYPE[head], TYPE[tail])
    for name, relation in RELATIONS.items()
    for head, tail in relation.signatures
    if "Date" not in (head, tail) and name != "also_known_as"
)
MOVES = sorted(
    {Move(relation, 0, tail) for relation, _, tail in _SIGNATURES}
    | {Move(relation, 1, head) for relation, head, _ in _SIGNATURES if not SYMMETRIC[relation]}
)
QUESTIONS = sorted({Question(relation, head) for relation, head, _ in _SIGNATURES})

# Indexed by relation, head type and tail type.
ALLOWED = np.zeros((len(RELATIONS), len(TYPES), len(TYPES)), bool)
ALLOWED[tuple(np.transpose(_SIGNATURES))] = True
# Indexed by the fields of a Move.
MOVE = np.full((len(RELATIONS), 2, len(TYPES)), NONE)
MOVE[tuple(np.transpose(MOVES))] = np.arange(len(MOVES))

# A walk is written as a question's token and then a token a step: its move and its shape.
STEP_TOKENS = len(MOVES) * len(Shape)
TOKENS = STEP_TOKENS + len(QUESTIONS)
# The walker's actions are the step tokens and this one.
STOP = STEP_TOKENS
