import asyncio

import pytest

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.reader import find_faces
from tests.formats.compounds import compound, dps, et, wps
from tests.formats.packages import docx, ofd, ofd_text, open_document, pptx, xlsx

RTF = (
    rb"{\rtf1\ansi\ansicpg936{\fonttbl{\f0\fcharset134 SimSun;}}"
    rb"{\info{\title \'cd\'a8\'d6\'aa}}\f0 "
)
# Half as wide as an A4 page, from 10 mm across and 100 mm down.
OFD_SCAN = '<ImageObject ResourceID="9" Boundary="10 100 100 20" CTM="100 0 0 20 0 0"/>'


def paragraph(text):
    return f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>"


def located(reading):
    return [(segment.text, segment.place.page) for segment in reading.segments]


def test_wps_files_are_read_as_office_files(read):
    letter = read(wps("刘𬱖到了北京。\r第二段。\r", title="会议通知"), "a.wps")
    assert located(letter) == [("刘𬱖到了北京。", 1), ("第二段。", 1)]
    assert letter.title == "会议通知"
    assert located(read(et(["詹天佑", "工程师"]), "a.et")) == [("名册", 1), ("詹天佑; 工程师", 1)]
    assert located(read(dps("京张铁路", "张家口"), "a.dps")) == [("京张铁路", 1), ("张家口", 2)]


def test_a_page_break_in_word_counts(read):
    body = paragraph("One") + '<w:p><w:r><w:br w:type="page"/></w:r></w:p>' + paragraph("Two")
    assert located(read(docx(body))) == [("One", 1), ("Two", 2)]


