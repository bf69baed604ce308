from datetime import date

import numpy as np
import pypdfium2
import pytest

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.pages.geometry import share_inside
from archivekg.preprocessing.pages.pdf import pdf_faces, read_pdf
from archivekg.preprocessing.text.cleaning import clean

SENTENCE = "The treaty was signed in Washington"
SMALL = "/MediaBox[0 0 240 80]"


def text(words, x=20, y=250, size=12, hidden=False):
    return f"BT {3 * hidden} Tr /En {size} Tf {x} {y} Td ({words}) Tj ET "


def chinese(words, x=20, y=250, font="Zh"):
    return f"BT /{font} 12 Tf {x} {y} Td <{words.encode('utf-16-be').hex()}> Tj ET "


def picture(index=0, x=0, y=0, width=240, height=80):
    return f"q {width} 0 0 {height} {x} {y} cm /Im{index} Do Q "


def found(reading):
    return [(segment.source, segment.text) for segment in reading.segments]


def test_each_page_is_decided_by_itself(write_pdf, engines, letter, letter_lines):
    info = "/Title(Treaty)/Author(State Department)/CreationDate(D:19490404120000)"
    pages = (text(SENTENCE), "", []), ("", "", []), (picture(), SMALL, [letter])
    reading = read_pdf(write_pdf(*pages, info=info), engines)
    assert found(reading) == [("text", SENTENCE), *(("ocr", line) for line in letter_lines)]
    assert [segment.place.page for segment in reading.segments] == [1, 3, 3]
    assert reading.segments[1].place.box == pytest.approx((15, 15, 205, 27), abs=8)
    assert (reading.title, reading.source) == ("Treaty", "State Department")
    assert reading.date.earliest == date(1949, 4, 4)
    assert not reading.problems


@pytest.mark.parametrize(
    "layer",
    [
        text("   ", 15, 55, hidden=True),
        text("Jhrujh Pduvkdoo iohz wr Qdqmlqj", 15, 55, hidden=True),
        text("\\001\\002\\003\\004\\005\\006\\007", 15, 55, hidden=True),
        text("words that stand on blank paper", 15, 5, hidden=True),
    ],
)
def test_an_empty_or_junk_layer_gives_way_to_ocr(write_pdf, engines, letter, letter_lines, layer):
    reading = read_pdf(write_pdf((picture() + layer, SMALL, [letter])), engines)
    assert found(reading) == [("ocr", line) for line in letter_lines]


def test_a_true_layer_over_a_scan_is_not_read_twice(write_pdf, engines, letter, letter_lines):
    layer = "".join(text(line, 15, 55 - 18 * i, 13, True) for i, line in enumerate(letter_lines))
    reading = read_pdf(write_pdf((picture() + layer, SMALL, [letter])), engines)
    assert found(reading) == [("text", line) for line in letter_lines]


def test_a_stamp_does_not_hide_the_scan_under_it(write_pdf, engines, letter, letter_lines):
    content = picture() + text("Declassified 1998", 130, 5, size=9)
    assert found(read_pdf(write_pdf((content, SMALL, [letter])), engines)) == [
        *(("ocr", line) for line in letter_lines),
        ("text", "Declassified 1998"),
    ]


def test_a_scan_cut_into_strips_is_read_whole(write_pdf, engines, letter, letter_lines):
    strips = [letter.crop((0, top, 480, top + 40)) for top in range(0, 160, 40)]
    content = "".join(picture(i, y=60 - 20 * i, height=20) for i in range(4))
    reading = read_pdf(write_pdf((content, SMALL, strips)), engines)
    assert found(reading) == [("ocr", line) for line in letter_lines]


def test_letters_drawn_as_shapes_are_read(write_pdf, engines, letter, letter_lines):
    rows, columns = np.nonzero(np.asarray(letter.convert("L")) < 160)
    dots = (f"{x / 2} {80 - y / 2} .5 .5 re " for y, x in zip(rows, columns, strict=True))
    reading = read_pdf(write_pdf(("".join(dots) + "f", SMALL, [])), engines)
    assert found(reading) == [("ocr", line) for line in letter_lines]


