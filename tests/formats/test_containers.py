import struct

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.containers import is_clutter, unpack
from archivekg.preprocessing.documents.limits import MAX_DEPTH, MAX_MEMBERS, MEBIBYTE
from tests.formats.packages import docx, ofd, zipped

# Offsets into a ZIP's directory entry.
FLAGS, METHOD, CHECKSUM, SIZE = 8, 10, 16, 24

pytestmark = pytest.mark.filterwarnings("ignore:Duplicate name")


def altered(archive, offset, value):
    """The ZIP with one field of its first member changed."""
    data = bytearray(archive)
    struct.pack_into(
        "<H" if offset < CHECKSUM else "<I", data, data.index(b"PK\1\2") + offset, value
    )
    return bytes(data)


def names(path):
    return [member.name for member in unpack(path, "a.zip").members]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("档案/会议记录.txt", "gbk"),
        ("湖北.txt", "gbk"),
        ("朱镕基的讲话记录.txt", "gbk"),
        ("檔案/會議記錄.txt", "big5"),
        ("档案/会议记录.txt", "utf-8"),
    ],
)
def test_names_in_a_local_code_page_are_decoded(stored, name, encoding):
    raw = name.encode(encoding)
    stand_in = "x" * len(raw)
    (member,) = unpack(
        stored(zipped({stand_in: "text"}).replace(stand_in.encode(), raw)), "a"
    ).members
    assert (member.name, member.open().read()) == (name, b"text")


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.from_regex(r"(C:)?[./\\a]{0,5}a( \(2\))?", fullmatch=True), min_size=1, max_size=5)
)
def test_names_are_unique_and_stay_inside(stored, given_names):
    found = names(stored(zipped([(name, "x") for name in given_names])))
    assert len(set(found)) == len(given_names)
    assert not any({"", ".", "..", "C:"} & set(name.split("/")) or "\\" in name for name in found)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        (FLAGS, 1, "encrypted"),
        (METHOD, 9, "Deflate64"),
        (CHECKSUM, 0, "damaged"),
        (SIZE, 2, "damaged"),
    ],
)
def test_a_bad_member_has_a_cause_and_the_rest_are_read(stored, field, value, cause):
    archive = altered(zipped({"bad": "first", "folder/": "", "good": "second"}), field, value)
    bad, good = unpack(stored(archive), "a.zip").members
    with pytest.raises(UnreadableFile, match=cause):
        bad.open().read()
    assert good.open().read() == b"second"


def test_documents_and_damaged_files_are_not_containers(stored):
    for content in (docx(""), ofd(""), "text", b"", zipped({"a": "b"})[:-30]):
        assert unpack(stored(content), "a.zip") is None


def test_a_zip_of_nothing_is_accounted_for(stored):
    with pytest.raises(UnreadableFile, match="empty"):
        unpack(stored(zipped({})), "a.zip")


def test_expansion_is_refused_before_anything_is_unpacked(stored, read):
    with pytest.raises(UnreadableFile, match="expands to 300 MiB, past the limit of 256 MiB"):
        unpack(stored(altered(zipped({"zeros": "0"}), SIZE, 300 * MEBIBYTE)), "a.zip")
    with pytest.raises(UnreadableFile, match="past the limit"):
        read(altered(docx(""), SIZE, 300 * MEBIBYTE))


def test_limits_are_shared_across_levels(stored):
    inner = altered(zipped({"zeros": "0"}), SIZE, 200 * MEBIBYTE)
    first, second = unpack(stored(zipped({"1.zip": inner, "2.zip": inner})), "a.zip").members
    assert unpack(stored(inner), first.name, first.nesting)
    with pytest.raises(UnreadableFile, match="past the limit"):
        unpack(stored(inner), second.name, second.nesting)


def test_nesting_has_a_limit(stored):
    path, nesting = stored(zipped({"again.zip": ""})), None
    for _ in range(MAX_DEPTH):
        nesting = next(unpack(path, "again.zip", nesting).members).nesting
    with pytest.raises(UnreadableFile, match="nested past the limit"):
        unpack(path, "again.zip", nesting)


def test_the_number_of_members_has_a_limit(stored):
    mailbox = "From a Thu May 6 01:00:00 2021\nTo: b\n\n" * (MAX_MEMBERS + 1)
    with pytest.raises(UnreadableFile, match="limit of 200,000 files"):
        unpack(stored(mailbox), "box")


def test_clutter():
    for name in (".DS_Store", "a/thumbs.db", "__MACOSX/a/b.txt", "a\\._b.jpg", "a/~$通知.docx"):
        assert is_clutter(name)
    for name in ("a/b.txt", "my._notes.txt", "thumbs.db.txt", "price~$.txt"):
        assert not is_clutter(name)
