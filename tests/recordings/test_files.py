"""Containers: their kinds, tags, subtitle tracks and faults."""

from datetime import date

import pytest

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.speech.container import Track, open_recording
from archivekg.preprocessing.video.reader import read_recording, recording_faces

SILENCE = "-f lavfi -i anullsrc=r=16000:d=2"
GREY = "-f lavfi -i color=gray:s=160x90:r=5:d=4"


@pytest.mark.parametrize("extension", ["avi", "flv", "mpg", "webm", "wmv"])
def test_every_container_decodes_whole(video, extension):
    for kind in ("audio", "video"):
        with open_recording(video / f"containers/white_house_miranda.{extension}") as container:
            track = Track(container, container.streams.get({kind: 0})[0])
            first, *_ = [time for time, _ in track.frames()]
        assert first < (0.1 if kind == "audio" else 0.9)
        assert (track.end, track.problems) == (pytest.approx(10, abs=0.15), [])


@pytest.mark.parametrize("name", ["tape.mp3", "tape.ogg", "tape.m4a", "tape.wav"])
def test_tags_give_the_title_date_and_source(engines, ffmpeg, name):
    tags = "-metadata title=口述史 -metadata date=1987-06-12 -metadata artist=Radio"
    reading = read_recording(ffmpeg(name, SILENCE, tags), engines)
    assert (reading.title, reading.source) == ("口述史", "Radio")
    assert reading.date.earliest == date(1987, 6, 12)


def test_cover_art_is_not_video(engines, ffmpeg):
    cover = ffmpeg("cover.png", GREY, "-frames:v 1 -update 1")
    path = ffmpeg("song.mp3", SILENCE, cover, "-map 0 -map 1 -c:v copy")
    assert read_recording(path, engines).kind == "audio"
    assert recording_faces(path, engines) == []


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mkv", "srt"), ("b.mkv", "ass"), ("c.mp4", "mov_text")]
)
def test_a_subtitle_track_is_read(engines, ffmpeg, tmp_path, name, codec):
    cues = tmp_path / "cues.srt"
    cues.write_text("1\n00:00:01,000 --> 00:00:02,500\n<i>北京</i>, 1949\nPeking\n", "utf-8")
    reading = read_recording(ffmpeg(name, GREY, cues, f"-c:s {codec}"), engines)
    assert [(s.text, s.source, s.place.start, s.place.end) for s in reading.segments] == [
        ("北京, 1949", "subtitle", 1.0, 2.5),
        ("Peking", "subtitle", 1.0, 2.5),
    ]
    assert (reading.kind, reading.notes, reading.problems) == ("video", ["no sound track"], [])


@pytest.mark.parametrize("content", [b"", b"\x00\x00\x00\x18ftypmp42" + bytes(500)])
def test_a_broken_file_is_refused_with_its_cause(engines, tmp_path, content):
    (tmp_path / "broken").write_bytes(content)
    with pytest.raises(UnreadableFile, match="recording"):
        read_recording(tmp_path / "broken", engines)


def test_a_playlist_does_not_bring_in_other_files(engines, ffmpeg, tmp_path):
    other = ffmpeg("other.wav", SILENCE)
    (tmp_path / "list").write_text(f"ffconcat version 1.0\nfile {other.name}\n")
    with pytest.raises(UnreadableFile):
        read_recording(tmp_path / "list", engines)
