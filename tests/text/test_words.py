import opencc
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy_pkuseg.feature_extractor import FeatureExtractor

from archivekg.domain.script import simplified
from archivekg.models.words import MODEL, Crf, Segmenter, runs, tokens
from scripts.shared_data import rows
from scripts.train.words import word_f1


def words(text, language):
    return [token for token in tokens(text, language) if token[0].isalnum()]


def test_words_of_each_language():
    assert words("Mr. Seward's well-known note, 1861.", "en") == [
        "Mr", "Seward's", "well-known", "note", "1861",
    ]  # fmt: skip
    assert words("政府支持Neo4j技术的发展。", "zh") == [
        "政府",
        "支持",
        "Neo4j",
        "技术",
        "的",
        "发展",
    ]
    assert words("国際会議のニュース", "ja") == ["国際会議", "の", "ニュース"]


def test_the_longest_dictionary_word_is_kept_whole_in_either_script():
    segmenter = Segmenter(["深圳", "深圳市档案馆", "深圳市档案馆长会议", "New York", "ton", " "])
    assert segmenter.cut("深圳市檔案館長在New York和Boston")[0] == "深圳市檔案館"
    assert segmenter.cut("New York和Boston") == ["New York", "和", "Boston"]


def test_traditional_text_is_cut_as_well_as_simplified(data):
    gold = [row["words"] for row in rows("text/ud-zh-words/dev")[:150]]
    convert = opencc.OpenCC("s2t").convert
    plain = word_f1(Segmenter().cut, gold)
    traditional = word_f1(Segmenter().cut, [list(map(convert, cut)) for cut in gold])
    assert plain > 0.9
    assert traditional > plain - 0.005


def test_the_quick_features_are_pkusegs_own(data):
    crf, extractor = Crf(), FeatureExtractor()
    extractor.unigram, extractor.feature_to_idx = crf.lexicon, crf.numbers
    for row in rows("text/ud-zh-words/dev")[:100]:
        for run in runs(simplified(row["text"])):
            nodes = list(extractor.normalize_text(run))
            expected = [sorted(extractor.get_node_features_idx(i, nodes)) for i in range(len(run))]
            found = [sorted(n for n in row if n != crf.unknown) for row in crf.features(run)]
            assert found == expected


def test_the_model_is_small():
    assert MODEL.stat().st_size <= 4_000_000


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.text("中国國人民𠀀 aZ1.5%，-'_の\n", max_size=30))
def test_cutting_loses_nothing(text):
    assert "".join(Segmenter(["人民"]).cut(text)) == "".join(text.split())
