import io
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from archivekg.preprocessing.engines import Engines

CJK_FONT = Path("/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc")


@pytest.fixture(scope="session")
def engines():
    return Engines()


@pytest.fixture(scope="session")
def draw(require):
    """Draws each (x, y, text) on a white page."""
    require(CJK_FONT.exists(), "fonts-noto-cjk")

    def page(size, lines, type_size=24):
        image = Image.new("RGB", size, "white")
        font = ImageFont.truetype(CJK_FONT, type_size, index=2)
        for x, y, text in lines:
            ImageDraw.Draw(image).text((x, y), text, font=font, fill="black", anchor="lt")
        return image

    return page


@pytest.fixture(scope="session")
def letter_lines():
    return ["George Marshall flew to Nanjing", "in the spring of 1946."]


@pytest.fixture(scope="session")
def letter(draw, letter_lines):
    return draw((480, 160), [(30, 30 + 36 * row, text) for row, text in enumerate(letter_lines)])


@pytest.fixture(scope="session")
def portrait(data):
    return Image.open(data / "media/faces/Colin_Powell/Colin_Powell_0001.jpg").convert("RGB")


@pytest.fixture
def write_pdf(tmp_path):
    """Writes pages given as (content, page entries, images).

    Content can use the fonts /En, /Zh and /ZhDown, and the images /Im0, /Im1 and so on.
    """

    def write(*pages, info=""):
        objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", f"<<{info}>>".encode()]

        def add(entries, stream=None):
            body = f"<<{entries}>>".encode()
            if stream is not None:
                body = f"<<{entries}/Length {len(stream)}>>stream\n".encode() + stream
                body += b"\nendstream"
            objects.append(body)
            return f"{len(objects)} 0 R"

        song = (
            "/Type/Font/Subtype/Type0/BaseFont/STSong-Light/DescendantFonts[<</Type/Font"
            "/Subtype/CIDFontType0/BaseFont/STSong-Light/CIDSystemInfo<</Registry(Adobe)"
            "/Ordering(GB1)/Supplement 2>>/FontDescriptor<</Type/FontDescriptor/Flags 6"
            "/FontName/STSong-Light/Ascent 880/Descent -120/FontBBox[0 -200 1000 900]>>>>]"
        )
        fonts = (
            f"/En {add('/Type/Font/Subtype/Type1/BaseFont/Helvetica')}"
            f"/Zh {add(song + '/Encoding/UniGB-UCS2-H')}"
            f"/ZhDown {add(song + '/Encoding/UniGB-UCS2-V')}"
        )
        kids = []
        for content, entries, images in pages:
            pictures = ""
            for index, image in enumerate(images):
                image.save(jpeg := io.BytesIO(), "JPEG", quality=92)
                header = (
                    f"/Subtype/Image/Width {image.width}/Height {image.height}"
                    "/ColorSpace/DeviceRGB/BitsPerComponent 8/Filter/DCTDecode"
                )
                pictures += f"/Im{index} {add(header, jpeg.getvalue())}"
            resources = f"/Resources<</Font<<{fonts}>>/XObject<<{pictures}>>>>"
            contents = add("", content.encode("latin-1"))
            kids.append(add(f"/Type/Page/Parent 2 0 R{resources}/Contents {contents}{entries}"))
        tree = f"<</Type/Pages/MediaBox[0 0 400 300]/Count {len(kids)}/Kids[{' '.join(kids)}]>>"
        objects[1] = tree.encode()
        pdf, table = b"%PDF-1.7\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            table += f"{len(pdf):010} 00000 n \n"
            pdf += b"%d 0 obj\n%b\nendobj\n" % (number, body)
        table += f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 3 0 R>>\n"
        path = tmp_path / "document"
        path.write_bytes(pdf + f"{table}startxref\n{len(pdf)}\n%%EOF".encode())
        return path

    return write
