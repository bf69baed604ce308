"""Builds the demo's sample in archivekg/sample/. docs/sample.md gives the sources of its facts.

Needs ffmpeg, espeak-ng and the Noto CJK fonts (Debian: fonts-noto-cjk), and libraries that the
product does not use, so run it in an environment of its own:

    uv run --no-project --with piper-tts,huggingface-hub,pillow,reportlab,python-docx \\
        scripts/make_sample.py
"""

import io
import random
import re
import subprocess
import tempfile
import textwrap
import wave
from functools import cache
from pathlib import Path

from docx import Document
from huggingface_hub import hf_hub_download
from PIL import Image, ImageDraw, ImageFilter, ImageFont
from piper import PiperVoice, SynthesisConfig
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate

SAMPLE = Path(__file__).resolve().parent.parent / "archivekg" / "sample"
FONTS = Path("/usr/share/fonts/opentype/noto")
SIMPLIFIED_FACE = 2  # in Noto's font collections
ENGLISH_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
PAUSES = "adelay=400,apad=pad_dur=0.6"
AUTHOR = "archivekg sample"
NOTICE = {
    "en": "A modern sample, not a historical document.",
    "zh": "本页为演示样例，并非历史文献。",
}

# Each text is a title and then paragraphs.
ZHAN_ZH = [
    "詹天佑生平",
    "詹天佑（Zhan Tianyou）是中国铁路工程师。詹天佑于1861年4月26日出生在南海县。"
    "当时的南海县位于广东省。",
    "1872年，詹天佑前往美国求学。1881年，詹天佑毕业于耶鲁大学（Yale University）。",
    "詹天佑创办了中华工程师学会。詹天佑担任中华工程师学会会长。詹天佑著有《京张铁路工程纪略》。",
    "詹天佑于1919年4月24日逝世。",
]
ZHAN_EN = [
    "An engineer from the mission",
    "Zhan Tianyou, also known as Jeme Tien Yow, was a railway engineer. Zhan Tianyou went to the "
    "United States in 1872 with the Chinese Educational Mission.",
    "Zhan Tianyou studied at Hillhouse High School. Hillhouse High School is in New Haven. "
    "Zhan Tianyou graduated from Yale University in 1881.",
]
YUNG_ZH = [
    "容闳小传",
    "容闳（Yung Wing）是中国教育家。容闳于1828年11月17日出生在香山县。当时的香山县位于广东省。",
    "1854年，容闳毕业于耶鲁大学。1863年，容闳会见了曾国藩。1874年，容闳访问了秘鲁。",
]
YUNG_EN = [
    "The life of Yung Wing",
    "Yung Wing was born in Guangdong on November 17, 1828. Yung Wing went to the United States "
    "with Samuel Brown in 1847. Yung Wing studied at Monson Academy. "
    "Monson Academy was in Massachusetts.",
    "Yung Wing graduated from Yale University in 1854. Yale University is in New Haven. "
    "New Haven is a city in Connecticut.",
    "Joseph Twichell was the pastor of Asylum Hill Congregational Church. Joseph Twichell "
    "visited Peru with Yung Wing in 1874. Joseph Twichell met Mark Twain in Hartford.",
    "Yung Wing wrote the memoir “My Life in China and America”. Yung Wing died on April 21, 1912.",
]
ZHAN_FAMILY = [
    "詹天佑的家人",
    "詹天佑的父亲是詹兴洪。詹天佐是詹兴洪的儿子。詹天佑的妻子是谭菊珍。谭菊珍的父亲是谭伯邨。",
]
YUNG_FAMILY = [
    "The family of Yung Wing",
    "Yung Wing married Mary Kellogg in 1875. Yung Wing was the father of Morrison Yung. "
    "Bartlett Yung was also a son of Yung Wing.",
]
# A film shows one sentence a slide.
MISSION_FILM = [
    "The mission to Hartford",
    "In 1872, Yung Wing founded the Chinese Educational Mission.",
    "The Chinese Educational Mission was based in Hartford.",
    "Hartford is a city in Connecticut.",
]
RAILWAY_FILM = [
    "京张铁路",
    "1905年，詹天佑出任京张铁路总工程师。",
    "京张铁路连接北京和张家口。",
    "张家口位于河北省。",
]
TALK_EN = [
    "Friends in Connecticut",
    "The missionary Samuel Brown graduated from Yale University. The writer Mark Twain lived in "
    "Connecticut.",
]
TALK_ZH = ["北京", "大家好。北京位于中国。谢谢大家。"]


def ffmpeg(*arguments: object) -> None:
    command = ["ffmpeg", "-y", "-loglevel", "error", *map(str, arguments)]
    subprocess.run(command, check=True)


def font(family: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONTS / f"Noto{family}CJK-Regular.ttc", size, SIMPLIFIED_FACE)


@cache
def english_voice() -> PiperVoice:
    hf_hub_download("rhasspy/piper-voices", f"{ENGLISH_VOICE}.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", ENGLISH_VOICE))


def speak(words: str, language: str, path: Path) -> None:
    if language == "zh":
        command = ["espeak-ng", "-v", "cmn-latn-pinyin+f4", "-w", path, words]
        subprocess.run(command, check=True)
        return
    # Without noise, every build sounds the same.
    manner = SynthesisConfig(length_scale=1.05, noise_scale=0, noise_w_scale=0)
    with wave.open(str(path), "wb") as output:
        english_voice().synthesize_wav(words, output, manner)


