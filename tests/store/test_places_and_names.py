import pytest

from archivekg.domain.content import Content
from archivekg.domain.names import ranked_names
from archivekg.domain.records import Place, Segment


def content(*places):
    spans = [(10 * i, 10 * i + 9) for i in range(len(places))]
    return Content("", [Segment("x" * 9, place) for place in places], spans)


def test_text_over_two_lines_gets_the_box_around_both():
    lines = content(Place(1, (5, 0, 90, 10)), Place(1, (0, 12, 40, 22)), Place(1, (0, 30, 9, 40)))
    assert lines.locate(6, 14) == Place(1, (0, 0, 90, 22))
    assert lines.locate(10, 19) == Place(1, (0, 12, 40, 22))


def test_text_over_a_page_break_opens_where_it_begins():
    pages = content(Place(1, (0, 80, 90, 90)), Place(2, (0, 0, 40, 10)))
    assert pages.locate(3, 15) == Place(1, (0, 80, 90, 90))


def test_speech_gets_its_time_even_from_second_zero():
    cues = content(Place(start=0.0, end=2.0), Place(start=2.5, end=4.0))
    assert cues.locate(0, 12) == Place(start=0.0, end=4.0)


@pytest.mark.parametrize(
    ("counts", "best"),
    [
        ({"Seward": 200, "William H. Seward": 4, "WILLIAM H. SEWARD": 50}, "William H. Seward"),
        ({"Abraham Lincoln": 9, "Abraharn Lincoln": 1}, "Abraham Lincoln"),
        ({"周": 30, "周恩来": 2}, "周恩来"),
    ],
)
def test_an_entity_goes_by_its_full_and_usual_name(counts, best):
    assert ranked_names(counts)[0] == best
