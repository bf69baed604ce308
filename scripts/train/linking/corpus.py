"""The train and dev sets. Each is a list of archives, and an archive a list of drafts."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from archivekg.alignment.frequencies import Frequencies
from archivekg.alignment.names import read_name
from scripts.shared_data import rows
from scripts.train.linking import sources
from scripts.train.linking.casting import Casting
from scripts.train.linking.drafts import Draft, Story

Archives = list[list[Draft]]
DOCRED = ("text/re-docred/dev", "text/docred-entities/all")
_COMMON_NAMES = [
    f"{given} {surname}" for given in ("John", "James", "William") for surname in ("Brown", "Jones")
]
_CHINESE = ("text/msra-ner/train", "text/duie1/train", "text/resume-ner/train")


def count_frequencies() -> Frequencies:
    drafts = [story.draft for name in DOCRED for story in sources.articles(name)]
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
    """Runs of news sentences, as documents: those richest in names, foreign people's above all."""
    runs = (sum(sentences[i + 1 : i + 4], sentences[i]) for i in range(0, len(sentences) - 4, 4))

    def richness(run: Draft) -> float:
        return len(run.names) / (len(run.text) + 100) + 0.02 * ("·" in run.text)

    for run in sorted(runs, key=richness, reverse=True)[: count * 4 : 4]:
        report = sources.join_short_forms(run)
        yield Story(report, report.names[0].entity)


def _stories(split: str) -> list[Story]:
    further = list(sources.articles(DOCRED[1]))
    stories = [
        *(s for i, s in enumerate(sources.articles(DOCRED[0])) if i % 3 or s.type == "Person"),
        *(story for story in further if story.type == "Person"),
        *sources.biographies("train"),
        *list(sources.resumes("train"))[:380],
        *_reports(list(sources.sentences("text/msra-ner/train")), 300),
    ]
    facts = [
        draft
        for name in ("text/duie1/train", "text/duie2/train")
        for draft in sources.sentences(name)
        if len({named.entity for named in draft.names}) < len(draft.names) or len(draft.facts) > 2
    ]
    stories += [Story(draft, draft.names[0].entity) for draft in facts[::2] if draft.names]
    return _share(sources.join_aliases(stories), split)


def _pseudonyms(split: str, events: Archives, random: Random) -> list[Draft]:
    """Things that recur in real, separate texts, given a few common names to share.

    The parts of one story are more alike than a person's real records. These are not.
    """
    texts = defaultdict(list)
    for story in (story for name in DOCRED for story in sources.articles(name)):
        for entity in {n.entity for n in story.draft.names if n.type in ("Person", "Organization")}:
            texts[entity].append(story.draft)
    recurring = _share(sorted(e for e, found in texts.items() if 2 < len(found) < 9)[::2], split)
    cases = [(entity, texts[entity][:4]) for entity in recurring[:50]]
    for event in events:
        counts = Counter(e for draft in event for e in dict.fromkeys(n.entity for n in draft.names))
        entity = counts.most_common(1)[0][0]
        cases.append((entity, [draft for draft in event if draft.spellings(entity)][:5]))
    drafts = []
    for entity, found in cases:
        pseudonym = random.choice(_COMMON_NAMES)
        for draft in found:
            names = (replace(n, type="Person") for n in draft.names if n.entity == entity)
            drafts.append(Draft(draft.text, tuple(names)).rewrite(lambda *_, new=pseudonym: new))
    return random.sample(drafts, len(drafts))


def archives(split: str, frequencies: Frequencies) -> dict[str, Archives]:
    random, stories = Random(split), _stories(split)
    generated = [draft for draft in Casting(random, stories, frequencies).records() if draft.names]
    random.shuffle(generated)
    places = {s.draft.spelling(n) for s in stories for n in s.draft.names if n.type == "Place"}
    letters = list(sources.letters("frus1882", places))
    events = sources.news(split)
    return {
        "generated": [generated],
        "pseudonyms": [_pseudonyms(split, events, random)],
        "letters": [letters[:150] if split == "train" else letters[-50:]],
        "ecbplus_en": events,
        **{
            name: [_share(list(sources.linked(name)), split)]
            for name in ("wiki_fair_en", "kore50_en", "cndbpedia_short_zh")
        },
    }
