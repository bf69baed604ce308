"""One step from a domain value towards JSON, for use as `json.dumps(..., default=plain)`."""

from typing import Any

from archivekg.domain.dates import DateRange


def plain(value: Any) -> dict[str, Any]:
    """A dataclass's fields by name."""
    if isinstance(value, DateRange):
        earliest, latest = value.earliest.isoformat(), value.latest.isoformat()
        return {"original": value.original, "earliest": earliest, "latest": latest}
    return {name: getattr(value, name) for name in value.__dataclass_fields__}
