"""Speech recognition against faster-whisper at its defaults.

Both run the same converted model on the same threads, and are timed from file to text, one file
at a time. The sets are all of `librispeech` and `aishell`, and the long LJ Speech recording.
Errors are pooled over a set: words for English and characters for Mandarin, after folding case
and script and dropping punctuation. Numbers are compared as each side writes them.
"""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path

import jiwer
from faster_whisper import WhisperModel

from archivekg.domain.settings import thread_budget
from archivekg.preprocessing.engines import Engines
from archivekg.preprocessing.speech.convert import prepare
from archivekg.preprocessing.speech.phonetics import units
from archivekg.preprocessing.video.reader import read_recording
from scripts.benchmark.measure import Comparison, timed
from scripts.shared_data import DATA

SPEECH = DATA / "media" / "speech"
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


def measure(transcribe: Callable[[Path], str], prefix: str) -> tuple[str, float]:
    truths = transcripts(prefix)
    texts, seconds = timed(lambda: [transcribe(path) for path in truths])
    name = "CER" if prefix.startswith("zh") else "WER"
    return f"{name} {error_rate(list(truths.values()), texts):.1%}", seconds


def run() -> list[Comparison]:
    engines = Engines()
    model = WhisperModel(str(prepare(engines.settings.speech_model)), cpu_threads=thread_budget())

    def ours(path: Path) -> str:
        return " ".join(segment.text for segment in read_recording(path, engines).segments)

    def peer(path: Path) -> str:
        return " ".join(segment.text for segment in model.transcribe(str(path))[0])

    for transcribe in (ours, peer):
        transcribe(SPEECH / "zh/misc/IT0011W0001.wav")
    comparisons = []
    for prefix, work in SETS.items():
        accuracy, seconds = measure(ours, prefix)
        peer_accuracy, peer_seconds = measure(peer, prefix)
        comparisons.append(
            Comparison(
                f"Speech: {work}", "faster-whisper", seconds, peer_seconds, accuracy, peer_accuracy
            )
        )
    return comparisons
