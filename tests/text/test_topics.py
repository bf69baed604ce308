import subprocess
import sys

import pytest

from archivekg.domain.errors import ArchiveKGError
from archivekg.preprocessing.text.topics import MOST_TOPICS, TopicModel, fit, needs_refit
from scripts.benchmark.text_analysis import planted_records, purity

FISH = {"fishery": 5, "treaty": 3, "coast": 1}


@pytest.fixture(scope="module")
def planted():
    bags, subjects = planted_records(300, subjects=6)
    return bags, subjects, fit(bags)


def test_records_on_one_subject_share_a_topic(planted):
    bags, subjects, model = planted
    assert purity([topics[0][0] for topics in model.assign(bags)], subjects) > 0.95
    assert model.fitted_on == 300


def test_a_model_is_repeatable_and_survives_storage(planted):
    bags, _, model = planted
    assert fit(iter(bags)).to_bytes() == model.to_bytes()
    stored = TopicModel.from_bytes(model.to_bytes())
    assert (stored.labels, stored.fitted_on) == (model.labels, 300)
    assert stored.assign(bags) == model.assign(bags)


def test_a_bag_that_shares_too_little_gets_no_topic(planted):
    bags, _, model = planted
    assert model.assign([{}, FISH, FISH | {next(iter(bags[0])): 1}]) == [[], [], []]


def test_one_record_has_a_topic_and_loads_no_gensim():
    model = fit([FISH])
    assert model.labels == ("fishery, treaty, coast",)
    assert model.assign([FISH]) == [[(0, 1.0)]]
    script = (
        "import sys; from archivekg.preprocessing.text.topics import fit;"
        "fit([{'a': 1}]).assign([{'a': 1}]); sys.exit('gensim' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("bags", [[], [{}], [{}] * 9])
def test_no_words_give_no_topics(bags):
    model = TopicModel.from_bytes(fit(bags).to_bytes())
    assert model.labels == ()
    assert model.assign([FISH]) == [[]]


@pytest.mark.parametrize("copies", [2, 4, 60])
def test_copies_of_one_record_have_one_topic(copies):
    model = fit([FISH] * copies)
    assert model.labels == ("fishery, treaty, coast",)
    assert model.assign([FISH]) == [[(0, 1.0)]]


def test_a_hundred_thousand_records_are_streamed():
    model = fit({f"a{n % 70}": 2, f"b{n % 70}": 1} for n in range(100_000))
    assert model.fitted_on == 100_000
    assert 1 < len(model.labels) <= MOST_TOPICS


def test_refits_happen_only_when_the_records_double():
    fitted_on, refits = 0, []
    for now in range(100):
        if needs_refit(fitted_on, now):
            fitted_on = now
            refits.append(now)
    assert refits == [1, 2, 4, 8, 16, 32, 64]


def test_damaged_bytes_name_the_cause():
    with pytest.raises(ArchiveKGError, match="topic model is damaged"):
        TopicModel.from_bytes(b"not a model")
