import numpy as np
import pytest
import torch

from archivekg.alignment.aligner import Aligner
from archivekg.alignment.features import GROUPS
from archivekg.alignment.model import Model, load_model, save_model
from archivekg.alignment.scores import b_cubed
from archivekg.alignment.training.examples import LinkedRecord, align_records, gather_examples
from archivekg.alignment.training.network import Network, train_fusion
from archivekg.pipeline.clustering import observe
from archivekg.store.registry import SqliteRegistry


def test_numpy_inference_equals_the_torch_network():
    torch.manual_seed(1)
    network = Network()
    values = torch.rand(32, sum(len(group.signs) for group in GROUPS.values()))
    present = (torch.rand(32, len(GROUPS)) > 0.3).float()
    expected = network.odds(values, present).detach().numpy()
    found = network.to_numpy().forward(values.numpy(), present.numpy())
    assert np.allclose(found, expected, atol=1e-5)


def test_training_learns_what_the_labels_say_and_survives_saving(row, tmp_path):
    """In this archive, unlike any real one, places of one name are never one place."""
    records = [
        LinkedRecord(observe(str(i), row("[P Abraham Lincoln] left [L Salem].")), ["abe", i])
        for i in range(8)
    ]
    shipped = load_model()
    tables = shipped.frequencies, shipped.projection
    examples = gather_examples(records, SqliteRegistry.in_memory(), *tables)
    save_model(Model(*tables, train_fusion(examples, epochs=60)), tmp_path / "model.safetensors")
    aligner = Aligner(load_model(tmp_path / "model.safetensors"))
    entities = align_records(records, SqliteRegistry.in_memory(), aligner)
    assert b_cubed([entity for record in records for entity in record.gold], entities).f1 == 1


def test_b_cubed_on_a_worked_example():
    scores = b_cubed(["a", "a", "a", "b", None], [1, 1, 2, 2, 2])
    assert (scores.precision, scores.recall) == pytest.approx((3 / 4, 2 / 3))
