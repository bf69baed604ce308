"""Trains the walker by REINFORCE, then the judge on where it ends up, and calibrates the judge."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch
from scipy.optimize import minimize
from scipy.special import log_expit, logit
from torch import Tensor

from archivekg.reasoning.arrays import NONE, Floats, Ints, best
from archivekg.reasoning.exercise import Exercise, Marker
from archivekg.reasoning.learner import Learner
from archivekg.reasoning.model import Models, PathModel, TrackRecord, patterns
from archivekg.reasoning.network import Network
from archivekg.reasoning.reasoner import MIN_SOUNDNESS
from archivekg.reasoning.search import Floors, search
from archivekg.reasoning.vocabulary import MAX_STEPS, STOP
from archivekg.reasoning.walks import Walks

_QUESTIONS_A_BATCH = 256
_WALKS_A_QUESTION = 16
_PATTERNS_A_BATCH = 512
_STEP_COST = 0.01
_WRONG_COST = 0.3
_ENTROPY_BONUS = 0.02


@dataclass(frozen=True)
class Schedule:
    walker_batches: int = 1200
    judge_batches: int = 3600
    seed: int = 0


@dataclass(frozen=True)
class _Episodes:
    """Sampled walks, in the order of their starts."""

    walks: Walks
    steps: Ints
    log_chances: Tensor
    entropies: Tensor


def train(training: Exercise, calibration: Exercise, schedule: Schedule) -> Models:
    torch.manual_seed(schedule.seed)
    random = np.random.default_rng(schedule.seed)
    marker = Marker(training)
    walker = _train_walker(marker, schedule.walker_batches, random)
    proposals = _proposals(marker, walker)
    judge = _train_judge(marker, proposals, schedule.judge_batches, random)
    judge = _calibrated(judge, walker, Marker(calibration))
    return Models(walker, judge, _track_record(marker, judge, proposals))


def _fit(learner: Learner, batches: int, loss: Callable[[float], Tensor]) -> PathModel:
    """`loss` is given the share of the training that is done."""
    optimizer = torch.optim.AdamW(learner.parameters(), weight_decay=0.03)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=batches)
    for batch in range(batches):
        optimizer.zero_grad()
        torch.autograd.backward(loss(batch / batches))
        torch.nn.utils.clip_grad_norm_(learner.parameters(), 1.0)
        optimizer.step()
        rates.step()
    return learner.export()


def _train_walker(marker: Marker, batches: int, random: np.random.Generator) -> PathModel:
    walker, questions = Learner(STOP + 1), marker.questions()
    answerable = marker.answerable(questions)

    def loss(progress: float) -> Tensor:
        # Few questions have an answer. The others teach the walker to stop at once.
        half = _QUESTIONS_A_BATCH // 2
        rows = np.r_[random.choice(answerable, half), random.choice(len(questions), half)]
        episodes = _sample(
            marker.network, walker, questions[rows.repeat(_WALKS_A_QUESTION)], random
        )
        # Costs come in slowly: a walker that pays them from the start learns never to set out.
        rewards = _rewards(marker, episodes, min(1.0, 2 * progress)).reshape(len(rows), -1)
        advantages = torch.from_numpy((rewards - rewards.mean(axis=1, keepdims=True)).ravel())
        bonus = _ENTROPY_BONUS * (1 - progress) * episodes.entropies
        return -(advantages * episodes.log_chances + bonus).mean()

    return _fit(walker, batches, loss)


def _rewards(marker: Marker, episodes: _Episodes, cost_weight: float) -> Floats:
    """Walks that find the same fact share its reward, so the policy learns to find them all."""
    walks = episodes.walks
    right = marker.right(walks)
    finds = np.arange(len(walks)) // _WALKS_A_QUESTION * len(marker.network.ids) + walks.tails
    _, find, finders = np.unique(finds, return_inverse=True, return_counts=True)
    costs = _STEP_COST * episodes.steps + _WRONG_COST * (walks.is_answer(marker.network) & ~right)
    rewards: Floats = right / finders[find] - cost_weight * costs
    return rewards


def _sample(
    network: Network, policy: Callable[[Ints], Tensor], walks: Walks, random: np.random.Generator
) -> _Episodes:
    """The policy picks a bundle or stops; the edge within the bundle is left to chance."""
    log_chances, entropies = torch.zeros(len(walks)), torch.zeros(len(walks))
    steps, alive = np.zeros(len(walks), np.int64), np.arange(len(walks))
    ended, order = [], []
    for step in range(MAX_STEPS):
        rows, bundles = network.bundles(walks.tails)
        owners = np.r_[rows, np.arange(len(walks))]
        actions = np.r_[network.bundle_tokens[bundles], np.full(len(walks), STOP)]
        distinct, which = patterns(walks.tokens)
        logits = policy(distinct)[which[owners], actions]
        totals = torch.zeros(len(walks)).index_add(0, torch.from_numpy(owners), logits.exp())
        logs = logits - totals.log()[owners]
        chosen = best(owners, logs.detach().numpy() + random.gumbel(size=len(owners)))
        log_chances = log_chances.index_add(0, torch.from_numpy(alive), logs[chosen])
        entropies = entropies.index_add(0, torch.from_numpy(alive[owners]), -logs.exp() * logs)

        going = np.flatnonzero(actions[chosen] != STOP)
        steps[alive[going]] += 1
        taken = bundles[chosen[going]]
        edges = network.bundle_starts[taken] + random.integers(network.bundle_sizes[taken])
        longer, onward = walks.extend(network, step, going, taken, edges)
        # A walk that turns back is lost: it ends at its head, which answers nothing.
        lost = np.delete(going, onward)
        walks.tails[lost] = walks.heads[lost]
        done = np.delete(np.arange(len(walks)), going[onward])
        ended.append(walks[done])
        order.append(alive[done])
        walks, alive = longer, alive[going[onward]]
    in_order = Walks.join([*ended, walks])[np.argsort(np.concatenate([*order, alive]))]
    return _Episodes(in_order, steps, log_chances, entropies)


def _proposals(marker: Marker, walker: PathModel) -> Walks:
    """From a wider search than inference makes, so that the judge has seen all it will meet."""
    return marker.judged(Walks.join([*search(marker.network, walker, Floors(chance=0.002))]))


def _wanderings(marker: Marker, random: np.random.Generator) -> Iterator[Walks]:
    """Aimless walks, which show the judge the bad paths that the walker has learnt to avoid."""

    def aimless(tokens: Ints) -> Tensor:
        return torch.zeros(1, STOP + 1).expand(len(tokens), -1)

    for _ in range(4):
        walks = _sample(marker.network, aimless, marker.questions(), random).walks
        yield walks[walks.is_answer(marker.network)]


def _without_detours(marker: Marker, walks: Walks) -> Walks:
    """Drops the walks to a fact that a shorter, reliable one reaches.

    A detour matters only where there is no such walk, so it gets no credit from the other cases.
    """
    _, which = patterns(walks.tokens)
    reliable = (np.bincount(which, marker.right(walks)) / (np.bincount(which) + 1))[which] > 0.9
    lengths = (walks.facts != NONE).sum(axis=1)
    facts, fact = np.unique(walks.keys(marker.network), return_inverse=True)
    shortest = np.full(len(facts), MAX_STEPS)
    np.minimum.at(shortest, fact[reliable], lengths[reliable])
    return walks[lengths <= shortest[fact]]


def _train_judge(
    marker: Marker, proposals: Walks, batches: int, random: np.random.Generator
) -> PathModel:
    walks = _without_detours(marker, Walks.join([proposals, *_wanderings(marker, random)]))
    distinct, which = patterns(walks.tokens)
    counts = np.bincount(which)
    truth = torch.from_numpy(np.bincount(which, marker.right(walks)) / counts).float()
    # By the root of their counts, or the commonest patterns would crowd out the rest.
    weights = np.cumsum(np.sqrt(counts))
    judge = Learner(1)

    def loss(_: float) -> Tensor:
        rows = np.searchsorted(weights, random.uniform(0, weights[-1], _PATTERNS_A_BATCH))
        logits = judge(distinct[rows])[:, 0]
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, truth[rows])

    return _fit(judge, batches, loss)


def _verdicts(judge: PathModel, walks: Walks) -> Floats:
    distinct, which = patterns(walks.tokens)
    logits: Floats = judge(distinct)[which, 0]
    return logits


def _calibrated(judge: PathModel, walker: PathModel, marker: Marker) -> PathModel:
    """Platt scaling on each proposed fact's best path, folded into the output layer."""
    walks = _proposals(marker, walker)
    logits = _verdicts(judge, walks)
    rows = best(walks.keys(marker.network), logits)
    logits, signs = logits[rows], np.where(marker.right(walks[rows]), 1, -1)
    fitted = minimize(lambda p: -log_expit(signs * (p[0] * logits + p[1])).mean(), [1.0, 0.0])
    scale, shift = fitted.x.astype(np.float32)
    return replace(
        judge, output=judge.output * scale, output_bias=judge.output_bias * scale + shift
    )


def _track_record(marker: Marker, judge: PathModel, proposals: Walks) -> TrackRecord:
    believed = proposals[_verdicts(judge, proposals) >= logit(MIN_SOUNDNESS)]
    believed = _without_detours(marker, believed)
    return TrackRecord.mine(believed.tokens, believed.heads, marker.right(believed))
