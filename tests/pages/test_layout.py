import random

import pytest

from archivekg.domain.script import HAN
from archivekg.preprocessing.pages.geometry import Strip, turned_back
from archivekg.preprocessing.pages.layout import arrange
from archivekg.preprocessing.pages.lines import Inscription


def line(x, y, text, size=10):
    width = sum(size if HAN.match(c) or c in "，。" else size / 2 for c in text)
    strip = Strip(x + width / 2, y + size / 2, width, size, 0)
    return Inscription(text, strip.box, strip, "ocr")


def column(x, y, texts, pitch=14):
    return [line(x, y + pitch * row, text) for row, text in enumerate(texts)]


def prose(name, rows):
    return [f"line {row:02} of column {name} runs on" for row in range(rows)]


def paragraphs(lines):
    marked = (("|" if s.continues else "\n") + s.text for s in arrange(lines, 1))
    return "".join(marked).strip().split("\n")


def order(lines):
    return [segment.text for segment in arrange(lines, 1)]


@pytest.mark.parametrize("seed", range(20))
def test_sections_of_columns_are_read_in_order(seed):
    chance = random.Random(seed)
    lines, y = [line(0, 0, "Gazette"), line(400, 0, "Page 7")], 50
    for section in range(chance.randint(1, 3)):
        count, rows = chance.randint(1, 3), chance.randint(4, 9)
        lines.append(line(0, y, f"H{section}".ljust(15 * count, "="), size=20))
        for index in range(count):
            start = y + 30 + chance.uniform(0, 7)
            lines += column(index * 155, start, prose(f"{section}{index}", rows))
        y += 60 + 14 * rows
    lines.append(line(0, y + 20, "Printed in Leeds"))
    assert order(chance.sample(lines, len(lines))) == [each.text for each in lines]


def test_a_picture_in_both_columns_does_not_join_them():
    lines = [
        each
        for x, name in ((0, "a"), (160, "b"))
        for y in (0, 200)
        for each in column(x, y, prose(f"{name}{y // 200}", 4))
    ]
    assert order(lines) == [each.text for each in lines]


def test_a_table_is_read_along_its_rows():
    rows = [
        ("Dean Acheson", "Secretary of State", "21 January 1949"),
        ("Louis Johnson", "Secretary of Defense", "28 March 1949"),
        ("John Snyder", "Secretary of the Treasury", "25 June 1946"),
    ]
    lines = [
        line(160 * j, 14 * i, cell) for i, row in enumerate(rows) for j, cell in enumerate(row)
    ]
    assert paragraphs(lines) == [cell for row in rows for cell in row]


def test_an_indent_or_a_short_line_starts_a_paragraph():
    lines = [
        line(20, 0, "会议听取了外交部长周恩"),
        *column(0, 14, ["来的报告，并且通过了决议。"]),
        line(20, 28, "下午继续讨论，代表们发"),
        *column(0, 42, ["言。", "附件另行印发各有关单位。"]),
    ]
    assert paragraphs(lines) == [
        "会议听取了外交部长周恩|来的报告，并且通过了决议。",
        "下午继续讨论，代表们发|言。",
        "附件另行印发各有关单位。",
    ]


def test_double_spaced_typescript_runs_on():
    texts = ["The Ambassador called this morning on General George", "Marshall at the residence."]
    assert paragraphs(column(0, 0, texts, pitch=26)) == ["|".join(texts)]


@pytest.mark.parametrize(
    "texts",
    [
        ["Dean Acheson", "Louis Johnson", "John Snyder"],
        ["From: The Ambassador in China at Nanking", "To: The Secretary of State, Washington"],
        ["一、听取政府工作报告", "二、审查年度预算草案", "三、选举常务委员"],
        ["主席：中央人民政府毛泽东", "记录：政务院秘书厅齐燕铭"],
    ],
)
def test_entries_of_a_list_stay_apart(texts):
    assert paragraphs(column(0, 0, texts)) == texts


def test_a_transcripts_line_numbers_do_not_cut_its_sentences():
    texts = prose("a", 25)
    numbers = [str(number) for number in range(1, 26)]
    assert paragraphs(column(0, 0, numbers) + column(30, 0, texts)) == ["|".join(texts), *numbers]


def test_a_drop_capital_joins_its_word():
    lines = [
        line(0, 0, "T", size=26),
        *column(16, 0, ["HE council met on Monday", "and rose late."]),
    ]
    assert paragraphs(lines) == ["THE council met on Monday|and rose late."]


@pytest.mark.parametrize("seed", range(10))
def test_no_text_is_lost_from_any_heap_of_lines(seed):
    chance = random.Random(seed)
    words = [f"w{index}" + "x" * chance.randrange(30) for index in range(60)]
    lines = [line(chance.uniform(0, 200), chance.uniform(0, 200), word) for word in words]
    assert sorted(" ".join(order(lines)).split()) == sorted(words)


def test_four_turns_bring_a_box_home():
    assert turned_back((1, 2, 3, 5), 1, 10, 20) == (15, 1, 18, 3)
    assert turned_back((1, 2, 3, 5), 4, 10, 20) == (1, 2, 3, 5)
