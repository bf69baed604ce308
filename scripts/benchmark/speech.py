"""Speech recognition against faster-whisper at its defaults.

Both run the same converted model on the same cores, and are timed from files to text. The peer
takes one file at a time on every core. archivekg runs as it does in an ingest: in its default
number of workers, with their allocator settings. The sets are all of `librispeech` and `aishell`,
and the long LJ Speech recording. Errors are pooled over a set: words for English and characters
for Mandarin, after folding case and script and dropping punctuation. Numbers are compared as each
side writes them.
"""

import csv
import time
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import jiwer
from faster_whisper import WhisperModel

from archivekg.domain.script import HAN
from archivekg.domain.settings import Settings, thread_budget
from archivekg.pipeline.run import default_workers
from archivekg.pipeline.workers import run_on_files
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.speech.convert import prepare
from archivekg.preprocessing.speech.phonetics import units
from archivekg.preprocessing.video.reader import read_recording
from scripts.benchmark.measure import Comparison, timed
from scripts.shared_data import DATA

SPEECH = DATA / "media" / "speech"
WARM_UP = SPEECH / "zh/misc/IT0011W0001.wav"
SETS = {
    "en/librispeech/": "English clips (librispeech)",
    "zh/aishell/": "Mandarin clips (aishell)",
    "en/long/": "a long English recording (LJ Speech)",
}


def transcripts(prefix: str) -> dict[Path, str]:
    with (SPEECH / "transcripts.tsv").open(encoding="utf-8") as lines:
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {SPEECH / row["file"]: row["text"] for row in rows if row["file"].startswith(prefix)}


def error_rate(truths: Sequence[str], texts: Sequence[str]) -> float:
    def plain(text: str) -> str:
        return " ".join(unit.key for unit in units(text))

    return jiwer.wer([plain(truth) for truth in truths], [plain(text) for text in texts])


def scored(truths: dict[Path, str], texts: Sequence[str]) -> str:
    name = "CER" if HAN.search(next(iter(truths.values()))) else "WER"
    return f"{name} {error_rate(list(truths.values()), texts):.1%}"


def _transcribe(path: Path, name: str, engines: Engines) -> tuple[str, float, float]:
    started = time.monotonic()
    text = " ".join(segment.text for segment in read_recording(path, engines).segments)
    return text, started, time.monotonic()


def ours(paths: Collection[Path]) -> tuple[Sequence[str], float]:
    workers = min(default_workers(), len(paths))
    files = [(path, path.name) for path in (*[WARM_UP] * workers, *paths)]
    results = list(run_on_files(_transcribe, files, Engines(), workers))[workers:]
    texts, starts, ends = zip(*results, strict=True)
    return texts, max(ends) - min(starts)


def run() -> list[Comparison]:
    model = WhisperModel(str(prepare(Settings().speech_model)), cpu_threads=thread_budget())

    def peer(paths: Iterable[Path]) -> tuple[Sequence[str], float]:
        heard = (model.transcribe(str(path))[0] for path in paths)
        return timed(lambda: [" ".join(segment.text for segment in found) for found in heard])

    peer([WARM_UP])
    comparisons = []
    for prefix, work in SETS.items():
        truths = transcripts(prefix)
        (texts, seconds), (peer_texts, peer_seconds) = ours(truths), peer(truths)
        accuracy, peer_accuracy = scored(truths, texts), scored(truths, peer_texts)
        comparisons.append(
            Comparison(
                f"Speech: {work}", "faster-whisper", seconds, peer_seconds, accuracy, peer_accuracy
            )
        )
    return comparisons
