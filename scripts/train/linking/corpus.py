"""The train and dev sets. Each is a list of archives, and an archive a list of drafts."""

from collections.abc import Iterator
from random import Random

from archivekg.alignment.frequencies import Frequencies
from archivekg.alignment.names import read_name
from scripts.shared_data import rows
from scripts.train.linking import sources
from scripts.train.linking.casting import Casting
from scripts.train.linking.drafts import Draft, Story

Archives = list[list[Draft]]
_DOCRED = ("text/re-docred/dev", "text/docred-entities/all")
_CHINESE = ("text/msra-ner/train", "text/duie1/train", "text/resume-ner/train")


def count_frequencies() -> Frequencies:
    drafts = [story.draft for name in _DOCRED for story in sources.articles(name)]
    drafts += [draft for name in _CHINESE for draft in sources.sentences(name)]
    people = {
        named.entity: draft.spelling(named)
        for draft in drafts
        for named in sorted(draft.names, key=lambda named: named.end - named.start)
        if named.type == "Person"
    }
    texts = [draft.text for draft in drafts]
    for name in ("text/kbp37/train", "text/knowledgenet/train", "text/state-of-the-union/all"):
        texts += [row["text"][:20_000] for row in rows(name)]
    names = (read_name(spelling, "Person") for spelling in people.values())
    return Frequencies.count(texts, (name for name in names if name.given))


def _share(items: list, split: str) -> list:
    """Every fifth is dev."""
    return [item for i, item in enumerate(items) if (i % 5 == 0) == (split == "dev")]


def _reports(sentences: list[Draft], count: int) -> Iterator[Story]:
    """Runs of news sentences, as documents."""
    for start in range(0, len(sentences) - 8, len(sentences) // count):
        report = sum(sentences[start + 1 : start + 8], sentences[start])
        if len(report.names) > 5:
            yield Story(report, report.names[0].entity)


def _stories(split: str) -> list[Story]:
    further = list(sources.articles(_DOCRED[1]))
    stories = [
        *sources.articles(_DOCRED[0]),
        *(story for story in further if story.type == "Person"),
        *sources.biographies("train"),
        *list(sources.resumes("train"))[:450],
        *_reports(list(sources.sentences("text/msra-ner/train")), 330),
    ]
    facts = [
        draft
        for name in ("text/duie1/train", "text/duie2/train")
        for draft in sources.sentences(name)
        if len({named.entity for named in draft.names}) < len(draft.names) or len(draft.facts) > 2
    ]
    stories += [Story(draft, draft.names[0].entity) for draft in facts[::2] if draft.names]
    return _share(stories, split)


def archives(split: str, frequencies: Frequencies) -> dict[str, Archives]:
    random, stories = Random(split), _stories(split)
    generated = [draft for draft in Casting(random, stories, frequencies).records() if draft.names]
    random.shuffle(generated)
    places = {s.draft.spelling(n) for s in stories for n in s.draft.names if n.type == "Place"}
    letters = list(sources.letters("frus1882", places))
    return {
        "generated": [generated],
        "letters": [letters[:150] if split == "train" else letters[-50:]],
        "ecbplus_en": sources.news("train") if split == "train" else sources.news("dev"),
        **{
            name: [_share(list(sources.linked(name)), split)]
            for name in ("wiki_fair_en", "kore50_en", "cndbpedia_short_zh")
        },
    }
