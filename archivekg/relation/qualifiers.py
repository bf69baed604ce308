"""Adds to a sentence's relations the position and the time that qualify them."""

from collections.abc import Iterator, Mapping, Sequence

from archivekg.domain.labelled import Triple
from archivekg.domain.mentions import Mention

# Things that happen at a time. A date beside "lives in" or "parent of" is about something else.
_OCCASIONS = {"met_with", "visited", "participated_in", "founded", "authored", "educated_at"}
# A date in one of these tells when that other relation of the same head, or tail, happened.
_HEAD_DATED_BY = {"born_in": "born_on", "held_in": "held_on"}
_TAIL_DATED_BY = {"founded": "founded_on", "participated_in": "held_on"}


def qualify(
    mentions: Sequence[Mention], triples: Mapping[Triple, float]
) -> Iterator[tuple[Triple, int | None, int | None]]:
    """Each triple with its Position and Date mention, where the sentence leaves no doubt."""

    def tails(head: int, relation: str | None) -> list[int]:
        return [t for h, r, t in triples if (h, r) == (head, relation)]

    dates = [i for i, mention in enumerate(mentions) if mention.type == "Date"]
    claimed = {tail for _, _, tail in triples}
    for triple in triples:
        head, relation, tail = triple
        posts = tails(head, "holds_position") if relation == "works_for" else []
        posts = [post for post in posts if tail in tails(post, "position_in")]
        times = tails(head, _HEAD_DATED_BY.get(relation)) + tails(
            tail, _TAIL_DATED_BY.get(relation)
        )
        if mentions[tail].type == "Date":
            times = [tail]
        elif not times and relation in _OCCASIONS and not claimed.intersection(dates):
            times = dates
        yield triple, posts[0] if posts else None, times[0] if len(times) == 1 else None
