"""Video: reading keyframes against reading a frame a second, and merged text against its sources.

Keyframes. Both sides decode the shared clips and run the same OCR and face finder, and drop the
same illegible readings. The clips have no gold text, so each side is scored by how many lasting
lines it finds, at 80% likeness: those that either side read in two frames or for a second.

Merge. Subtitled clips are built from every third sentence of the long Mandarin recording; the
merge's weights were set on another third. Speech is clean or under white noise, and subtitles are
clean or worn. The figure is the character error rate of the speech alone, the screen alone, and
all the text that the merge returns. The peer's time is that of reading the two sources, and ours
adds the merge, so those rows show a cost and not a speed-up.
"""

import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path

import av
from rapidfuzz import fuzz, process

from archivekg.domain.records import Segment
from archivekg.domain.script import fold
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.speech.container import open_recording
from archivekg.preprocessing.speech.reader import read_sound
from archivekg.preprocessing.speech.timeline import times
from archivekg.preprocessing.video import language_model
from archivekg.preprocessing.video.lines import LEGIBLE
from archivekg.preprocessing.video.merge import merge
from archivekg.preprocessing.video.picture import read_picture
from scripts.benchmark import subtitled
from scripts.benchmark.measure import Comparison, timed
from scripts.benchmark.speech import error_rate
from scripts.shared_data import DATA

CLIPS = [
    DATA / "media" / "video" / name
    for name in (
        "en/five_slides_silent.mp4",
        "en/manifesto.mp4",
        "en/obama_cspan.mp4",
        "zh/animation_subtitled_41s.mkv",
    )
]


def screen_lines(path: Path, engines: Engines) -> list[Segment]:
    with open_recording(path) as container:
        return read_picture(container, container.streams.video[0], engines).segments


def speech(path: Path, engines: Engines) -> list[Segment]:
    with open_recording(path) as container:
        return read_sound(container, container.streams.audio[0], engines).segments


def a_frame_a_second(path: Path, engines: Engines) -> Counter[str]:
    lines: Counter[str] = Counter()
    second = 0
    with av.open(str(path)) as container:
        for frame in container.decode(video=0):
            if frame.time >= second:
                second += 1
                image = frame.to_ndarray(format="rgb24")
                read = engines.ocr.read_frame(image)
                lines.update(fold(line.text) for line in read if line.confidence >= LEGIBLE)
                engines.faces.find(image, upright=True)
    return lines


def compare_keyframes(engines: Engines) -> Comparison:
    ours, seconds = timed(lambda: [screen_lines(path, engines) for path in CLIPS])
    theirs, peer_seconds = timed(lambda: [a_frame_a_second(path, engines) for path in CLIPS])
    lasting = found = peer_found = 0
    for segments, counts in zip(ours, theirs, strict=True):
        lines = {text for text, count in counts.items() if count > 1}
        lines |= {fold(s.text) for s in segments if times(s)[1] - times(s)[0] >= 1}
        lasting += len(lines)
        found += _count_among(lines, [fold(segment.text) for segment in segments])
        peer_found += _count_among(lines, list(counts))
    return Comparison(
        "Video: on-screen text and faces",
        "the same engines on a frame a second",
        seconds,
        peer_seconds,
        f"{found} of {lasting} lines",
        f"{peer_found} of {lasting} lines",
    )


def compare_merges(clip: Sequence[subtitled.Cue], engines: Engines) -> list[Comparison]:
    heard, seen = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        for noise in ("clean", "noisy"):
            noisy = noise == "noisy"
            path = subtitled.build(Path(folder) / "clip.mkv", clip, noisy, noisy)
            heard[noise] = timed(lambda path=path: speech(path, engines))
            seen[noise] = timed(lambda path=path: screen_lines(path, engines))

    def errors(segments: Sequence[Segment]) -> str:
        truth, text = "".join(cue.text for cue in clip), "".join(s.text for s in segments)
        return f"{error_rate([truth], [text]):.1%}"

    comparisons = []
    for sound, picture in product(heard, seen):
        (spoken, hearing), (lines, seeing) = heard[sound], seen[picture]
        merged, merging = timed(lambda s=spoken, w=lines: merge(s, w, engines.settings))
        comparisons.append(
            Comparison(
                f"Video: merging {sound} speech with {picture} subtitles",
                "each source alone",
                hearing + seeing + merging,
                hearing + seeing,
                f"CER {errors(merged)}",
                f"CER {errors(spoken)} speech, {errors(lines)} screen",
            )
        )
    return comparisons


def run() -> list[Comparison]:
    engines = Engines()
    warm_up = DATA / "media/video/zh/animation_subtitled_3s.mp4"
    speech(warm_up, engines)
    screen_lines(warm_up, engines)
    language_model.load(engines.settings.zh_encoder)
    return [compare_keyframes(engines), *compare_merges(subtitled.cues()[::3], engines)]


def _count_among(lines: set[str], read: list[str]) -> int:
    return sum(
        bool(process.extractOne(line, read, scorer=fuzz.ratio, score_cutoff=80)) for line in lines
    )
