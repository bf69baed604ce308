import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from archivekg.domain.errors import ModelUnavailable
from archivekg.domain.settings import Settings
from archivekg.preprocessing.pages.geometry import share_inside
from archivekg.preprocessing.pages.ocr import DETECTION_MODEL, Ocr
from archivekg.preprocessing.pages.runtime import package_file

COLUMNS = ["國民政府主席蔣中正於南京", "接見美國特使馬歇爾將軍並", "商談停止軍事衝突辦法"]


def read(engines, image):
    return engines.ocr.read_page(np.asarray(image))


def texts(segments):
    return [segment.text for segment in segments]


def ink(image):
    return image.convert("L").point(lambda value: value < 128).getbbox()


def vertical_page(draw, heading=""):
    characters = [
        (200 - 40 * column, 80 + 26 * row, character)
        for column, text in enumerate(COLUMNS)
        for row, character in enumerate(text)
    ]
    return draw((360, 420), [(20, 20, heading), *characters])


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 6, -12, 184])
def test_a_page_reads_the_same_at_any_angle(engines, draw, letter, letter_lines, angle):
    def turn(image):
        return image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")

    segments = read(engines, turn(letter))
    assert texts(segments) == letter_lines
    assert [segment.continues for segment in segments] == [False, True]
    first_line = ink(turn(draw(letter.size, [(30, 30, letter_lines[0])])))
    assert share_inside(first_line, segments[0].place.box) > 0.9
    assert share_inside(segments[0].place.box, first_line) > 0.4


@pytest.mark.parametrize("angle", [0, 90, 180, 270])
def test_vertical_chinese_runs_down_and_leftwards(engines, draw, angle):
    segments = read(engines, vertical_page(draw).rotate(angle, expand=True))
    assert texts(segments) == COLUMNS
    assert [segment.continues for segment in segments] == [False, True, True]


@pytest.mark.parametrize("angle", [90, 270])
def test_sideways_chinese_is_not_taken_for_vertical(engines, draw, angle):
    page = draw((360, 160), [(20, 20 + 40 * row, text) for row, text in enumerate(COLUMNS)])
    assert texts(read(engines, page.rotate(angle, expand=True))) == COLUMNS


@pytest.mark.parametrize("direction", [1, -1])
def test_a_heading_over_vertical_text_may_run_either_way(engines, draw, direction):
    heading = "中華民國三十五年一月十日"
    assert heading in texts(read(engines, vertical_page(draw, heading[::direction])))


def test_english_keeps_its_spaces_on_a_chinese_page(engines, draw):
    lines = ["代表团访问了 New York Public Library 并会见", "馆长和 United Nations 的官员。"]
    page = draw((620, 120), [(20, 20 + 40 * row, text) for row, text in enumerate(lines)])
    first, second = read(engines, page)
    assert "New York Public Library" in first.text
    assert "United Nations" in second.text


def test_two_columns_are_read_one_after_the_other(engines, draw):
    left = ["The council met on Monday", "and heard a long report on", "the harbour from Mr Henry"]
    right = ["Morgan, who asked for more", "money to mend the sea wall", "before the winter."]
    lines = [
        (20 + 370 * column, 70 + 32 * row, text)
        for column, side in enumerate([left, right])
        for row, text in enumerate(side)
    ]
    segments = read(engines, draw((760, 190), [(260, 15, "Harbour Works Debated"), *lines]))
    assert texts(segments) == ["Harbour Works Debated", *left, *right]
    assert [segment.continues for segment in segments] == [False, False, *[True] * 5]


def test_a_typewriters_spaces_are_not_gutters(engines, data):
    segments = read(
        engines, Image.open(data / "media/scans/other/typewriter_nl.png").convert("RGB")
    )
    assert "ze geweekt zijn af te gieten. De helft van" in texts(segments)


def test_a_traditional_page_stays_traditional(engines, data):
    page = Image.open(data / "media/scans/zh/traditional_heart_sutra.jpg")
    text = "".join("".join(texts(read(engines, page))).split())
    assert text.endswith("乃至無老死亦無老死盡無苦集滅道無智亦無得")


def test_small_print_on_a_large_page_is_read(engines, draw):
    lines = [(200, 300, "Shipping news from Shanghai"), (2500, 1900, "Prices of rice and cotton")]
    segments = read(engines, draw((3000, 2200), lines, type_size=16))
    assert texts(segments) == [text for _, _, text in lines]


def test_pictures_without_text_give_none(engines, data):
    noise = np.random.default_rng(0).integers(0, 256, (200, 300, 3), np.uint8)
    photos = [data / "media/faces/Joe_Biden/biden.jpg", data / "media/faces/Barack_Obama/obama.jpg"]
    odd_sizes = [np.full((*size, 3), 255, np.uint8) for size in [(1, 1), (2, 900), (900, 2)]]
    for image in [noise, *odd_sizes, *(Image.open(photo).convert("RGB") for photo in photos)]:
        assert read(engines, image) == []


def test_a_frame_has_boxes_but_no_page(engines, letter, letter_lines):
    segments = engines.ocr.read_frame(255 - np.asarray(letter))
    assert texts(segments) == letter_lines
    assert all(segment.place.box and segment.place.page is None for segment in segments)


def test_the_result_does_not_depend_on_the_thread_count(letter, monkeypatch):
    results = []
    for threads in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        results.append(Ocr(Settings()).read_page(np.asarray(letter)))
    assert results[0] == results[1]


def test_a_wrong_model_path_is_named(tmp_path):
    with pytest.raises(ModelUnavailable, match=r"absent\.onnx"):
        Ocr(Settings(ocr_detection_model=str(tmp_path / "absent.onnx")))
    with pytest.raises(ModelUnavailable, match="characters"):
        Ocr(Settings(ocr_recognition_model=str(package_file("rapidocr", DETECTION_MODEL))))


def test_openvino_sends_no_usage_report():
    code = (
        "import sys, archivekg.preprocessing.pages.ocr;"
        "sys.exit(any('telemetry' in name for name in sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
