from archivekg.preprocessing.speech.languages import decide


def test_an_accent_in_a_short_stretch_does_not_change_the_language():
    heard = [{"en": 0.26, "mt": 0.2, "fa": 0.05}, {"en": 0.07, "mt": 0.02, "fa": 0.8}]
    assert decide(heard, [1.6, 1.8], "en") == ["en", "en"]


def test_short_stretches_that_agree_on_another_language_get_it():
    assert decide([{"en": 0.02, "de": 0.95}] * 2, [1.6, 1.8], "en") == ["de", "de"]