def test_a_styled_table_cell_is_plain_text(texts):
    bold = "<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Yung Wing</w:t></w:r></w:p>"
    link = """<w:p><w:fldSimple w:instr='HYPERLINK "http://example.org"'><w:r><w:t>Yale</w:t>"""
    cells = f"<w:tc>{bold}</w:tc><w:tc>{paragraph('2*3*4')}{link}</w:r></w:fldSimple></w:p></w:tc>"
    assert texts(docx(f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>")) == ["Yung Wing; 2*3*4 Yale"]


def test_a_change_of_style_does_not_split_a_name_on_a_slide(read):
    slides = pptx(["Hart", "ford", " in 1872"], ["1909. ", "詹天", "佑"])
    assert located(read(slides)) == [("Hartford in 1872", 1), ("1909. 詹天佑", 2)]


def test_a_large_sheet_is_read_whole(texts):
    cells = {f"{column}{row}": row for row in range(1, 5001) for column in "AZ"}
    assert texts(xlsx(cells))[1:] == [f"{row}; {row}" for row in range(1, 5001)]


def test_a_stray_cell_far_away_costs_little(texts):
    assert texts(xlsx({"A1": "near", "XFD1048576": "far"})) == ["名册", "near", "far"]


def test_odf_keeps_its_spaces_and_sets_text_boxes_apart(texts):
    box = "<draw:frame><draw:text-box><text:p>Aside</text:p></draw:text-box></draw:frame>"
    body = f"<text:p>Yung<text:s/>Wing{box} left.</text:p>"
    assert texts(open_document("text", body)) == ["Yung Wing left.", "Aside"]


def test_an_odf_presentation_has_slide_numbers(read):
    slides = "".join(
        f'<draw:page draw:name="page{number}"><draw:frame><draw:text-box><text:p>{text}</text:p>'
        "</draw:text-box></draw:frame></draw:page>"
        for number, text in enumerate(("One", "Two"), 1)
    )
    assert located(read(open_document("presentation", slides))) == [("One", 1), ("Two", 2)]


def test_rtf_words_are_neither_split_nor_joined(read):
    body = (
        rb"{\b H}artford\page \'d6\'d0\uc2\u12293"
        + b"\r\n"
        + rb"\'a1\'a9\uc1\u-10129?\u-9130?\par}"
    )
    reading = read(RTF + body)
    assert located(reading) == [("Hartford", 1), ("中々𫱖", 1)]
    assert reading.title == "通知"


@pytest.mark.parametrize(
    "content",
    [
        compound({"EncryptionInfo": b"x", "EncryptedPackage": b"x"}),
        wps("cipher text\r", encrypted=True),
        et(["cipher text"], encrypted=True),
        open_document("text", "", manifest="<manifest:encryption-data/>"),
    ],
    ids=["docx", "doc", "xls", "odt"],
)
def test_a_password_is_named_as_the_cause(read, content):
    with pytest.raises(UnreadableFile, match="encrypted"):
        read(content)


def test_a_document_can_be_read_inside_an_event_loop(texts):
    async def in_a_notebook():
        return texts(docx(paragraph("One")))

    assert asyncio.run(in_a_notebook()) == ["One"]


def test_ofd_text_has_pages_and_boxes(read):
    first, second = "詹天佑生于广东南海，后来主持修建了京张", "铁路。"
    one_by_one = "".join(ofd_text(character, 20 + 5 * n, 30) for n, character in enumerate(first))
    reading = read(ofd(ofd_text("通知", 100, 10), one_by_one + ofd_text(second, 20, 40)))
    assert located(reading) == [("通知", 1), (first, 2), (second, 2)]
    assert [segment.continues for segment in reading.segments] == [False, False, True]
    assert reading.segments[0].place.box == (283.5, 28.3, 311.8, 42.5)
    assert (reading.pages[1].width, reading.pages[1].height) == (595.3, 841.9)
    assert (reading.title, reading.source, reading.date.earliest.year) == (
        "会议通知",
        "档案局",
        2021,
    )


def test_a_damaged_ofd_page_leaves_the_others(read):
    reading = read(ofd("<TextObject", ofd_text("通知", 100, 10)))
    assert located(reading) == [("通知", 2)]
    assert reading.problems[0].startswith("page 1:")


def test_a_scanned_ofd_page_is_read_and_placed(read, scan):
    (line,) = read(ofd(OFD_SCAN, picture=scan)).segments
    assert (line.text, line.source) == ("Treaty of Tientsin", "ocr")
    left, top, right, bottom = (points * 25.4 / 72 for points in line.place.box)
    assert 10 < left < right < 60
    assert 100 < top < bottom < 120


def test_an_ofd_scan_under_its_own_text_is_not_read_twice(read, scan):
    layer = "".join(ofd_text("天津条约。" * 4, 10, top) for top in (100, 106, 112))
    assert {s.source for s in read(ofd(OFD_SCAN + layer, picture=scan)).segments} == {"text"}


@pytest.mark.parametrize("kind", ["docx", "doc", "rtf"])
def test_an_embedded_scan_is_read_once(read, scan, kind):
    content = {
        "docx": docx(paragraph("Enclosed:"), [scan, scan]),
        "doc": wps("Enclosed:\r", picture=scan),
        "rtf": RTF + rb"Enclosed:\par{\pict\pngblip " + scan.hex().encode() + b"}}",
    }[kind]
    reading = read(content)
    assert located(reading) == [("Enclosed:", 1), ("Treaty of Tientsin", 1)]
    assert reading.segments[1].source == "ocr"


def test_a_damaged_picture_is_a_problem_and_the_text_is_kept(read):
    reading = read(docx(paragraph("Enclosed:"), [b"not a picture"]))
    assert located(reading) == [("Enclosed:", 1)]
    assert reading.problems[0].startswith("a picture on page 1:")


def test_faces_are_found_in_embedded_photos(read, stored, engines, data):
    photo = data / "media/faces/Barack_Obama/obama-480p.jpg"
    content = docx(paragraph("A visit"), [photo.read_bytes()])
    faces = read(content).faces
    assert [face.place.page for face in faces] == [1]
    assert find_faces(stored(content), "visit.docx", engines) == faces
