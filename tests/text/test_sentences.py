import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from archivekg.preprocessing.text.sentences import LONGEST, split_sentences, width


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. Adams wrote to Wm. H. Seward. |He sent No. 12 on Jan. 3, 1861. |It arrived.",
        "The U.S. Army left the U.S. |The war ended at 5 p.m. on Friday.",
        "He said, “Go home.” |They went. |“Why?” he asked. |Was it I? |No. |It was not.",
        "I am, &c., FRED’K T. FRELINGHUYSEN. |Smith & Co. Ltd. paid $3.50 to J. R. Lowell.",
        "1. The first item is here. |See www.example.org or a.txt for more... and wait.",
        "He left in the 1840s. |Russell stayed.",
        "他问：“谁来？”。|没有人。",
        "It ended in 1865. |Lincoln died.|The nation mourned.",
        "他说：“我们胜利了。”|大家鼓掌！|真的吗？|增长了3.5%。",
        "他写了《谁是最可爱的人？》一文。|“好！”，他说。",
        "卡尔.马克思生于1818年. |他见了Mr. Smith。|Then he left. |会议结束了!|好",
        "Heading\n|标题\r\n\n|Body text",
    ],
)
def test_boundaries(marked):
    assert sentences(marked.replace("|", "")) == [piece.strip() for piece in marked.split("|")]


def test_a_long_sentence_is_cut_at_its_strongest_pause():
    chinese = ("代表们来自各地，" * 15 + "会议开幕；") * 3
    english = ("the delegates came from far away, " * 14 + "and it opened; ") * 3
    assert [piece[-1] for piece in sentences(chinese)] == ["；"] * 3
    assert [piece[-1] for piece in sentences(english)] == [";"] * 3


def test_a_long_list_is_not_cut_inside_a_name():
    assert all(piece.endswith("、") for piece in sentences("周恩来、" * 300))
    assert all(
        piece.count("John") == piece.count("Smith") for piece in sentences("John Smith met " * 200)
    )


@pytest.mark.parametrize("unit", ["字", "a", ".", "A. ", " ", "。", '"', "1."])
def test_a_huge_text_with_no_structure_is_split(unit):
    text = unit * 30_000 + "x"
    pieces = sentences(text)
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
    assert max(map(width, pieces)) <= LONGEST


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text('Ab 1.。！?”"\n\u3000字，…》', max_size=40), st.sampled_from([1, 40]))
def test_sentences_cover_all_text_once(unit, times):
    text = unit * times
    pieces = sentences(text)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(piece and piece == piece.strip() and "\n" not in piece for piece in pieces)
    assert all(width(piece) <= LONGEST for piece in pieces)
