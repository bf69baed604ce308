"""The base models that are too large to ship. Everything else is installed with the package."""

from archivekg.domain.settings import Settings
from archivekg.models.hub import fetch_model, find_model


def _names(settings: Settings) -> tuple[str, ...]:
    return (
        settings.speech_model,
        settings.zh_encoder,
        settings.en_encoder,
        settings.en_language_model,
    )


def locate_models(settings: Settings) -> dict[str, str | None]:
    """Each model's folder on this machine, or None."""
    folders = {name: find_model(name) for name in _names(settings)}
    return {name: str(folder) if folder else None for name, folder in folders.items()}


def download_models(settings: Settings) -> None:
    from archivekg.preprocessing.speech.convert import prepare

    for name in _names(settings):
        fetch_model(name)
    prepare(settings.speech_model)
