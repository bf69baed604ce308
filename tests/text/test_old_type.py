from archivekg.domain.records import Segment
from archivekg.preprocessing.text.cleaning import clean


def cleaned(text, source):
    return clean([Segment(text, source=source)])[0].text


def test_small_capitals_and_old_style_zeros_are_mended_in_ocr_alone():
    misread = "SaRAH married JoHN CoNKLIN, son of BARNABAs HoRToN, in 167o or 18oo."
    assert (
        cleaned(misread, "ocr")
        == "Sarah married John Conklin, son of Barnabas Horton, in 1670 or 1800."
    )
    assert cleaned(misread, "text") == misread


def test_words_that_mix_cases_on_purpose_stay():
    text = "McDONALD, MacArthur, DeWitt, NATO, NGOs, PhD, PowerPoint, mRNA and 16oz"
    assert cleaned(text, "ocr") == text
