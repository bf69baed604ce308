"""Builds subtitled Mandarin clips from transcribed speech, clean or noisy on either side."""

import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np
from faster_whisper import decode_audio
from PIL import Image, ImageDraw, ImageFont

from archivekg.preprocessing.speech.sound import RATE, Samples
from scripts.shared_data import DATA

_RECORDING = DATA / "media/speech/zh/long/aishell_news_joined.opus"
_WIDTH, _HEIGHT, _FRAME_RATE = 640, 120, 5
_SIGNAL_TO_NOISE_DB = 8
# Noisy subtitles are shrunk by this much and enlarged again, as on a worn tape.
_SHRINK, _GRAIN = 0.29, 11


@dataclass(frozen=True)
class Cue:
    text: str
    samples: Samples


def cues() -> list[Cue]:
    """The recording's sentences, less those with numbers, which can be written two ways."""
    sound = decode_audio(str(_RECORDING))
    found = []
    for block in _RECORDING.with_suffix(".srt").read_text("utf-8").strip().split("\n\n"):
        _, timing, text = block.splitlines()
        start, end = (
            round((int(minutes) * 60 + int(milliseconds) / 1000) * RATE)
            for minutes, milliseconds in re.findall(r":(\d+):(\d+)", timing.replace(",", ""))
        )
        if not re.search("[零一二三四五六七八九十百千万]{2}", text):
            found.append(Cue(text, sound[start:end]))
    return found


def build(path: Path, clip: Sequence[Cue], noisy_speech: bool, noisy_text: bool) -> Path:
    random = np.random.default_rng(0)
    font = ImageFont.truetype(_chinese_font(), 24)
    sound = np.concatenate([cue.samples for cue in clip])
    if noisy_speech:
        level = sound.std() / 10 ** (_SIGNAL_TO_NOISE_DB / 20)
        sound = sound + random.normal(0, level, len(sound)).astype(np.float32)
    with av.open(str(path), "w", format="matroska") as container:
        video = container.add_stream("mpeg4", _FRAME_RATE, width=_WIDTH, height=_HEIGHT)
        video.bit_rate = 1_000_000
        audio = container.add_stream("pcm_f32le", RATE, layout="mono")
        spoken = shown = 0
        for cue in clip:
            samples = sound[None, spoken : spoken + len(cue.samples)]
            frame = av.AudioFrame.from_ndarray(samples, "flt", "mono")
            frame.sample_rate, frame.pts = RATE, spoken
            container.mux(audio.encode(frame))
            spoken += len(cue.samples)
            picture = _subtitle(cue.text, font)
            picture = _worn(picture, random) if noisy_text else picture
            while shown < spoken / RATE * _FRAME_RATE:
                frame = av.VideoFrame.from_ndarray(picture, "gray")
                frame.pts = shown
                container.mux(video.encode(frame))
                shown += 1
        container.mux(video.encode())
    return path


def _chinese_font() -> str:
    command = ["fc-match", "--format=%{file}", "sans:lang=zh-cn"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def _subtitle(text: str, font: ImageFont.FreeTypeFont) -> np.ndarray:
    image = Image.new("L", (_WIDTH, _HEIGHT), 50)
    ImageDraw.Draw(image).text((_WIDTH / 2, _HEIGHT * 0.7), text, 255, font, anchor="mm")
    return np.array(image)


def _worn(picture: np.ndarray, random: np.random.Generator) -> np.ndarray:
    small = cv2.resize(picture, None, fx=_SHRINK, fy=_SHRINK, interpolation=cv2.INTER_AREA)
    grainy = np.clip(small + random.normal(0, _GRAIN, small.shape), 0, 255).astype(np.uint8)
    return cv2.resize(grainy, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_CUBIC)
