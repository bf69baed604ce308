"""Keyframes, on-screen lines and face sightings, with the real OCR and face finder."""

from fractions import Fraction

import av
import cv2
import numpy as np
import pytest

from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.pages.images import open_pages
from archivekg.preprocessing.speech.container import Track, open_recording
from archivekg.preprocessing.video.frames import samples
from archivekg.preprocessing.video.keyframes import MOST_A_MINUTE, TextSplitter
from archivekg.preprocessing.video.reader import read_recording, recording_faces

STILL = np.full((270, 480, 3), 60, np.uint8)
LANDSCAPE = cv2.resize(
    np.random.default_rng(0).integers(0, 200, (9, 90, 3), np.uint8),
    (2700, 270),
    interpolation=cv2.INTER_CUBIC,
)


def written(picture, text, at=(40, 240), size=0.8):
    picture = picture.copy()
    cv2.putText(picture, text, at, cv2.FONT_HERSHEY_SIMPLEX, size, (255,) * 3, 2, cv2.LINE_AA)
    return picture


def film(path, frames):
    """Writes pictures at their times in seconds, which need not be regular."""
    with av.open(str(path), "w", format="matroska") as container:
        stream = container.add_stream("mpeg4", 10, width=480, height=270, bit_rate=3_000_000)
        for time, picture in frames:
            frame = av.VideoFrame.from_ndarray(picture, "rgb24")
            frame.pts, frame.time_base = round(time * 10), Fraction(1, 10)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def lines(reading):
    return [(s.text, s.place.start, s.place.end) for s in reading.segments]


def near(expected):
    return [
        (text, pytest.approx(a, abs=0.25), pytest.approx(b, abs=0.25)) for text, a, b in expected
    ]


def keyframes(path):
    splitter = TextSplitter()
    with open_recording(path) as container:
        track = Track(container, container.streams.video[0])
        found = [splitter.split(sample) for sample in samples(track, 1)]
    return set(found) - {None}, splitter


@pytest.mark.parametrize("speed", [0, 250], ids=["still", "moving"])
def test_each_subtitle_is_read_once_with_its_times(engines, tmp_path, speed):
    cues = [("Treaty of 1945", 0.6, 2), ("Treaty of 1947", 2, 3.4), ("Signed in Paris", 4.4, 5)]

    def frame(time):
        left = round(time * speed)
        picture = written(LANDSCAPE[:, left : left + 480], "CITY NEWS", (330, 30), 0.6)
        return time, written(picture, next((c for c, a, b in cues if a <= time < b), ""))

    reading = read_recording(film(tmp_path / "clip", (frame(i / 10) for i in range(70))), engines)
    assert lines(reading) == near([("CITY NEWS", 0, 7), *cues])
    left, top, right, bottom = reading.segments[1].place.box
    assert left < 45 < 150 < right and top < 232 < bottom
    assert {segment.source for segment in reading.segments} == {"screen"}


def test_a_variable_frame_rate_keeps_its_times_and_a_repeat_is_dropped(engines, tmp_path):
    slides = [(0, "First slide"), (0.1, "First slide"), (30, "Second slide")]
    slides += [(31, "First slide"), (95, "Third slide"), (100, "Third slide")]
    path = film(tmp_path / "talk", ((time, written(STILL, text)) for time, text in slides))
    expected = [("First slide", 0, 30), ("Second slide", 30, 31), ("Third slide", 95, 100)]
    assert lines(read_recording(path, engines)) == near(expected)
    assert len(keyframes(path)[0]) == 3


def test_rolling_credits_are_read_once(engines, tmp_path):
    names = ["Alice Archer", "Brian Baker", "Clara Cooper"]

    def frame(time):
        picture = STILL
        for row, name in enumerate(names):
            picture = written(picture, name, (120, round(300 + 70 * row - 35 * time)))
        return time, picture

    reading = read_recording(film(tmp_path / "end", (frame(i / 5) for i in range(70))), engines)
    assert [segment.text for segment in reading.segments] == names


def test_a_burned_in_clock_is_one_line(engines, tmp_path):
    frames = ((i / 5, written(STILL, f"10:24:{i // 5:02}")) for i in range(25))
    assert lines(read_recording(film(tmp_path / "tape", frames), engines)) == near(
        [("10:24:00", 0, 5)]
    )


def test_work_is_bounded_when_text_never_stops_changing(tmp_path):
    frames = ((i * 0.4, written(STILL, f"{i * 7919 % 10007} " * 3)) for i in range(300))
    found, splitter = keyframes(film(tmp_path / "flicker", frames))
    assert MOST_A_MINUTE < len(found) <= 2 * MOST_A_MINUTE + 30
    assert splitter.overrun is not None


def test_a_phone_video_is_read_as_displayed(engines, tmp_path):
    path = tmp_path / "phone"
    with av.open(str(path), "w", format="mp4") as container:
        stream = container.add_stream("mpeg4", 5, width=270, height=480, bit_rate=1_000_000)
        stream.set_display_rotation(-90)
        stored = np.ascontiguousarray(np.rot90(written(STILL, "Town Hall")))
        for _ in range(5):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(stored, "rgb24")))
        container.mux(stream.encode())
    reading = read_recording(path, engines)
    assert lines(reading) == near([("Town Hall", 0, 1)])
    assert reading.segments[0].place.box[1] > 200
    assert (reading.pages[0].width, reading.pages[0].height) == (480, 270)


def test_each_slide_and_each_added_point_is_kept(engines, video):
    reading = read_recording(video / "en/five_slides_silent.mp4", engines)
    starts = {segment.text: round(segment.place.start) for segment in reading.segments}
    assert [starts[f"{number}/5"] for number in range(1, 6)] == [0, 5, 10, 35, 40]
    assert [starts[f"{number}/4"] for number in range(1, 5)] == [15, 20, 25, 30]
    assert [starts[letter] for letter in "ABCDE"] == [0, 5, 10, 35, 40]
    assert len(starts) == len(reading.segments)


def test_a_face_over_several_keyframes_is_one_sighting(engines, data, tmp_path):
    def photos(name):
        return [next(open_pages(p)) for p in sorted((data / "media/faces" / name).iterdir())]

    known, other = photos("Colin_Powell"), photos("Jiang_Zemin")

    def frame(time):
        picture = STILL.copy()
        left = round(20 + 8 * time)
        picture[10:260, left : left + 250] = cv2.resize(
            (known if time < 10 else other)[0], (250, 250)
        )
        return time, picture

    path = film(tmp_path / "interview", (frame(i / 5) for i in range(60)))
    enrolled = Engines(
        gallery={"Colin Powell": [engines.faces.enrol(photo) for photo in known[:3]]}
    )
    faces = recording_faces(path, enrolled)
    seen = [(face.name, face.place.start, face.place.end) for face in faces]
    assert seen == near([("Colin Powell", 0, 10), (None, 10, 12)])
    assert read_recording(path, enrolled).faces == faces