def write_text(name: str, text: list[str], language: str) -> None:
    (SAMPLE / name).write_text("\n\n".join([*text, NOTICE[language]]) + "\n", encoding="utf-8")


def write_docx(name: str, text: list[str], language: str) -> None:
    document = Document()
    properties = document.core_properties
    properties.title, properties.author, properties.comments = text[0], AUTHOR, ""
    # The template's own dates would become the record's date.
    for stamp in properties._element.xpath("dcterms:created | dcterms:modified"):
        stamp.getparent().remove(stamp)
    document.add_heading(text[0])
    for paragraph in [*text[1:], NOTICE[language]]:
        document.add_paragraph(paragraph)
    document.save(SAMPLE / name)


def write_pdf(name: str, text: list[str], language: str) -> None:
    styles = getSampleStyleSheet()
    story = [Paragraph(text[0], styles["Title"])]
    story += [Paragraph(paragraph, styles["BodyText"]) for paragraph in text[1:]]
    story.append(Paragraph(NOTICE[language], styles["Italic"]))
    pdf = io.BytesIO()
    SimpleDocTemplate(pdf, title=text[0], author=AUTHOR, subject="", invariant=True).build(story)
    # The dates would become the record's date. Blanks of the same length keep the PDF's offsets.
    undated = re.sub(rb"/\w+Date \(.*?\)", lambda date: b" " * len(date[0]), pdf.getvalue())
    (SAMPLE / name).write_bytes(undated)


def write_scan(name: str, text: list[str], language: str) -> None:
    """A typed card as a flatbed scanner gives it: tinted, specked, soft and a little askew."""
    paper, ink, size = (240, 233, 216), (40, 36, 32), (1100, 720)
    page = Image.new("RGB", size, paper)
    draw = ImageDraw.Draw(page)
    draw.text((size[0] / 2, 110), text[0], ink, font("Serif", 52), anchor="mm")
    for row, line in enumerate(textwrap.wrap(text[1], 22 if language == "zh" else 46)):
        draw.text((110, 210 + 66 * row), line, ink, font("Serif", 38))
    draw.text((110, 610), NOTICE[language], ink, font("Serif", 26))
    specks = random.Random(name)
    for _ in range(3000):
        draw.point([specks.randrange(side) for side in size], (200, 190, 170))
    page = page.rotate(0.7, Image.Resampling.BICUBIC, fillcolor=paper)
    page.filter(ImageFilter.GaussianBlur(0.6)).save(SAMPLE / name, quality=70)


def tags(title: str) -> list[str]:
    return ["-metadata", f"title={title}", "-metadata", f"artist={AUTHOR}"]


def write_talk(name: str, text: list[str], language: str, work: Path) -> None:
    speak(text[1], language, work / "talk.wav")
    ffmpeg("-i", work / "talk.wav", "-af", PAUSES, *tags(text[0]), SAMPLE / name)


def draw_slide(text: str, stop: int, stops: int, language: str, path: Path) -> None:
    """The sentence, over a railway line on which one more stop is reached."""
    slide = Image.new("RGB", (854, 480), (24, 44, 66))
    draw = ImageDraw.Draw(slide)
    draw.line((100, 190, 754, 190), (150, 170, 190), 8)
    for index in range(stops):
        colour = (240, 180, 70) if index <= stop else (90, 110, 130)
        draw.circle((100 + 654 * index / (stops - 1), 190), 22, colour)
    draw.text((427, 390), text, "white", font("Sans", 38 if language == "zh" else 27), anchor="mm")
    slide.save(path)


def write_film(name: str, text: list[str], language: str, work: Path) -> None:
    title, *scenes = text
    inputs: list[object] = []
    for index, sentence in enumerate(scenes):
        slide, sound = work / f"{index}.png", work / f"{index}.wav"
        draw_slide(sentence, index, len(scenes), language, slide)
        # Whisper mishears names in espeak-ng's Mandarin, so the Chinese film is silent.
        if language == "en":
            speak(sentence, language, work / "words.wav")
            ffmpeg("-i", work / "words.wav", "-af", PAUSES, sound)
        else:
            ffmpeg("-f", "lavfi", "-i", "anullsrc=r=22050:cl=mono", "-t", 3, sound)
        with wave.open(str(sound)) as audio:
            seconds = audio.getnframes() / audio.getframerate()
        inputs += ["-framerate", 10, "-loop", 1, "-t", seconds, "-i", slide, "-i", sound]
    joining = f"concat=n={len(scenes)}:v=1:a=1"
    encoding = ("-r", 10, "-pix_fmt", "yuv420p", "-b:a", "48k")
    ffmpeg(*inputs, "-filter_complex", joining, *encoding, *tags(title), SAMPLE / name)


def main() -> None:
    SAMPLE.mkdir(exist_ok=True)
    write_docx("biography-zhan-zh.docx", ZHAN_ZH, "zh")
    write_text("zhan-tianyou-en.txt", ZHAN_EN, "en")
    write_text("biography-yung-zh.txt", YUNG_ZH, "zh")
    write_pdf("yung-wing-en.pdf", YUNG_EN, "en")
    write_scan("zhan-family-zh.jpg", ZHAN_FAMILY, "zh")
    write_scan("yung-family-en.jpg", YUNG_FAMILY, "en")
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        write_film("mission-en.mp4", MISSION_FILM, "en", work)
        write_film("railway-zh.mp4", RAILWAY_FILM, "zh", work)
        write_talk("hartford-en.mp3", TALK_EN, "en", work)
        write_talk("beijing-zh.flac", TALK_ZH, "zh", work)


if __name__ == "__main__":
    main()
