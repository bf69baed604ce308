from datetime import date

import pytest

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.text.compose import compose

PAGE = """<html><head><meta charset="gb2312"><title>通知</title>
<meta name="Author" content="档案局"><meta name="PubDate" content="2021-05-06">
<style>p { color: red }</style></head><body><form><nav>首页</nav><script>track()</script>
<table><tr><td><p>詹<b>天佑</b>主持修建
京张铁路<sup><a href="#n">[1]</a></sup>。</p><p>Yale &amp;
Hartford</p><table><tr><td>姓名<td><a href="x">詹天佑</a></table></table>
<p style="display: none">unseen</p></form></body></html><p>落款</p>"""


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
def test_a_page_gives_what_a_browser_shows(read, encoding):
    reading = read(PAGE.encode(encoding))
    assert [segment.text for segment in reading.segments] == [
        *("詹天佑主持修建京张铁路。", "Yale & Hartford", "姓名; 詹天佑", "落款")
    ]
    assert (reading.title, reading.source) == ("通知", "档案局")
    assert reading.date.earliest == date(2021, 5, 6)
    assert not reading.problems


def test_unclosed_tags_lose_nothing_silently(read):
    assert len(read("<html>" + "<font><div>line" * 500).segments) == 500
    endless = read("<html>" + "<font><div>line" * 5000)
    assert len(endless.segments) == 5000 or endless.problems


def test_markdown_leaves_no_marks(read):
    reading = read(
        "---\nauthor: Li\n---\n# Notes\n\n**Yung Wing** went to [Yale](http://example.org).\n\n"
        "1854. He left.\n\n- one\n    - two\n\n| a | b |\n|---|---|\n| `1` | 2 |\n\n![x](x.png)\n"
    )
    assert [segment.text for segment in reading.segments] == [
        *("Notes", "Yung Wing went to Yale.", "1854. He left.", "one", "two", "a; b", "1; 2")
    ]
    assert (reading.title, reading.source) == ("Notes", "Li")


def test_xml_keeps_tagged_names_in_their_sentence(read):
    reading = read(
        '<?xml version="1.0" encoding="GB2312"?>'
        '<!DOCTYPE ead SYSTEM "ead.dtd" [<!ENTITY y "Yale">]>'
        "<ead><titleproper>Papers</titleproper><did><id>7</id><date>1854</date></did>"
        "<p><persname>容闳</persname> left &y; for a caf&eacute;.</p>"
        "<description>&lt;p&gt;Escaped&lt;/p&gt;</description></ead>"
    )
    assert [segment.text for segment in reading.segments] == [
        *("Papers", "7", "1854", "容闳 left Yale for a café.", "Escaped")
    ]
    assert (reading.title, reading.problems) == ("Papers", [])


def test_cut_off_xml_keeps_its_start_and_says_so(read):
    reading = read('<?xml version="1.0"?><a><p>Kept.</p><p>Cut')
    assert reading.segments[0].text == "Kept."
    assert "damaged at line 1" in reading.problems[0]


def test_no_file_can_pull_in_another(read, tmp_path, scan):
    (tmp_path / "other.txt").write_text("other words")
    (tmp_path / "other.png").write_bytes(scan)
    folder = tmp_path.as_uri()
    for content in (
        f'<!DOCTYPE a [<!ENTITY e SYSTEM "{folder}/other.txt">]><a><p>Own.</p><p>&e;</p></a>',
        f'<html><p>Own.</p><img src="{folder}/other.png"><iframe src="{folder}/other.txt">',
    ):
        assert compose(read(content).segments)[0] == "Own."
    with pytest.raises(UnreadableFile, match="playlist"):
        read(f"#EXTM3U\n#EXTINF:1,\n{folder}/other.png\n", "tape.mp4")


def test_entities_cannot_expand_without_bound(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    reading = read(f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><a><p>Own.</p><p>&e9;</p></a>')
    assert reading.problems
    assert len(compose(reading.segments)[0]) < 10**7
