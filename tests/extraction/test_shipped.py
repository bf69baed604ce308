"""What the shipped weights find, through the path that ingest uses."""

import opencc
import pytest
import torch

from archivekg import Settings, predict_extraction
from archivekg.domain.labelled import LabelledText
from archivekg.models.scores import extraction_scores
from archivekg.pipeline.extraction import Extractor
from archivekg.pipeline.prediction import extract_rows
from archivekg.pipeline.rows import read_rows


def extract(text):
    (row,) = predict_extraction([{"id": 1, "text": text}])
    return LabelledText.from_row(row)


def relations(text):
    found = extract(text)
    return {(found.mentions[h].text, name, found.mentions[t].text) for h, name, t in found.triples}


@pytest.mark.parametrize(
    ("language", "entities", "relations"), [("zh", 0.945, 0.83), ("en", 0.93, 0.79)]
)
def test_dev_scores_hold(data, language, entities, relations):
    rows = list(read_rows(data / f"text/archive-{language}/dev.jsonl.gz"))
    scores = extraction_scores(
        [LabelledText.from_row(row) for row in rows],
        [LabelledText.from_row(row) for row in predict_extraction(rows)],
    )
    assert scores["entities"] >= entities
    assert scores["relations"] >= relations


@pytest.mark.parametrize("capabilities", [{}, {"avx512_vnni": True}], ids=["fp32", "int8"])
def test_processors_without_bfloat16_find_the_same(monkeypatch, capabilities):
    text = "Marie Curie was born in Warsaw in 1867. Marie Curie married Pierre Curie."
    expected = extract(text).relation_keys()
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: capabilities)
    (row,) = extract_rows([{"text": text}], Extractor(Settings()))
    assert len(expected) == 3
    assert LabelledText.from_row(row).relation_keys() == expected


def test_nothing_is_cut_from_a_long_text():
    filler = " ".join(f"the clerk counted {n} more sacks of grain and" for n in range(300))
    assert ("Marie Curie", "born_in", "Warsaw") in relations(
        f"{filler} went home. Marie Curie was born in Warsaw."
    )


def test_a_sentence_with_dozens_of_names_gives_them_all_and_no_nonsense():
    names = [a + b for a in "王李张刘陈杨赵黄" for b in ("建国", "秀英", "志强", "桂兰", "海涛")]
    found = extract("在名单上签字的有" + "、".join(names) + "。")
    assert [mention.text for mention in found.mentions] == names
    assert not found.triples


def test_a_shortened_forename_is_part_of_the_name():
    found = extract("Hon. Wm. H. Seward wrote to Thos. Corwin.\nWM. L. DAYTON.")
    assert [m.text for m in found.mentions] == ["Wm. H. Seward", "Thos. Corwin", "WM. L. DAYTON"]


def test_each_sentence_is_read_in_its_own_language():
    assert relations("鲁迅出生于绍兴。Charles Darwin was born in Shrewsbury. 他写了很多书。") == {
        ("鲁迅", "born_in", "绍兴"),
        ("Charles Darwin", "born_in", "Shrewsbury"),
    }


def test_traditional_script_and_capitals_change_nothing():
    chinese = "1924年，孙中山在广州创办了黄埔军校。"
    english = "Secretary of State William Seward visited Alaska in 1869."
    for plain, other in (
        (chinese, opencc.OpenCC("s2t").convert(chinese)),
        (english, english.upper()),
    ):
        assert extract(plain).triples
        assert extract(other).relation_keys() == extract(plain).relation_keys()


@pytest.mark.parametrize(
    ("stated", "unstated"),
    [
        ("Helen Keller visited Norway in 1957.", "Helen Keller never visited Norway."),
        ("Tom Baker met Jane Foster.", "Tom Baker did not meet Jane Foster."),
        ("刘洋去年访问了法国。", "刘洋计划明年访问法国。"),
    ],
)
def test_what_is_denied_or_planned_is_no_fact(stated, unstated):
    assert relations(stated)
    assert not relations(unstated)


@pytest.mark.parametrize(
    "text", ["", " \n", "12345 67890", "\u200b\ufffd", "a" + "+-" * 900, "😀😀"]
)
def test_text_without_names_gives_none(text):
    assert extract(text).mentions == ()
