"""Reads the shared sets as drafts. A set with no links across texts is linked by full name."""

import re
from collections import defaultdict
from collections.abc import Iterator

from archivekg.alignment.names import known_as, read_name
from archivekg.alignment.resemblance import initials
from scripts.shared_data import rows
from scripts.train.linking.drafts import Draft, Named, Story

TYPES = {
    label: kind
    for kind, labels in {
        "Person": "PER 人物 历史人物 娱乐人物 NAME",
        "Place": "LOC 地点 国家 行政区 城市",
        "Organization": "ORG 企业 学校 机构 出版社",
        "Date": "TIME",
        "Position": "TITLE",
        "Event": "",
        "Work": "MISC 影视作品 歌曲 图书作品 书籍 音乐专辑 网络小说 电视综艺",
    }.items()
    for label in (kind, *labels.split())
}
RELATIONS = {
    label: relation
    for relation, labels in {
        "born_on": "P569 出生日期 DATE_OF_BIRTH",
        "died_on": "P570 DATE_OF_DEATH",
        "born_in": "P19 出生地 PLACE_OF_BIRTH",
        "works_for": "P108 P463 P102 P54 EMPLOYEE_OR_MEMBER_OF POLITICAL_AFFILIATION",
        "educated_at": "P69 毕业院校 EDUCATED_AT",
        "spouse_of": "P26 妻子 丈夫 SPOUSE",
        "located_in": "P131 P159 总部地点",
    }.items()
    for label in (relation, *labels.split())
}
_TAIL_TYPES = {"born_on": "Date", "died_on": "Date", "born_in": "Place", "spouse_of": "Person"}
_PRONOUNS = ("he", "she", "his", "her", "him", "i")
_PROPER = re.compile(r"(?:(?:in|at|of|near|from|the|a) )*((?:[A-Z]\S*)(?: (?:[A-Z]\S*|of|\.))*)")
_ADDRESSED = re.compile(
    r"\b(?:Mr\.|Lord|Earl|Señor|Count|General|Sir) "
    r"((?:[A-Z]\. ?|[A-Z][a-z]+ (?=[A-Z]))*[A-Z][a-z]+)|^((?:[A-Z]+\.? )+[A-Z]{3,})\.$",
    re.MULTILINE,
)
# DocRED marks these, and links them to their country only at times. The ontology has none.
_ADJECTIVE = re.compile(r"(?:[A-Z]\w+ )?\w+(?:[ie]ans?|[cmr]ans?|ese|ish|ench|utch|aeli|ic)|Soviet")


def by_name(spellings: list[str], kind: str) -> str:
    names = [read_name(spelling, kind) for spelling in spellings]
    fullest = max((name.core for name in names), key=len)
    return f"person {fullest}" if kind == "Person" else max(map(known_as, names)) or fullest


def _labelled(row: dict, clusters: list) -> tuple[Draft, list[str | None]]:
    """The draft, and the entity of each of the row's spans."""
    text, spans = row["text"], row["entities"]
    members = defaultdict(list)
    for span, cluster in zip(spans, clusters, strict=True):
        members[cluster].append(span)
    ids = {}
    for cluster, group in members.items():
        if kind := TYPES.get(group[0]["label"]):
            spellings = [text[span["start"] : span["end"]] for span in group]
            # A lone English given name or surname says nothing beyond its own text.
            lone = kind == "Person" and all(s.isascii() and " " not in s for s in spellings)
            ids[cluster] = kind, by_name(spellings, kind) + (f" in {row['id']}" if lone else "")
    entities = [ids[cluster][1] if cluster in ids else None for cluster in clusters]
    names = [
        Named(span["start"], span["end"], *ids[cluster])
        for span, cluster in zip(spans, clusters, strict=True)
        if cluster in ids
        and (
            ids[cluster][0] == "Person"
            or not _ADJECTIVE.fullmatch(text, span["start"], span["end"])
        )
    ]
    facts = [
        (entities[r["head"]], RELATIONS[r["label"]], entities[r["tail"]])
        for r in row.get("relations", ())
        if r["label"] in RELATIONS
    ]
    return Draft.of(text, names, facts), entities


def join_short_forms(report: Draft) -> Draft:
    """In one report, a name that shortens just one other of its type is taken to mean it."""
    names = {(report.spelling(n), n.type): n.entity for n in report.names if n.type != "Place"}
    for (short, kind), entity in names.items():
        pattern = f"{re.escape(short)}.+|.+{re.escape(short)}"
        if kind != "Person":
            pattern = ".*".join(map(re.escape, ("", *short))) + "(?:员会)?"
        fuller = {e for (n, k), e in names.items() if k == kind and re.fullmatch(pattern, n)}
        if len(fuller := fuller - {entity}) == 1:
            report = report.relabel(entity, fuller.pop())
    return report


def _join_acronyms(draft: Draft, subject: str) -> Draft:
    """DocRED often leaves an acronym out of the cluster of the name that it stands for."""
    names = [(read_name(draft.spelling(n), n.type), n) for n in draft.names if n.type != "Person"]
    spelt_out = {short: named.entity for name, named in names for short in initials(name)}
    for name, named in names:
        if name.acronym and name.key in spelt_out and named.entity == name.key != subject:
            draft = draft.relabel(named.entity, spelt_out[name.key])
    return draft


