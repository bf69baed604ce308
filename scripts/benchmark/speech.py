"""Speech recognition against faster-whisper at its defaults.

Both run the same converted model on the same threads, and are timed from file to text, one file
at a time. archivekg runs in a worker, as in an ingest, and so with its allocator settings.
The sets are all of `librispeech` and `aishell`, and the long LJ Speech recording.
Errors are pooled over a set: words for English and characters for Mandarin, after folding case
and script and dropping punctuation. Numbers are compared as each side writes them.
"""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

import jiwer
from faster_whisper import WhisperModel

from archivekg.domain.script import HAN
from archivekg.domain.settings import Settings, thread_budget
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


def scored(truths: dict[Path, str], timings: Sequence[tuple[str, float]]) -> tuple[str, float]:
    texts, seconds = zip(*timings, strict=True)
    name = "CER" if HAN.search(next(iter(truths.values()))) else "WER"
    return f"{name} {error_rate(list(truths.values()), texts):.1%}", sum(seconds)


def _transcribe(path: Path, name: str, engines: Engines) -> tuple[str, float]:
    return timed(lambda: " ".join(s.text for s in read_recording(path, engines).segments))


def ours(paths: Iterable[Path]) -> list[tuple[str, float]]:
    files = [(path, path.name) for path in (WARM_UP, *paths)]
    return list(run_on_files(_transcribe, files, Engines(), workers=1))[1:]


def run() -> list[Comparison]:
    model = WhisperModel(str(prepare(Settings().speech_model)), cpu_threads=thread_budget())

    def peer(path: Path) -> tuple[str, float]:
        return timed(lambda: " ".join(s.text for s in model.transcribe(str(path))[0]))

    peer(WARM_UP)
    comparisons = []
    for prefix, work in SETS.items():
        truths = transcripts(prefix)
        accuracy, seconds = scored(truths, ours(truths))
        peer_accuracy, peer_seconds = scored(truths, [peer(path) for path in truths])
        comparisons.append(
            Comparison(
                f"Speech: {work}", "faster-whisper", seconds, peer_seconds, accuracy, peer_accuracy
            )
        )
    return comparisons
