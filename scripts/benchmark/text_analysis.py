"""Summaries, keywords and topics, each against the best-known library for the job.

English: the bodies of 12 `covid-papers`, against summa's summary and keywords. A summary is
scored by ROUGE-1 F1 against the paper's abstract, which neither is shown. summa is asked for as
many words as ours has. archivekg's time is all of `describe`, from cleaning to the date.

Chinese: 6 provincial work reports without their numbered headings, against jieba's TextRank.
The score is the share of the ten keywords that stand in those headings. archivekg's time is
again all of `describe`, summary included; jieba gives keywords alone.

Topics: 100,000 generated records, each mainly on one of 50 subjects, fitted and assigned,
against gensim's LdaModel at its defaults with as many topics. Purity is the share of records
whose first topic is mostly made of records on their subject.
"""

import re
from collections import Counter, defaultdict
from statistics import fmean

import numpy as np

from archivekg.domain.records import Reading, Segment
from archivekg.preprocessing.text.describe import Description, describe
from archivekg.preprocessing.text.topics import MOST_TOPICS, fit
from scripts.benchmark.measure import Comparison, timed
from scripts.shared_data import rows

PAPERS = 12
REPORTS = 6
RECORDS = 100_000
_HEADING = re.compile(
    r"^(?:[一二三四五六七八九十]+、|（[一二三四五六七八九十]+）)[^。\n]*。?", re.MULTILINE
)


def run() -> list[Comparison]:
    return [_english(), _chinese(), _topics()]


def _described(text: str) -> Description:
    return describe(Reading("document", [Segment(line) for line in text.split("\n")]), "text.txt")


def papers() -> list[tuple[str, str]]:
    """Each paper's abstract and body."""
    parts = (
        re.search(r"Abstract: (.{300,}?)\n+Text: (.{5000,})", row["text"], re.DOTALL)
        for row in rows("text/covid-papers/all")
    )
    return [(match[1], match[2]) for match in parts if match]


def rouge(summary: str, abstract: str) -> float:
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (summary, abstract))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def _english() -> Comparison:
    from summa import keywords, summarizer

    abstracts, bodies = zip(*papers()[:PAPERS], strict=True)

    def peer(body: str, summary: str) -> str:
        keywords.keywords(body, words=10)
        return summarizer.summarize(body, words=len(summary.split()))

    _described(bodies[0][:2000])
    ours, seconds = timed(lambda: [_described(body).summary for body in bodies])
    theirs, peer_seconds = timed(lambda: list(map(peer, bodies, ours)))
    scores = (f"ROUGE-1 {fmean(map(rouge, found, abstracts)):.3f}" for found in (ours, theirs))
    return Comparison("English summary and keywords", "summa", seconds, peer_seconds, *scores)


def _chinese() -> Comparison:
    import jieba
    import jieba.analyse

    jieba.setLogLevel("ERROR")
    reports = [row["text"] for row in rows("text/provincial-work-reports-2026/all")[:REPORTS]]
    headings = ["\n".join(_HEADING.findall(report)) for report in reports]
    bodies = [_HEADING.sub("", report) for report in reports]

    def score(found: list) -> str:
        hits = [word in text for words, text in zip(found, headings, strict=True) for word in words]
        return f"{fmean(hits):.0%} in headings"

    _described(bodies[0][:500])
    jieba.analyse.textrank(bodies[0][:500])
    ours, seconds = timed(lambda: [_described(body).keywords for body in bodies])
    theirs, peer_seconds = timed(lambda: [jieba.analyse.textrank(body, 10) for body in bodies])
    return Comparison(
        "Chinese keywords", "jieba", seconds, peer_seconds, score(ours), score(theirs)
    )


def planted_records(count: int, subjects: int) -> tuple[list[dict[str, int]], list[int]]:
    """Bags of 30 words: 60% from the record's subject, 15% from another, 25% from a common pool."""
    chance = np.random.default_rng(0)
    main, other = chance.integers(subjects, size=(2, count, 1))
    draw = chance.random((count, 30))
    pools = np.where(draw < 0.6, main, np.where(draw < 0.75, other, subjects))
    # Within a pool of 200, a word's frequency falls with its rank, as in real text.
    numbers = pools * 200 + (200 ** chance.random(draw.shape)).astype(int)
    names = [f"word{number}" for number in range((subjects + 1) * 200)]
    bags = [dict(Counter(map(names.__getitem__, row))) for row in numbers.tolist()]
    return bags, main.ravel().tolist()


def purity(topics: list[int | None], subjects: list[int]) -> float:
    """A record with no topic counts as wrong."""
    members = defaultdict(Counter)
    for topic, subject in zip(topics, subjects, strict=True):
        if topic is not None:
            members[topic][subject] += 1
    return sum(max(counts.values()) for counts in members.values()) / len(subjects)


def _topics() -> Comparison:
    from gensim.corpora import Dictionary
    from gensim.models import LdaModel

    bags, subjects = planted_records(RECORDS, MOST_TOPICS)
    dictionary = Dictionary(map(list, bags))
    corpus = [[(dictionary.token2id[word], n) for word, n in bag.items()] for bag in bags]

    def peer() -> list:
        model = LdaModel(corpus, MOST_TOPICS, dictionary, random_state=0)
        return model.inference(corpus)[0].argmax(axis=1).tolist()

    assigned, seconds = timed(lambda: fit(bags).assign(bags))
    theirs, peer_seconds = timed(peer)
    ours = [topics[0][0] if topics else None for topics in assigned]
    scores = (f"purity {purity(found, subjects):.3f}" for found in (ours, theirs))
    work = f"Topics of {RECORDS:,} records"
    return Comparison(work, "gensim LdaModel", seconds, peer_seconds, *scores)