def join_aliases(stories: list[Story]) -> list[Story]:
    """A place or body that one text names only briefly is the one that another names in full."""
    bearers = defaultdict(set)
    for story in stories:
        for named in story.draft.names:
            if named.type in ("Place", "Organization", "Work"):
                bearers[by_name([story.draft.spelling(named)], named.type)].add(named.entity)
    fuller = {name: min(ids - {name}) for name, ids in bearers.items() if len(ids - {name}) == 1}
    fuller = {name: entity for name, entity in fuller.items() if entity not in fuller}
    joined = []
    for story in stories:
        draft = _join_acronyms(story.draft, story.subject)
        for entity in {named.entity for named in draft.names} & fuller.keys():
            draft = draft.relabel(entity, fuller[entity])
        joined.append(Story(draft, fuller.get(story.subject, story.subject)))
    return joined


def articles(name: str) -> Iterator[Story]:
    """DocRED's Wikipedia articles, whose first mention is their subject."""
    for row in rows(name):
        draft, _ = _labelled(row, [span["cluster"] for span in row["entities"]])
        if draft.names:
            yield Story(draft, draft.names[0].entity)


def sentences(name: str) -> Iterator[Draft]:
    """A stated short form (简称) is the entity that it shortens."""
    for row in rows(name):
        clusters, spans = list(range(len(row["entities"]))), list(row["entities"])
        for relation in row.get("relations", ()):
            if relation["label"] in ("简称", "also_known_as"):
                clusters[relation["tail"]] = clusters[relation["head"]]
                spans[relation["tail"]] = spans[relation["tail"]] | {
                    "label": spans[relation["head"]]["label"]
                }
        yield _labelled(row | {"entities": spans}, clusters)[0]


def resumes(split: str) -> Iterator[Story]:
    """The set is one run of sentences, in which each name starts the next person's career."""
    lives: list[Draft] = []
    for draft in sentences(f"text/resume-ner/{split}"):
        if draft.names and draft.names[0].type == "Person" and draft.names[0].start == 0:
            lives.append(draft)
        elif lives:
            lives[-1] += draft
    for life in lives:
        subject = life.names[0].entity
        relations = {"Organization": "works_for", "Position": "holds_position"}
        facts = [(subject, relations[n.type], n.entity) for n in life.names if n.type in relations]
        yield Story(Draft.of(life.text, list(life.names), facts), subject)


def biographies(split: str) -> Iterator[Story]:
    """KnowledgeNet's sentences about one person, with the person's pronouns as their surname."""
    documents = defaultdict(list)
    for row in rows(f"text/knowledgenet/{split}"):
        documents[row["doc"]].append(row)
    for document, passages in documents.items():
        life = Draft("", ())
        for row in sorted(passages, key=lambda row: int(row["id"].split("-")[1])):
            life += _passage(row, document)
        full = [s for s in life.spellings(document) if " " in s and s.istitle()]
        if len(passages) > 1 and len(set(full)) == 1:
            yield Story(_without_pronouns(life, full[0].split()[-1]), document)


def _passage(row: dict, subject: str) -> Draft:
    names, facts = [], []
    for found in row["relations"]:
        head, tail = row["entities"][found["head"]], row["entities"][found["tail"]]
        spelling = row["text"][tail["start"] : tail["end"]]
        if (relation := RELATIONS.get(found["label"])) and relation != "spouse_of":
            kind = _TAIL_TYPES.get(relation, "Organization")
            names.append(Named(head["start"], head["end"], "Person", subject))
            if not spelling.islower():
                names.append(Named(tail["start"], tail["end"], kind, by_name([spelling], kind)))
                facts.append((subject, relation, names[-1].entity))
    return Draft.of(row["text"] + " ", names, facts)


def _without_pronouns(life: Draft, surname: str) -> Draft:
    return life.rewrite(lambda _, spelling: surname if spelling.lower() in _PRONOUNS else spelling)


def linked(name: str) -> Iterator[Draft]:
    """A set that people linked by hand. Its labels are not the ontology's, so it is untyped."""
    for row in rows(f"graphs/entity_linking/{name}"):
        names = []
        for span in row["entities"]:
            # CN-DBpedia gives some countries two ids, such as 中国 and 中华人民共和国.
            known = known_as(read_name(row["text"][span["start"] : span["end"]], ""))
            entity = span["kb_id"] and (
                known if known and not span["kb_id"].isascii() else span["kb_id"]
            )
            names.append(Named(span["start"], span["end"], "", entity))
        yield Draft.of(row["text"], names)


def news(split: str) -> list[list[Draft]]:
    """ECB+ by event, as it links little across events, keeping the mentions that are names."""
    topics = defaultdict(list)
    for row in rows("graphs/entity_linking/ecbplus_en"):
        names = [
            Named(*found.span(1), "", span["kb_id"])
            for span in row["entities"]
            if span["label"] != "TIM"
            and (found := _PROPER.fullmatch(row["text"], span["start"], span["end"]))
            # A capitalised word that the text also has in lower case only starts a sentence.
            and found[1].lower() not in (*_PRONOUNS, "they", "it", "we", *row["text"].split())
        ]
        if row["split"] == split and names:
            topics[row["topic"], row["id"].endswith("plus")].append(Draft.of(row["text"], names))
    return list(topics.values())


def letters(volume: str, places: set[str]) -> Iterator[Draft]:
    """Diplomatic letters. Within a volume, one surname after a title is taken as one person."""
    for row in rows("text/frus/all"):
        if row["volume"] == volume:
            text = row["text"]
            text = text if len(text) < 1400 else text[:1100] + "\n\n" + text[-300:]
            people = [
                Named(*m.span(m.lastindex), "Person", m[m.lastindex].split()[-1].lower())
                for m in _ADDRESSED.finditer(text)
            ]
            named_places = [
                Named(*m.span(), "Place", by_name([m[0]], "Place"))
                for m in re.finditer(r"[A-Z][a-z]+(?: [A-Z][a-z]+)?", text)
                if m[0] in places
            ]
            yield Draft.of(text, people + named_places, date=row.get("date"))
