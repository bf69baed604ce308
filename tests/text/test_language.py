import pytest

from archivekg.preprocessing.text.language import detect_language, sentence_language
from scripts.shared_data import rows


@pytest.mark.parametrize(
    ("language", "text"),
    [
        (None, " 1949-10-01 … "),
        ("en", "Thanks"),
        ("en", "Mr. Seward to Mr. Pike."),
        ("en", "LEGATION RECORDS, PORT-AU-PRINCE, HAYTI. CONSULAR DESPATCHES VOLUME SEVEN"),
        ("en", "Ludwig van Beethoven, Charles de Gaulle, Otto von Bismarck, Juan de la Cruz"),
        ("en", "Tbe goverrnnent ot tlie Uuited Statcs bas rcceived yonr lettcr"),
        ("en", "Premier Zhou Enlai (周恩来) met the delegation in Beijing."),
        ("zh", "通知"),
        ("zh", "國民政府於南京成立，並發佈對外宣言。"),
        ("zh", "我们用Python和Neo4j建立knowledge graph。"),
        ("zh", "中華人民共和國中央人民政府今天成立了の大會"),
        ("ja", "東京で国際会議が開かれました。"),
        ("ja", "朕深ク世界ノ大勢ト帝國ノ現狀トニ鑑ミ"),
        ("ko", "대한민국 정부는 오늘 성명을 발표했다."),
        ("de", "Die Regierung hat gestern in Berlin einen neuen Vertrag unterzeichnet."),
        ("de", "DIE REGIERUNG HAT GESTERN IN BERLIN EINEN NEUEN VERTRAG UNTERZEICHNET"),
        ("nl", "De regering heeft gisteren in Den Haag een nieuw verdrag ondertekend."),
        ("fr", "Le gouvernement a signé hier un nouveau traité à Paris."),
        ("ru", "Правительство вчера подписало новый договор в Москве."),
    ],
)
def test_record_language(language, text):
    assert detect_language(text) == language


def test_noisy_old_newspapers_are_english(data):
    texts = [row["text"] for row in rows("text/hipe2022-hipe2020-en/dev")]
    assert {detect_language(form) for text in texts for form in (text, text.upper())} == {"en"}


def test_a_long_record_is_judged_by_all_of_it():
    assert detect_language("An English preface. " * 400 + "这是中文的正文。" * 4000) == "zh"


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("zh", "周恩来会见了Henry Kissinger。"),
        ("zh", "Henry Kissinger访华"),
        ("en", "Zhou Enlai (周恩来) was the first premier."),
        ("en", "Nixon"),
        (None, "1949."),
        (None, "東京で会議が開かれました。"),
        (None, "Правительство подписало договор."),
    ],
)
def test_sentence_language(language, sentence):
    assert sentence_language(sentence) == language
