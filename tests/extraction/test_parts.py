import random
from itertools import pairwise

import pytest
import torch

from archivekg import Settings
from archivekg.domain.labelled import LabelledText
from archivekg.domain.mentions import Mention
from archivekg.domain.ontology import TYPES
from archivekg.models.adapters import merge_adapters
from archivekg.models.bilstm import BiLstm
from archivekg.models.hub import fetch_model
from archivekg.models.scores import extraction_scores
from archivekg.models.tokens import Tokenizer, Tokens, pack
from archivekg.models.training import fit
from archivekg.ner.tags import MAY_FOLLOW, to_spans, to_tags
from archivekg.pipeline.extraction_model import ExtractionModel, Shape
from archivekg.relation.qualifiers import qualify
from scripts.train.augmentation import Augmenter
from scripts.train.written import parse, written


@pytest.mark.parametrize("seed", range(20))
def test_spans_survive_being_tags(seed):
    rng = random.Random(seed)
    cuts = sorted(rng.sample(range(1, 30), 10))
    spans = [(a, b, rng.choice(TYPES)) for a, b in pairwise(cuts) if rng.random() < 0.7]
    tags = to_tags(spans, 31)
    assert list(to_spans(tags)) == spans
    assert MAY_FOLLOW[tags[:-1], tags[1:]].all()


@pytest.mark.parametrize("seed", range(20))
def test_packed_sentences_come_back_whole_and_see_only_themselves(seed):
    rng = random.Random(seed)
    lengths = [rng.randint(2, 150) for _ in range(rng.randint(1, 30))]
    sentences = [Tokens([number] * n, [], []) for number, n in enumerate(lengths, 1)]
    packed = pack(sentences, torch.device("cpu"))
    for sentence, ids, mask in zip(sentences, packed.unpack(packed.ids), packed.mask, strict=True):
        assert ids[mask].tolist() == sentence.ids
    assert (packed.attention[:, 0] == (packed.ids[:, :, None] == packed.ids[:, None, :])).all()


def test_padding_does_not_reach_the_bilstm():
    torch.manual_seed(0)
    lstm, states = BiLstm(4, 6), torch.randn(1, 9, 4)
    mask = torch.arange(9)[None] < 5
    torch.testing.assert_close(lstm(states, mask)[:, :5], lstm(states[:, :5], mask[:, :5]))


@pytest.mark.parametrize("language", ["zh", "en"])
def test_normalising_keeps_every_offset(language):
    tokenizer = Tokenizer(fetch_model(Settings().encoder(language)), language)
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(
            rng.choices(["WILLIAM ", "OF ", "İ", "ß", "國", "Ａ１", "“", "…", "A.", "'S"], k=9)
        )
        assert len(tokenizer.normalise(text)) == len(text)


def test_augmenting_keeps_labels_on_their_words():
    sentences = written("en") + written("zh")
    augment = Augmenter(sentences, random.Random(0))
    varied = [augment(sentence) for sentence in sentences]
    assert varied != sentences
    assert all(v.text[m.start : m.end] == m.text for v in varied for m in v.mentions)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "[P1 Li] was [T1 clerk] of [O1 Acme]."
            " | P1 works_for O1; P1 holds_position T1; T1 position_in O1",
            ("clerk", None),
        ),
        (
            "[P1 Li] was born in [L1 Rome] in [D1 1900], died [D2 1950]."
            " | P1 born_in L1; P1 born_on D1",
            (None, "1900"),
        ),
        ("[P1 Li] saw [L1 Rome] in [D1 1930]. | P1 visited L1", (None, "1930")),
        ("[P1 Li], born [D1 1900], saw [L1 Rome]. | P1 visited L1; P1 born_on D1", (None, None)),
        ("[P1 Li] saw [L1 Rome] in [D1 1930] or [D2 1931]. | P1 visited L1", (None, None)),
    ],
)
def test_a_fact_takes_only_a_position_or_time_that_is_surely_its_own(line, expected):
    sentence = parse(line)
    _, *qualifiers = next(qualify(sentence.mentions, dict.fromkeys(sentence.triples, 1.0)))
    assert tuple(None if q is None else sentence.mentions[q].text for q in qualifiers) == expected


def test_a_symmetric_relation_scores_in_either_direction():
    people = (Mention(0, 1, "Person", "A"), Mention(2, 3, "Person", "B"))
    gold = LabelledText("A B", people, ((0, "met_with", 1), (0, "parent_of", 1)))
    turned = LabelledText("A B", people, ((1, "met_with", 0), (1, "parent_of", 0)))
    assert extraction_scores([gold], [turned]) == {"entities": 1.0, "relations": 0.5}


def test_a_model_learns_and_comes_back_from_disk_the_same(tmp_path):
    torch.manual_seed(0)
    gold = parse("[P1 Ann Lee] married [P2 Bo Li] in [D1 1901]. | P1 spouse_of P2")
    model = ExtractionModel(Shape("en", depth=5, rank=4), Settings())
    rates = {"encoder": 1e-3, "tagger": 3e-3, "classifier": 1e-3}
    losses = list(fit(model, [[[model.example(gold)]] * 10] * 3, rates))
    assert losses[-1] < losses[0] / 2
    model.save(tmp_path)
    loaded = ExtractionModel.load(tmp_path, Settings())
    merge_adapters(loaded.encoder)
    (found,) = loaded.predict([gold.text])
    assert [m.text for m in found.mentions] == ["Ann Lee", "Bo Li", "1901"]
    assert list(found.triples) == list(gold.triples)
