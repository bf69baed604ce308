"""Whisper on real speech."""

import shutil
import subprocess
import sys
import wave

import numpy as np
import pytest

from archivekg.domain.errors import ModelUnavailable
from archivekg.domain.script import HAN, simplified
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.speech.convert import prepare
from archivekg.preprocessing.speech.sound import RATE
from archivekg.preprocessing.video.reader import read_recording
from scripts.benchmark.speech import error_rate

JFK = "en/misc/jfk_inaugural_1961.wav"
JFK_TEXT = (
    "And so my fellow Americans, ask not what your country can do for you, "
    "ask what you can do for your country."
)
NEWS = "zh/long/aishell_news_joined.opus"


def text(reading):
    return " ".join(segment.text for segment in reading.segments)


def test_english_has_words_times_and_confidence(engines, speech):
    reading = read_recording(speech / JFK, engines)
    assert error_rate([JFK_TEXT], [text(reading)]) == 0
    assert reading.segments[0].place.start == pytest.approx(0.3, abs=0.2)
    assert reading.segments[-1].place.end == pytest.approx(10.6, abs=0.4)
    assert all(s.source == "speech" and 0.8 < s.confidence <= 1 for s in reading.segments)
    assert (reading.kind, reading.duration, reading.problems) == ("audio", 11, [])


def test_mandarin_is_simplified_and_in_timed_sentences(engines, ffmpeg, speech):
    segments = read_recording(ffmpeg("news.flac", speech / NEWS, "-t 23"), engines).segments
    assert segments[0].text == "以雷诺日产联盟为例。"
    assert all(s.text == simplified(s.text) and s.text.endswith("。") for s in segments)
    assert [s.place.start for s in segments] == pytest.approx([0.4, 4.0, 10.7, 17.3], abs=0.3)


def test_each_language_is_transcribed_and_none_translated(engines, ffmpeg, video):
    path = ffmpeg("both.m4a", video / "zh/autocut_zh_en.mp4", "-vn -c:a copy")
    segments = read_recording(path, engines).segments
    assert [bool(HAN.search(s.text)) for s in segments] == [True, True, False, False]
    assert segments[1].text == "这是一条用于测试的视频。"
    assert segments[3].text == "This is a video for testing."


def test_another_language_keeps_its_text(engines, require, tmp_path):
    require(shutil.which("espeak-ng"), "espeak-ng")
    said = "Buenos días. El presidente de la república visitó la ciudad de Madrid esta mañana."
    subprocess.run(["espeak-ng", "-v", "es", "-s", "140", "-w", tmp_path / "es", said], check=True)
    assert error_rate([said], [text(read_recording(tmp_path / "es", engines))]) < 0.3


def tune():
    """Notes with overtones and vibrato in the range of a voice, over a drum."""
    random, time = np.random.default_rng(0), np.arange(RATE // 2) / RATE
    notes = []
    for pitch in 196 * 2 ** (random.choice([0, 2, 4, 5, 7, 9, 12], 30) / 12):
        phase = 2 * np.pi * pitch * time + 1.5 * np.sin(2 * np.pi * 6 * time)
        note = sum(np.sin(k * phase) / k for k in range(1, 12)) * np.exp(-3 * time)
        notes.append(note + random.normal(size=len(time)) * np.exp(-30 * time))
    return np.concatenate(notes) / 5


@pytest.mark.parametrize(
    "samples",
    [np.zeros(8 * RATE), np.random.default_rng(0).normal(0, 0.1, 8 * RATE), tune(), np.zeros(9)],
    ids=["silence", "hiss", "music", "a few samples"],
)
def test_nothing_is_invented_where_nobody_speaks(samples, tmp_path):
    with wave.open(str(tmp_path / "sound"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((np.clip(samples, -1, 1) * 32767).astype("<i2").tobytes())
    reading = read_recording(tmp_path / "sound", Engines(hints=("Harry Truman", "周恩来")))
    assert (reading.segments, reading.problems, reading.notes) == ([], [], ["no speech"])


def test_hints_respell_what_was_said_and_add_nothing(ffmpeg, speech, video):
    hinted = Engines(hints=("Harry Truman", "周恩来", "雷诺日产", "蕾诺", "Autokutt", "读卖新闻"))
    path = ffmpeg("name.flac", video / "zh/autocut_zh_en.mp4", "-vn -ss 5")
    assert text(read_recording(path, hinted)).startswith("Hello, my name is Autokutt")
    path = ffmpeg("right.flac", speech / NEWS, "-t 3.4")
    assert text(read_recording(path, hinted)) == "以雷诺日产联盟为例。"
    path = ffmpeg("homophone.flac", speech / NEWS, "-ss 43.2 -t 6.4")
    assert text(read_recording(path, hinted)).startswith("读卖新闻也说")


def test_every_sound_track_is_heard_and_a_copy_only_once(engines, ffmpeg, speech):
    first, second = (speech / "zh/misc" / n for n in ("IT0011W0001.wav", "BAC009S0764W0121.wav"))
    path = ffmpeg("tracks.mka", first, second, "-map 0 -map 0 -map 1 -c:a flac")
    texts = {segment.text for segment in read_recording(path, engines).segments}
    assert texts == {"换一首歌。", "甚至出现交易几乎停滞的情况。"}


def test_recognition_is_silent_and_leaves_torch_unloaded(engines, speech):
    prepare(engines.settings.speech_model)
    program = (
        "import sys, pathlib\n"
        "from archivekg.preprocessing.engines import Engines\n"
        "from archivekg.preprocessing.video.reader import read_recording\n"
        "assert read_recording(pathlib.Path(sys.argv[1]), Engines()).segments\n"
        "assert 'torch' not in sys.modules"
    )
    command = [sys.executable, "-c", program, speech / "zh/misc/IT0011W0001.wav"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def test_a_failed_conversion_names_the_model_and_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setenv("ARCHIVEKG_CACHE", str(tmp_path / "cache"))
    (tmp_path / "empty").mkdir()
    (tmp_path / "empty" / "model.safetensors").touch()
    with pytest.raises(ModelUnavailable, match="empty"):
        prepare(str(tmp_path / "empty"))
    assert not [path for path in (tmp_path / "cache").iterdir() if path.is_dir()]
