"""Prints each stage's speed as a ratio to its peer's, as a Markdown table."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from scripts.benchmark.measure import run_stage

STAGES = (
    *("speech", "video", "ocr", "faces", "documents", "text_analysis"),
    *("extraction", "alignment", "reasoning", "neo4j_sync"),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmark", description=__doc__)
    parser.add_argument("stages", nargs="*", help=f"any of {', '.join(STAGES)}; all by default")
    stages = parser.parse_args().stages or STAGES
    if unknown := set(stages) - set(STAGES):
        parser.error(f"no such stage: {', '.join(sorted(unknown))}")
    print("| Work | Peer | Seconds | Peer's | Ratio | Accuracy | Peer's |")
    print("|---|---|--:|--:|--:|---|---|")
    for stage in stages:
        # A process a stage, so that none inherits another's threads or warm caches.
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
            found = process.submit(run_stage, stage).result()
        for c in found:
            times = f"{c.seconds:.2f} | {c.peer_seconds:.2f} | {c.peer_seconds / c.seconds:.2f}x"
            print(
                f"| {c.work} | {c.peer} | {times} | {c.accuracy} | {c.peer_accuracy} |", flush=True
            )


if __name__ == "__main__":
    main()
