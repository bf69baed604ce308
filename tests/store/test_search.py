import random

import pytest


def found(archive, query, **options):
    return [hit.record.title for hit in archive.search(query, **options)]


@pytest.mark.parametrize(
    "query", ["档", "档案", "檔案", "深圳市档案馆", "深圳 档案", "ＮＡＴＯ", "nato"]
)
def test_chinese_words_of_any_length_are_found_in_either_script(archive, add, query):
    add("simplified", ["深圳市档案馆收到NATO来函。"])
    add("traditional", ["深圳市檔案館收到NATO來函。"])
    add("other", ["北京今日有雨。"])
    assert sorted(found(archive, query)) == ["simplified", "traditional"]


def test_characters_must_stand_together(archive, add):
    add("apart", ["存档之后再立案。"])
    assert found(archive, "档案") == []


def test_every_word_must_be_in_the_record_but_not_in_one_sentence(archive, add):
    add("both", ["The harbour froze.", "Wheat was dear."])
    add("one", ["The harbour was busy."])
    assert found(archive, "harbour wheat") == ["both"]
    assert found(archive, '"harbour was"') == ["one"]


def test_a_hit_opens_at_its_page(archive, add):
    add("diary", ["Rain.", "Two treaties were signed at the café.", "Snow."])
    (hit,) = archive.search("treaty cafe")
    assert [(p.place.page, p.quote) for p in hit.passages] == [
        (2, "Two treaties were signed at the café.")
    ]


def test_a_record_is_found_by_its_file_name_and_by_an_alias(archive, add):
    add("ledger-0042", ["Clemens sailed."], {"Clemens": "twain"})
    add("novel", ["Twain wrote."], {"Twain": "twain"})
    assert found(archive, "ledger-0042") == ["ledger-0042"]
    assert found(archive, "Twain") == ["novel", "ledger-0042"]
    assert found(archive, "Twain", limit=1) == ["novel"]


def test_nothing_typed_is_read_as_query_syntax(archive, add):
    add("note", ["Salt AND pepper, near the door."])
    assert found(archive, 'salt AND (pepper* NEAR "door') == ["note"]
    assert found(archive, "salt OR absent") == []
    rng = random.Random(0)
    for _ in range(200):
        query = "".join(rng.choices("\"'*^:(){}-+_%\\ \0“”;́档", k=rng.randint(0, 8)))
        assert found(archive, query) == []
