"""Decoding and voice detection, which need no Whisper."""

import tracemalloc
from itertools import pairwise

import numpy as np
import pytest
from faster_whisper import decode_audio

from archivekg.preprocessing.speech.container import Track, open_recording
from archivekg.preprocessing.speech.sound import RATE, Sound, blocks
from archivekg.preprocessing.speech.voice import Stretch, stretches
from archivekg.preprocessing.speech.windows import pack


@pytest.fixture(scope="module")
def jfk(speech):
    return speech / "en/misc/jfk_inaugural_1961.wav"


def listen(path):
    with open_recording(path) as container:
        track = Track(container, container.streams.audio[0])
        return list(stretches(blocks(track.frames()))), track


def voiced(found):
    return sum(stretch.offset - stretch.onset for stretch in found)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("opposed.wav", "-af pan=stereo|c0=c0|c1=-1*c0"),
        ("right.wav", "-af pan=stereo|c1=c0 -ar 44100"),
        ("bass_channel.flac", "-af pan=5.1|LFE=c0 -ar 96000"),
        ("eighth.wav", "-af pan=7.1|c7=c0 -c:a pcm_s24le"),
        ("many.wav", "-af pan=hexadecagonal|c11=c0"),
        ("telephone.wav", "-ar 8000 -c:a pcm_mulaw"),
        ("faint.wav", "-af volume=-50dB -c:a pcm_f32le"),
        (
            "hiss_beside.wav",
            "-f lavfi -i anoisesrc=d=11:r=16000:a=0.9:seed=1 "
            "-filter_complex [0]volume=0.05[a];[a][1]join=2:stereo",
        ),
    ],
)
def test_no_speech_is_lost_to_a_layout_or_rate(ffmpeg, jfk, name, options):
    plain, _ = listen(jfk)
    found, track = listen(ffmpeg(name, jfk, options))
    assert voiced(found) == pytest.approx(voiced(plain), rel=0.15)
    assert found[0].onset == pytest.approx(plain[0].onset, abs=0.15)
    assert (track.end, track.problems) == (pytest.approx(11, abs=0.05), [])


def test_a_speaker_on_each_channel_is_kept(ffmpeg, jfk):
    graph = (
        "-filter_complex [0]apad=whole_dur=23[a];[0]adelay=12000,volume=0.1[b];[a][b]join=2:stereo"
    )
    found, _ = listen(ffmpeg("two.wav", jfk, graph))
    assert voiced(found) == pytest.approx(2 * voiced(listen(jfk)[0]), rel=0.15)


def test_times_stay_true_across_a_gap_in_the_track(ffmpeg, jfk):
    gap = "-af asetpts='PTS+if(gte(T,2.7),7200/TB,0)' -c:a pcm_s16le"
    found, _ = listen(ffmpeg("gap.mka", jfk, gap))
    expected = [s.onset + 7200 * (s.onset > 2.7) for s in listen(jfk)[0]]
    assert [s.onset for s in found[:2]] == pytest.approx(expected[:2], abs=0.15)


def test_joined_broadcasts_of_different_formats_play_on(ffmpeg, jfk, tmp_path):
    parts = [ffmpeg("a.ts", jfk, "-ar 32000"), ffmpeg("b.ts", jfk, "-ar 48000 -ac 2")]
    joined = tmp_path / "joined"
    joined.write_bytes(b"".join(part.read_bytes() for part in parts))
    found, track = listen(joined)
    assert track.end == pytest.approx(22, abs=0.3)
    assert found[-1].offset == pytest.approx(21.6, abs=0.5)


def test_damage_is_recorded_and_the_rest_is_kept(ffmpeg, jfk):
    path = ffmpeg("damaged.m4a", jfk, "-movflags +faststart")
    content = bytearray(path.read_bytes())
    middle = len(content) // 2
    content[middle : middle + 3000] = np.random.default_rng(0).bytes(3000)
    path.write_bytes(content)
    found, track = listen(path)
    assert track.problems[0].startswith("the sound is damaged at 0:00:0")
    assert found[-1].offset == pytest.approx(listen(jfk)[0][-1].offset, abs=0.3)


@pytest.mark.parametrize("name", ["cut.flac", "cut.mp3", "cut.mka", "cut.wav"])
def test_a_file_cut_short_says_so(ffmpeg, jfk, name):
    path = ffmpeg(name, jfk)
    assert listen(path)[1].problems == []
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    found, track = listen(path)
    assert found
    assert track.problems


def test_a_guessed_length_is_not_taken_for_a_loss(ffmpeg, jfk):
    path = ffmpeg("variable.mp3", jfk, "-af adelay=5000 -q:a 2 -write_xing 0")
    assert listen(path)[1].problems == []


def test_memory_is_flat_on_three_hours(jfk):
    spoken = np.pad(decode_audio(str(jfk)), (0, 19 * RATE))[:, None]
    tape = (Sound(30.0 * i, spoken * (i % 60 == 59)) for i in range(360))
    tracemalloc.start()
    onsets = [window.stretches[0].onset for window in pack(stretches(tape))]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 40e6
    assert 10_770 < onsets[-1] < 10_781


def test_stretches_do_not_depend_on_where_blocks_end(jfk):
    samples = decode_audio(str(jfk))[:, None]
    whole = list(stretches([Sound(0, samples)]))
    for cut in np.random.default_rng(0).integers(RATE, 10 * RATE, 5):
        found = list(stretches([Sound(0, samples[:cut]), Sound(cut / RATE, samples[cut:])]))
        assert voiced(found) == pytest.approx(voiced(whole), rel=0.15)
        assert all(a.sound.end <= b.sound.start + 1e-6 for a, b in pairwise(found))


@pytest.mark.parametrize("seed", range(5))
def test_windows_hold_every_stretch_once_and_map_times_back(seed):
    random, time, given = np.random.default_rng(seed), 0.0, []
    for _ in range(60):
        sound = Sound(time, np.zeros(random.integers(RATE, 8 * RATE), np.float32))
        given.append(Stretch(sound, sound.start + 0.1, sound.end - 0.1))
        time = sound.end + random.exponential(1)
    windows = list(pack(given))
    assert [s.onset for w in windows for s in w.stretches] == [s.onset for s in given]
    for window in windows:
        assert window.seconds <= 15
        for start, stretch in zip(window.starts, window.stretches, strict=True):
            _, first, last = window.locate(start + 0.3, start + 0.6)
            assert (first, last) == pytest.approx((stretch.onset + 0.2, stretch.onset + 0.5))
