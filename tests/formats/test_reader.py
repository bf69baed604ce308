import contextlib
import random
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.containers import unpack
from archivekg.preprocessing.documents.pictures import read_pictures
from archivekg.preprocessing.documents.reader import read_document
from archivekg.preprocessing.formats import identify
from archivekg.preprocessing.text.compose import compose
from tests.formats.compounds import compound, wps
from tests.formats.packages import docx, ofd, ofd_text, pptx, zipped

EXPECTED = {
    "encodings/big5.txt": "維基大典",
    "encodings/big5_feed.xml": "新年快樂",
    "encodings/big5_undeclared.html": "台北看守所",
    "encodings/gb2312.html": "搜狐在线",
    "encodings/gb2312_feed.xml": "中国银联",
    "encodings/news_zh_gbk.txt": "曼联主场",
    "encodings/utf16be_bom.srt": "About 2 months ago",
    "encodings/utf16le_no_bom.txt": "DateTime; Bid; Ask",
    "ingest-file/Test_rs20846.djvu": "Vanessa K. Burrows",
    "ingest-file/countries.csv": "Åland Islands",
    "ingest-file/email_multipart_nested.eml": "This is the second part",
    "ingest-file/rom.ods": "Tip procedură; Tip document",
    "jingbao/jb_0129_1920-04-03_0002+0003.xml": "效外國之舉債",
    "markitdown/test.pptx": "AutoGen: Enabling",
    "markitdown/test_wikipedia.html": "Bill Gates and Paul Allen",
    "markitdown/test_with_comment.docx": "LLM applications via multiple",
    "subtitles/wwa_captions_en.vtt": "You want these people.",
    "tika/testEPUB.epub": "text for chapter Two",
    "tika/testEXCEL.xls": "15; 225",
    "tika/testMSG_chinese.msg": "陳奎良",
    "tika/testOpenOffice2.odt": "for the Mac",
    "tika/testPPT.ppt": "Sample Powerpoint Slide",
    "tika/testRFC822_i18nheaders.eml": "Keld Jørn Simonsen",
    "tika/testRTFVarious.rtf": "淡々と最期",
    "tika/testWORD_various.doc": "This is a footnote.",
}


@pytest.mark.parametrize(("name", "words"), EXPECTED.items())
def test_real_documents_give_clean_text(documents, name, words):
    reading = read_document(documents / name, identify(documents / name, "wrong.jpg")).reading
    text = compose(reading.segments)[0]
    assert words in text
    assert not re.search(r"</\w+>|&[a-z]+;|\[\^|\[cmt|\\'|-->|\ufffd", text)
    assert not reading.problems


def test_media_are_known_by_their_content(data):
    families = {
        "image": "jpg png tif jp2 heic",
        "recording": "mp3 wav flac ogg opus mp4 mov mkv webm avi mpg wmv flv",
        "pdf": "pdf",
        "mbox": "mbox",
    }
    for family, extensions in families.items():
        for extension in extensions.split():
            found = {
                identify(path, "a.txt").family for path in data.glob(f"media/**/*.{extension}")
            }
            assert found == {family}, extension


def test_a_real_embedded_scan_and_a_djvu_page_are_read(documents, engines, texts):
    assert "Happy New Year" in texts((documents / "tika/testOCR.docx").read_bytes())[-1]
    path = documents / "ingest-file/Test_rs20846.djvu"
    book = read_document(path, identify(path, path.name))
    name = next(s for s in book.reading.segments if "Burrows" in s.text)
    book.pictures = [replace(book.pictures[0], transcribed=False)]
    seen = [s for s in read_pictures(book, engines).segments if s.source == "ocr"]
    assert next(s for s in seen if "Burrows" in s.text).place.box == pytest.approx(
        name.place.box, abs=40
    )


def test_an_image_under_a_wrong_name_goes_to_ocr(read, scan):
    reading = read(scan, "notes.txt")
    assert (reading.kind, reading.segments[0].text) == ("image", "Treaty of Tientsin")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (random.Random(0).randbytes(5000), "unsupported format, or a damaged .doc file"),
        (b"Rar!\x1a\x07\x00" + bytes(100), "unsupported format.*pack it as a ZIP"),
        (compound({"Drawing": b"x"}), "unsupported format"),
        (docx("")[:200], "damaged"),
        (zipped({"a": "b"}), "has to be unpacked"),
    ],
    ids=["empty", "noise", "rar", "compound", "cut", "zip"],
)
def test_a_refusal_names_its_cause(read, content, cause):
    with pytest.raises(UnreadableFile, match=cause):
        read(content, "a.doc")


def test_a_blank_document_is_no_failure(read):
    assert read(" \n\n").notes == ["no text"]


def test_damage_raises_nothing_but_unreadable_file(read, stored, documents, capfd):
    chance = random.Random(0)
    names = ("testMSG_chinese.msg", "testRFC822-multipart.eml", "testEXCEL.xls", "complex.mbox")
    samples = [(documents / "tika" / name).read_bytes() for name in names]
    samples += [wps("正文。\r"), pptx(["a"]), ofd(ofd_text("通知", 1, 1)), zipped({"a": "b" * 99})]
    for sample in samples * 12:
        at = chance.randrange(len(sample))
        tail = sample[at + 8 :] if chance.random() < 0.8 else b""
        content = sample[:at] + chance.randbytes(8) + tail
        with contextlib.suppress(UnreadableFile):
            container = unpack(stored(content), "a")
            for member in container.members if container else ():
                member.open().read()
            assert all(segment.text.strip() for segment in read(content).segments)
    assert capfd.readouterr() == ("", "")


def test_a_document_without_pictures_loads_no_model(stored):
    program = (
        "import sys, pathlib\n"
        "from archivekg.preprocessing.reader import Engines, read_file\n"
        "for path in sys.argv[1:]: read_file(pathlib.Path(path), 'a', Engines())\n"
        "print({'torch', 'openvino', 'dlib', 'av', 'cv2', 'ctranslate2'} & set(sys.modules))"
    )
    paths = [stored("Some text."), stored(docx(""))]
    run = subprocess.run([sys.executable, "-c", program, *paths], capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "set()\n", "")
