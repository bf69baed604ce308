"""Runs image networks on the processor through OpenVINO."""

import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from archivekg.domain.errors import ModelUnavailable
from archivekg.domain.settings import thread_budget
from archivekg.preprocessing.pages.geometry import Pixels

# OpenVINO imports its model converter if it can, and that import sends a usage report.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]
import openvino as openvino  # noqa: E402

Floats = NDArray[np.float32]
Item = TypeVar("Item")
Result = TypeVar("Result")


def package_file(package: str, name: str) -> Path:
    """A data file of an installed package, found without running the package's code."""
    spec = find_spec(package)
    if spec is None or spec.origin is None:
        raise ModelUnavailable(f"the package {package} is not installed; it holds {name}")
    return Path(spec.origin).parent / name


def read_ocr_model(path: Path) -> Any:
    """A PP-OCR model, changed to take BGR bytes."""
    try:
        model = openvino.Core().read_model(path)
    except RuntimeError as error:
        raise ModelUnavailable(f"the OCR model {path} is missing or is not an ONNX file") from error
    steps = openvino.preprocess.PrePostProcessor(model)
    steps.input().tensor().set_element_type(openvino.Type.u8).set_layout(openvino.Layout("NHWC"))
    steps.input().model().set_layout(openvino.Layout("NCHW"))
    steps.input().preprocess().convert_element_type(openvino.Type.f32).mean(127.5).scale(127.5)
    return steps.build()


class Network:
    """One model, run on several inputs at once.

    Each input gets one thread. That scales better than sharing a small input among threads, and
    the result cannot depend on how many there are.
    """

    def __init__(self, model: Any) -> None:
        core = openvino.Core()
        self._threads = thread_budget()
        has_bf16 = "BF16" in core.get_property("CPU", "OPTIMIZATION_CAPABILITIES")
        compiled = core.compile_model(
            model,
            "CPU",
            {
                "INFERENCE_PRECISION_HINT": "bf16" if has_bf16 else "f32",
                "INFERENCE_NUM_THREADS": self._threads,
                "NUM_STREAMS": self._threads,
                "ENABLE_HYPER_THREADING": True,
                # Pinned workers would all crowd onto the first cores.
                "ENABLE_CPU_PINNING": False,
            },
        )
        self._has_run = False
        self._idle: SimpleQueue[Any] = SimpleQueue()
        for _ in range(self._threads):
            self._idle.put(compiled.create_infer_request())

    def map(
        self,
        items: Iterable[Item],
        prepare: Callable[[Item], Pixels],
        finish: Callable[[Floats], Result],
    ) -> list[Result]:
        """`finish` must copy what it keeps: the output's memory is used again."""

        def run(item: Item) -> Result:
            pixels = np.ascontiguousarray(prepare(item))[None]
            request = self._idle.get()
            try:
                return finish(request.infer(pixels, share_inputs=True, share_outputs=True)[0][0])
            finally:
                self._idle.put(request)

        items = list(items)
        if self._threads == 1 or len(items) < 2:
            return [run(item) for item in items]
        # OpenVINO sets up its bridge to numpy on first use, and two threads doing so deadlock.
        rest = iter(items)
        first = [] if self._has_run else [run(item) for item in islice(rest, 1)]
        self._has_run |= bool(first)
        with ThreadPoolExecutor(self._threads) as pool:
            return [*first, *pool.map(run, rest)]
