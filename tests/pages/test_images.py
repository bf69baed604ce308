import io
import random
import struct
import zlib
from datetime import date

import numpy as np
import pytest
from PIL import ExifTags, Image

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import PageSize
from archivekg.preprocessing.pages.images import image_faces, open_pages, read_image


def saved(image, kind, **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


def decoded(content):
    return list(open_pages(io.BytesIO(content)))


def assert_same(page, image):
    assert page.dtype == np.uint8
    assert page.shape == (image.height, image.width, 3)
    assert np.abs(page.astype(int) - np.asarray(image)).mean() < 2


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        *((kind, "RGB") for kind in ("JPEG", "PNG", "TIFF", "JPEG2000", "HEIF", "AVIF", "WEBP")),
        *(("BMP", "L"), ("GIF", "P"), ("PPM", "L"), ("PNG", "P"), ("PNG", "LA")),
        *(("JPEG", "CMYK"), ("TIFF", "CMYK"), ("TIFF", "LAB"), ("TIFF", "F"), ("TIFF", "I")),
    ],
)
def test_formats_and_colour_modes_give_the_plain_image(letter, kind, mode):
    assert_same(decoded(saved(letter.convert(mode), kind))[0], letter)


@pytest.mark.parametrize(("kind", "white"), [("PNG", 65535), ("TIFF", 4095), ("JPEG2000", 65535)])
def test_deep_grey_is_scaled_not_clipped(letter, kind, white):
    deep = (np.asarray(letter.convert("L")) / 255 * white).astype(np.uint16)
    assert_same(decoded(saved(Image.fromarray(deep), kind))[0], letter)


@pytest.mark.parametrize("ink", [0, 255])
def test_ink_on_a_transparent_ground_stays_visible(letter, ink):
    image = Image.new("RGBA", letter.size, (ink, ink, ink))
    image.putalpha(letter.convert("L").point(lambda value: 255 - value))
    page = decoded(saved(image, "PNG"))[0]
    assert_same(255 - page if ink else page, letter)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "HEIF", "WEBP"])
def test_exif_rotation_is_applied_once(letter, kind):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    content = saved(letter.rotate(90, expand=True), kind, exif=exif.tobytes())
    assert_same(decoded(content)[0], letter)


def test_a_fax_gets_square_pixels(letter):
    fax = letter.resize((480, 80)).convert("1")
    assert decoded(saved(fax, "TIFF", dpi=(200, 100), compression="group3"))[0].shape[:2] == (
        160,
        480,
    )


def test_animation_frames_and_thumbnails_are_not_pages(letter):
    small = letter.resize((48, 16))
    small.encoderinfo = {"tiffinfo": {ExifTags.Base.NewSubfileType: 1}}
    assert len(decoded(saved(letter, "TIFF", save_all=True, append_images=[small, letter]))) == 2
    assert len(decoded(saved(letter, "GIF", save_all=True, append_images=[letter.rotate(9)]))) == 1


def test_a_photo_gives_its_date_artist_and_face(portrait, engines, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "吴印咸".encode()
    exif[ExifTags.Base.DateTime] = "2020:01:01 00:00:00"
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2003:02:05 10:30:00"
    portrait.save(path := tmp_path / "photo", "JPEG", exif=exif)
    reading = read_image(path, engines)
    assert (reading.date.earliest, reading.source) == (date(2003, 2, 5), "吴印咸")
    assert reading.pages == [PageSize(1, 250, 250)]
    assert [face.place.page for face in reading.faces] == [1]
    assert reading.faces == image_faces(path, engines)


def test_a_damaged_page_loses_only_itself(letter, letter_lines, engines, tmp_path, capfd):
    pages = {"save_all": True, "append_images": [letter, letter], "compression": "tiff_deflate"}
    content = bytearray(saved(letter, "TIFF", **pages))
    tiff = Image.open(io.BytesIO(content))
    tiff.seek(1)
    start = tiff.tag_v2[ExifTags.Base.StripOffsets][0]
    content[start : start + 60] = b"\xff" * 60
    (path := tmp_path / "scan").write_bytes(content)
    reading = read_image(path, engines)
    assert [(s.place.page, s.text) for s in reading.segments] == [
        (page, text) for page in (1, 3) for text in letter_lines
    ]
    assert [problem[:7] for problem in reading.problems] == ["page 2:"]
    assert capfd.readouterr() == ("", "")


def test_a_file_cut_short_keeps_its_first_pages(letter, letter_lines, engines, tmp_path):
    content = saved(
        letter, "TIFF", save_all=True, append_images=[letter] * 2, compression="tiff_lzw"
    )
    (path := tmp_path / "scan").write_bytes(content[: len(content) // 2])
    reading = read_image(path, engines)
    assert [segment.text for segment in reading.segments] == letter_lines
    assert len(reading.problems) == 1


@pytest.mark.parametrize("side", [21_000, 100_000])
def test_too_many_pixels_are_refused_from_the_header(letter, side):
    content = bytearray(saved(letter, "PNG"))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(UnreadableFile, match="400 million pixels"):
        decoded(content)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "JPEG2000", "WEBP", "GIF"])
def test_damage_anywhere_gives_pages_or_a_cause(letter, kind, capfd):
    small = letter.resize((60, 20))
    pages = {"save_all": True, "append_images": [small] * 2, "compression": "tiff_lzw"}
    whole = saved(small, kind, **(pages if kind == "TIFF" else {}))
    chance = random.Random(0)
    refused = 0
    for _ in range(40):
        content = bytearray(whole[: chance.choice([len(whole), chance.randrange(1, len(whole))])])
        content[chance.randrange(len(content))] ^= 1 << chance.randrange(4)
        try:
            assert all(page.shape[2] == 3 for page in decoded(content))
        except UnreadableFile:
            refused += 1
    assert refused
    assert capfd.readouterr() == ("", "")