def test_a_scan_inside_a_text_page_is_read_in_its_place(write_pdf, engines, letter, letter_lines):
    content = text(SENTENCE) + text("End of the file", y=40) + picture(x=10, y=110)
    reading = read_pdf(write_pdf((content, "", [letter])), engines)
    assert [s.text for s in reading.segments] == [SENTENCE, *letter_lines, "End of the file"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("annotated", [False, True])
def test_boxes_match_the_page_as_displayed(write_pdf, engines, rotation, annotated):
    entries = f"/CropBox[10 100 330 290]/Rotate {rotation}"
    if annotated:
        entries += "/Annots[<</Subtype/Link/Rect[20 120 60 130]/Border[0 0 0]>>]"
    content = text(SENTENCE) + text("on the fourth of April.", y=235) + text("Cropped away", y=20)
    path = write_pdf((content, entries, []))
    reading = read_pdf(path, engines)
    assert found(reading) == [("text", SENTENCE), ("text", "on the fourth of April.")]
    assert reading.segments[1].continues
    shown = pypdfium2.PdfDocument(path)[0].render().to_pil().convert("L")
    assert (reading.pages[0].width, reading.pages[0].height) == shown.size
    rest = np.array(shown)
    for segment in reading.segments:
        left, top, right, bottom = map(round, segment.place.box)
        assert min(right - left, bottom - top) < 18
        rest[top - 1 : bottom + 1, left - 1 : right + 1] = 255
    assert rest.min() > 200


def test_columns_drawn_row_by_row_are_read_downwards(write_pdf, engines):
    left = [
        "The council met on Monday",
        "and heard a report about har-",
        "bour works from Mr Henry",
    ]
    right = ["Morgan, who asked for more", "money to mend the sea wall", "before the winter."]
    content = "".join(
        text(a, y=250 - 14 * row) + text(b, x=190, y=250 - 14 * row)
        for row, (a, b) in enumerate(zip(left, right, strict=True))
    )
    segments = read_pdf(write_pdf((content, "", [])), engines).segments
    assert [segment.text for segment in segments] == left + right
    assert [segment.continues for segment in segments] == [False, *[True] * 5]


@pytest.mark.parametrize("pitch", [12, 17, 26])
def test_chinese_set_one_character_at_a_time_is_one_line(write_pdf, engines, pitch):
    words = "中央人民政府委员会"
    content = "".join(chinese(character, x=20 + pitch * i) for i, character in enumerate(words))
    reading = read_pdf(write_pdf((content, "", [])), engines)
    assert [segment.text for segment in clean(reading.segments)] == [words]


def test_vertical_chinese_runs_leftwards(write_pdf, engines):
    columns = ["国民政府主席在南京接见", "美国特使马歇尔将军"]
    content = chinese(columns[1], 180, font="ZhDown") + chinese(columns[0], 200, font="ZhDown")
    reading = read_pdf(write_pdf((content, "", [])), engines)
    assert found(reading) == [("text", column) for column in columns]


def test_a_slanting_watermark_does_not_break_the_text(write_pdf, engines):
    lines = [f"line {row} of the minutes of the council runs on" for row in range(8)]
    content = "q 0.9 g BT /En 50 Tf .7 .7 -.7 .7 60 130 Tm (DRAFT) Tj ET Q "
    content += "".join(text(line, y=250 - 14 * row) for row, line in enumerate(lines))
    segments = read_pdf(write_pdf((content, "", [])), engines).segments
    assert [segment.text for segment in segments if segment.text != "DRAFT"] == lines
    assert sum(segment.continues for segment in segments) == 7


def test_a_typed_comment_is_read(write_pdf, engines):
    note = "/Annots[<</Subtype/FreeText/F 4/Rect[0 0 400 300]/AP<</N 7 0 R>>>>]"
    path = write_pdf((text(SENTENCE), "", []), ("", note, []))
    # Object 7, the first page's content, doubles as the comment's appearance.
    form = b"7 0 obj\n<</Subtype/Form/BBox[0 0 400 300]/Resources<</Font<</En 4 0 R>>>>"
    path.write_bytes(path.read_bytes().replace(b"7 0 obj\n<<", form))
    assert found(read_pdf(path, engines)) == [("text", SENTENCE)] * 2


def test_faces_in_pictures_have_boxes_in_points(write_pdf, engines, portrait):
    content = text(SENTENCE) + picture(x=250, y=50, width=100, height=100)
    path = write_pdf(("", "", []), (content, "", [portrait]))
    (face,) = read_pdf(path, engines).faces
    assert face.place.page == 2
    assert share_inside(face.place.box, (270, 170, 330, 235)) > 0.9
    assert pdf_faces(path, engines) == [face]


def test_a_huge_page_keeps_the_others(write_pdf, engines, letter):
    vast = "/MediaBox[0 0 200000 200000]"
    path = write_pdf((picture(), SMALL, [letter]), (text(SENTENCE), vast, []))
    path.write_bytes(
        path.read_bytes().replace(b"Width 480/Height 160", b"Width 60000/Height 60000")
    )
    reading = read_pdf(path, engines)
    assert found(reading) == [("text", SENTENCE)]
    assert reading.problems == ["page 1: the image is past the limit of 400 million pixels"]


def test_a_damaged_page_keeps_the_others(write_pdf, engines):
    path = write_pdf((text("Lost"), "", []), (text(SENTENCE), "", []))
    path.write_bytes(path.read_bytes().replace(b"Kids[8 0 R", b"Kids[0 0 R"))
    reading = read_pdf(path, engines)
    assert (found(reading), reading.problems) == ([("text", SENTENCE)], ["page 1: damaged"])


def test_a_password_is_reported(write_pdf, engines):
    path = write_pdf((text(SENTENCE), "", []))
    lock = f"/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>"
    path.write_bytes(path.read_bytes().replace(b"trailer<<", b"trailer<<" + lock.encode()))
    with pytest.raises(UnreadableFile, match="encrypted"):
        read_pdf(path, engines)


def test_a_broken_file_is_reported(tmp_path, engines):
    (path := tmp_path / "document").write_bytes(b"%PDF-1.4\nnothing more")
    with pytest.raises(UnreadableFile, match="damaged"):
        read_pdf(path, engines)
