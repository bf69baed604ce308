"""Chooses the name that an entity goes by, from the ways its records spell it."""

from collections import Counter
from collections.abc import Mapping

from archivekg.domain.script import HAN, fold


def ranked_names(counts: Mapping[str, int]) -> list[str]:
    """Best first. A full name beats a bare surname, and a usual spelling beats a misreading."""
    uses: Counter[str] = Counter()
    for name, count in counts.items():
        uses[fold(name)] += count

    def merit(name: str) -> tuple[float, bool, int, str]:
        # A Han character says about as much as four letters.
        length = len(name) + 3 * len(HAN.findall(name))
        return -uses[fold(name)] * length**4, name.isupper(), -counts[name], name

    return sorted(counts, key=merit)
