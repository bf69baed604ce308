"""Converts a Whisper checkpoint to CTranslate2's format, once for each machine."""

import shutil
from pathlib import Path

from filelock import FileLock

from archivekg.domain.errors import ModelUnavailable
from archivekg.domain.ids import stable_id
from archivekg.models import hub


def prepare(model_name: str) -> Path:
    """The folder of the converted model, fetched and converted first if need be."""
    source = hub.fetch_model(model_name)
    # Sizes and times of the weights, so that a folder with new weights is converted again.
    weights = [
        (f.stat().st_size, f.stat().st_mtime_ns) for f in sorted(source.glob("*.safetensors"))
    ]
    if not weights:
        raise ModelUnavailable(f"the speech model {model_name} has no weights in safetensors")
    target = hub.cache_folder() / stable_id("whisper", source.resolve(), weights)
    if target.is_dir():
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.is_dir():
            partial = target.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            try:
                _convert(source, partial)
            except (OSError, ValueError) as error:
                shutil.rmtree(partial, ignore_errors=True)
                raise ModelUnavailable(
                    f"the speech model {model_name} could not be converted: {error}"
                ) from error
            partial.rename(target)
    return target


def _convert(source: Path, target: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    hub.quiet_transformers()
    converter = TransformersConverter(
        str(source), copy_files=["tokenizer.json", "preprocessor_config.json"]
    )
    converter.convert(str(target), quantization="int8")
