"""Where models come from: the hub, a folder, or the weights shipped in this package."""

import os
from pathlib import Path

from platformdirs import user_cache_path

from archivekg.domain.errors import ModelUnavailable

SHIPPED = Path(__file__).parent / "weights"
# Safetensors only: a pickled checkpoint can run code when it is loaded.
_FILES = ["*.json", "*.txt", "model.safetensors", "model-*.safetensors"]


def cache_folder() -> Path:
    """Holds what is derived from base models, such as a converted Whisper."""
    return Path(os.environ.get("ARCHIVEKG_CACHE") or user_cache_path("archivekg"))


def find_model(name: str) -> Path | None:
    """The model's folder, if it is on this machine. Never uses the network."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        config = try_to_load_from_cache(name, "config.json")
    except HFValidationError as error:
        raise ModelUnavailable(f"{name} is neither a folder nor a model name") from error
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return folder if any(folder.glob("model*.safetensors")) else None


def fetch_model(name: str) -> Path:
    """The model's folder, downloaded first if need be."""
    if folder := find_model(name):
        return folder
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
    except Exception as error:
        raise ModelUnavailable(
            f"the model {name} is not on this machine and could not be downloaded "
            f"({type(error).__name__}). Run `archivekg models download` where there is a network, "
            "or set the model to a folder; see docs/models.md"
        ) from error


def quiet_transformers() -> None:
    """Its loading reports and progress bars would be mixed into ours."""
    from transformers.utils import logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
