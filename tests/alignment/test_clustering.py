import random

from archivekg.pipeline.clustering import cluster_rows


def clusters(rows):
    return [[span["cluster"] for span in row["entities"]] for row in cluster_rows(rows)]


def test_clusters_hold_across_rows_that_have_only_text_and_spans(row):
    rows = [row("[? Abraham Lincoln] left [? Springfield]."), row("[P Abraham Lincoln] spoke.")]
    (lincoln, springfield), (again,) = clusters(rows)
    assert lincoln == again != springfield
    assert "cluster" not in rows[0]["entities"][0]


def test_other_fields_are_kept_and_rows_without_spans_pass(row):
    given = row("[L Paris]") | {"id": 7, "date": "soon", "relations": [{"label": "P17"}]}
    first, empty = cluster_rows([given, {"id": 8, "text": "", "entities": []}])
    assert first["entities"][0].pop("cluster").startswith("e-")
    assert (first, empty) == (given, {"id": 8, "text": "", "entities": []})


def test_rows_that_share_an_id_are_still_two_records(row):
    assert len({c for (c,) in clusters(row(f"[P {n}]") | {"id": 1} for n in ("Ann", "Bob"))}) == 2


def test_later_rows_never_change_earlier_clusters(row):
    rows = [row(f"[P {name}] wrote from [L London].") for name in ("Seward", "W. Seward", "Adams")]
    assert clusters(rows)[:2] == clusters(rows[:2])


def test_any_spans_of_any_text_get_clusters():
    chance = random.Random(0)
    pieces = [
        *"王伟先生省第十届·（）.,-'’ \n¬&+İßǅ①²😀\u0301\u200b",
        "Mr",
        "the",
        "Jr",
        "St",
        "of",
        "1861",
    ]
    labels = ["Person", "Place", "Date", "Position", "Work", "ENT", None]
    rows = []
    for _ in range(120):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 14)))
        spans = [sorted(chance.sample(range(len(text) + 1), 2)) for _ in range(8)]
        entities = [{"start": a, "end": b, "label": chance.choice(labels)} for a, b in spans]
        rows.append({"text": text, "entities": entities})
    assert [len(found) for found in clusters(rows)] == [8] * 120
