"""Decodes image files into pages as a viewer would show them."""

import ctypes
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, ImageOps, ImageStat, UnidentifiedImageError, _imaging

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.pages.geometry import Pixels

# An A0 map scanned at 500 dpi has 387 million.
MAX_PIXELS = 400_000_000
# Listed, because Pillow would otherwise hand PostScript to an outside program.
_FORMATS = (
    *("JPEG", "PNG", "TIFF", "JPEG2000", "AVIF", "HEIF", "WEBP", "GIF", "BMP"),
    *("PPM", "PSD", "DCX", "PCX", "ICO", "TGA"),
)
# In other formats, further frames are previews, layers or animation.
_PAGED = {"TIFF", "HEIF", "DCX"}
_WHITE_IS_ZERO = 0

pillow_heif.register_heif_opener()
# Pillow's own limit is below the size of a scanned map.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS
# libtiff prints each fault that it also reports. Where it is linked statically this cannot be set.
with suppress(AttributeError, OSError):
    ctypes.CDLL(_imaging.__file__).TIFFSetErrorHandler(None)


@contextmanager
def open_image(source: Path | BinaryIO) -> Iterator[Image.Image]:
    with _decoding():
        image = Image.open(source, formats=_FORMATS)
    with image:
        yield image


def decode_pages(image: Image.Image) -> Iterator[Pixels | UnreadableFile]:
    """Each page, or in its place the reason that it cannot be had."""
    previous = None
    for index in count() if image.format in _PAGED else [image.tell()]:
        try:
            with _decoding():
                try:
                    image.seek(index)
                except EOFError:
                    return
                if index and _is_thumbnail(image):
                    continue
                page = _displayed(image)
        except UnreadableFile as error:
            yield error
            # A broken chain of pages fails in the same place however far one seeks.
            if previous == image.tell():
                return
        else:
            yield page
        previous = image.tell()


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise _too_large()


def read_exif(image: Image.Image) -> dict[int, object]:
    """The image's tags. Damaged ones are no reason to lose the picture."""
    with suppress(UnreadableFile), _decoding():
        exif = image.getexif()
        return {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
    return {}


def _too_large() -> UnreadableFile:
    return UnreadableFile(f"the image is past the limit of {MAX_PIXELS // 10**6} million pixels")


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except UnreadableFile:
        raise
    except Image.DecompressionBombError as error:
        raise _too_large() from error
    except UnidentifiedImageError as error:
        raise UnreadableFile("the image is damaged, or in a format that is not read") from error
    # Pillow's decoders raise nearly every built-in type on damaged input.
    except Exception as error:
        raise UnreadableFile(f"the image cannot be decoded ({error})") from error


def _is_thumbnail(image: Image.Image) -> bool:
    return bool(image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1)


def _displayed(image: Image.Image) -> Pixels:
    check_size(*image.size)
    exif = read_exif(image)
    stretch = _pixel_aspect(image)
    if exif.get(ExifTags.Base.Orientation) in (5, 6, 7, 8):
        stretch = 1 / stretch
    image.load()
    if exif.get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
        if exif.get(ExifTags.Base.PhotometricInterpretation) == _WHITE_IS_ZERO:
            image = ImageOps.invert(image)
    if image.has_transparency_data:
        image = _flattened(image.convert("RGBA"))
    if image.mode != "RGB":
        image = image.convert("RGB")
    if stretch != 1:
        size = round(image.width / min(1, stretch)), round(image.height * max(1, stretch))
        check_size(*size)
        image = image.resize(size)
    return np.asarray(image)


def _pixel_aspect(image: Image.Image) -> float:
    """A pixel's height over its width: about 2 in a standard fax."""
    across, down = map(float, image.info.get("dpi", (1, 1)))
    return (
        across / down
        if 0 < 1.2 * min(across, down) < max(across, down) < 5 * min(across, down)
        else 1.0
    )


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scales by the bits in use, since scanners store 10 or 12 in a 16-bit file."""
    values = np.nan_to_num(np.array(image, np.float32), copy=False, posinf=0).clip(0)
    white = 2 ** max(1, int(values.max()).bit_length()) - 1
    values *= 255 / white
    return Image.fromarray(values.round().clip(0, 255).astype(np.uint8))


def _flattened(image: Image.Image) -> Image.Image:
    """On white, or on black if all that is drawn is itself white."""
    drawn = ImageStat.Stat(image.convert("L"), image.getchannel("A"))
    page = Image.new("RGB", image.size, "black" if drawn.extrema[0][0] > 200 else "white")
    page.paste(image, mask=image)
    return page
