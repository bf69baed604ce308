import numpy as np
import pytest

from archivekg.reasoning.arrays import NONE
from archivekg.reasoning.learner import Learner
from archivekg.reasoning.model import Models
from archivekg.reasoning.reasoner import Reasoner
from archivekg.reasoning.training import Schedule, train
from archivekg.reasoning.vocabulary import MAX_STEPS, STEP_TOKENS, STOP, TOKENS
from scripts.train.reasoning_graphs import hide, labelled
from scripts.train.reasoning_scores import score
from scripts.train.reasoning_sources import real_graphs


def test_numpy_computes_what_torch_trained():
    random, learner = np.random.default_rng(0), Learner(STOP + 1)
    tokens = random.integers(TOKENS, size=(50, MAX_STEPS + 1))
    tokens[np.arange(MAX_STEPS + 1) > random.integers(MAX_STEPS + 1, size=(50, 1))] = NONE
    assert learner.export()(tokens) == pytest.approx(learner(tokens).detach().numpy(), abs=1e-4)


def test_the_shipped_weights_fit_the_ontology():
    models = Models.load()
    assert len(models.walker.inputs) == len(models.judge.inputs) == TOKENS
    assert len(models.walker.output_bias) == STEP_TOKENS + 1


def company_town(number):
    """A world whose one law the shipped weights reject: people live where their employer is."""
    types = {"ann": "Person", "firm": "Organization", "school": "Organization"}
    types |= {"town": "Place", "city": "Place"}
    facts = [("ann", "works_for", "firm"), ("firm", "located_in", "town")]
    facts += [("ann", "educated_at", "school"), ("school", "located_in", "city")]
    return labelled(str(number), types, [*facts, ("ann", "lives_in", "town")], ["lives_in"])


def test_what_is_inferred_is_learnt_from_the_data(tmp_path):
    (training, _), (calibration, _), (test, removed) = (
        hide(map(company_town, range(first, first + 800)), [0.3]) for first in (0, 1000, 2000)
    )
    train(training, calibration, Schedule(60, 60)).save(tmp_path / "model.safetensors")
    reasoner = Reasoner(Models.load(tmp_path / "model.safetensors"))
    found = {(f.head, f.relation, f.tail) for f in reasoner.infer(test.entities, test.shown)}
    assert len(found) > 80
    assert found <= removed
    assert Reasoner().infer(test.entities, test.shown) == []


@pytest.mark.usefixtures("data")
def test_held_out_inferences_are_nine_tenths_right():
    splits = real_graphs()
    for name in ("re-docred", "archive"):
        exercise, removed = hide(splits[name], [0.3, 0.3])
        facts = Reasoner().infer(exercise.entities, exercise.shown)
        result = score(((f.head, f.relation, f.tail) for f in facts), exercise, removed)
        assert result.right >= 0.9 * result.inferred
        assert result.recovered >= 0.04 * result.removed
