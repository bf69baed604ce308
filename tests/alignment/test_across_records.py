import subprocess
import sys
from itertools import product

import pytest

from archivekg.alignment.blocking import name_keys
from archivekg.alignment.names import read_name

LINCOLN = (
    "[P Abraham Lincoln] signed the proclamation in [L Washington] on [D January 1, 1863], "
    "and sent it to the [O War Department] for the army."
)
ENGINEER = "[P 王伟]，男，高级工程师，现任[O 宝山钢铁股份有限公司][T 总工程师]，主持炼钢高炉改造。"
CAREER = (0, "works_for", 1), (0, "holds_position", 2)


def letter(writer, reader, body):
    return (
        f"Mr. [P {writer}] to Mr. [P {reader}].\n\n[O Department of State], [L Washington].\n\n"
        f"Sir: {body}\n\nI am, sir, your obedient servant,\n\n"
    )


def test_a_correspondent_is_one_person_under_every_form_of_his_name(shelf):
    letters = [
        letter("Seward", "Adams", "Your despatch has been received.") + "[P WILLIAM H. SEWARD].",
        letter("Seward", "Dayton", "The blockade will be maintained.") + "[P Wm. H. Seward].",
        letter("Seward", "Adams", "The President approves your proceedings."),
        letter("Seward", "Corwin", "You will ask for an audience.") + "[P William H. Sewaid].",
    ]
    found = [shelf.add(text, date=f"1861-0{5 + i}-10") for i, text in enumerate(letters)]
    assert len({entities[i] for entities in found for i in (0, 4) if i < len(entities)}) == 1
    assert found[0][1] == found[2][1] != found[1][1]


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("[P Abraham Lincoln], 1863", "image"),
        ("and that was the year my grandfather saw [P Abraham Lincoln] speak", "audio"),
        ("President [P Abraham Lincon] signed the proclamation in [L Washington].", "audio"),
        ("[P Abraharn Lincoln] at the [O War Department]", "image"),
    ],
)
def test_a_caption_or_transcript_joins_the_documents(shelf, text, kind):
    known = shelf.add(LINCOLN, kind="document")[0]
    assert shelf.add(text, kind=kind)[0] == known


def test_reports_of_several_years_share_their_author_and_body(shelf):
    first = shelf.add("[O 国务院]总理[P 温家宝]向大会报告政府工作，请予审议。", date="2008")
    second = shelf.add("[O 國務院]總理[P 溫家寶]在會上部署抗震救災和恢復重建。", date="2009")
    assert first == second


def test_namesakes_with_two_birth_dates_stay_apart_however_alike(shelf):
    text = "[P 欧阳明轩]，生于[D {}]，[O 深圳市档案馆]馆长。"
    born = 0, "born_on", 1
    first = shelf.add(text.format("1962年3月"), born)[0]
    assert shelf.add(text.format("1962年11月"), born)[0] != first
    assert shelf.add(text.format("1962年3月5日"), born)[0] == first


def test_namesakes_with_two_careers_stay_apart_and_each_is_found_again(shelf):
    engineer = shelf.add(ENGINEER, *CAREER)[0]
    singer = shelf.add("[P 王伟]是[O 上海歌剧院]的[T 演员]，主演过多部歌剧。", *CAREER)[0]
    again = shelf.add(
        "[P 王伟]作为[O 宝山钢铁股份有限公司][T 总工程师]，介绍了高炉改造。", *CAREER
    )[0]
    assert again == engineer != singer


def test_the_right_namesake_is_found_among_dozens(shelf):
    text = "[P 王伟]，男，{}年出生，工程师。"
    people = [shelf.add(text.format(year))[0] for year in range(1940, 1970)]
    assert len(set(people)) == 30
    assert shelf.add(text.format(1941))[0] == people[1]


def test_a_common_english_name_needs_more_than_the_name(shelf):
    chairman = shelf.add(
        "[? John Smith], the chairman of General Motors, said the automaker would close two "
        "assembly plants in Michigan after the strike by the auto workers' union."
    )
    coach = shelf.add(
        "The sprinters trained by [? John Smith] in Los Angeles won the 400 metres and the "
        "relay at the Olympic trials, and their coach promised a world record."
    )
    again = shelf.add(
        "General Motors and the auto workers' union ended the Michigan strike, and the "
        "automaker's chairman, [? John Smith], said its assembly plants would reopen."
    )
    assert again == chairman != coach


def test_a_full_name_seen_once_long_ago_still_rules_out_a_relative(shelf):
    son = shelf.add("[P George W. Bush] spoke in [L Texas]. [P George Bush] then left.")[0]
    for day in range(1, 9):
        assert shelf.add(f"[P George Bush] spoke in [L Texas] on day {day}, then left.")[0] == son
    assert shelf.add("[P George H. W. Bush] spoke in [L Texas], then left.")[0] != son


def test_a_name_that_fits_two_people_becomes_a_doubt_with_reasons(shelf):
    son = shelf.add("President [P George W. Bush] spoke at the [L White House].")[0]
    father = shelf.add("President [P George H. W. Bush] spoke at the [L White House].")[0]
    either = shelf.add("President [P George Bush] spoke at the [L White House].")[0]
    assert len({son, father, either}) == 3
    assert {(d.entity, d.other) for d in shelf.last.doubts} == {(either, son), (either, father)}
    assert all("given names that agree" in d.reasons[0] for d in shelf.last.doubts)


def test_a_stated_alias_carries_across_records_and_languages(shelf):
    known = shelf.add("[P 孙中山]（[P Sun Yat-sen]）在[L 南京]就职。", (0, "also_known_as", 1))[0]
    assert shelf.add("[P Sun Yat-sen] took office in [L Nanking].")[0] == known


def test_pinyin_joins_with_support(shelf):
    known = shelf.add("[D 2008年]，[P 温家宝]从[L 北京]赶赴[L 四川]。", date="2008-05-13")[0]
    text = "In [D 2008], [P Wen Jiabao] flew from [L Beijing] to [L Sichuan]."
    assert shelf.add(text, date="2008-05-14")[0] == known


def test_pinyin_alone_does_not_join(shelf):
    known = shelf.add(ENGINEER)[0]
    assert shelf.add("[P Wang Wei] scored twice for [O Leeds United].")[0] != known


def test_dates_join_by_range_and_never_without_a_year(shelf):
    day, month, yearless, again = shelf.add(
        "[D October 1, 1949], in [D October 1949], and [D March 5], always [D March 5]"
    )
    same_day, same_words = shelf.add("[D 一九四九年十月一日] and [D March 5]")
    assert day == same_day != month
    assert yearless == again != same_words


def test_a_position_is_one_entity_for_each_scope(shelf):
    text = "[O 外交部][T 部长]和[O 财政部][T 部长]会见了一位[T 部长]。"
    foreign, first, finance, second, unscoped = shelf.add(
        text, (1, "position_in", 0), (3, "position_in", 2)
    )
    assert len({first, second, unscoped}) == 3
    assert shelf.last.scopes == {first: foreign, second: finance}
    later = shelf.add("[O 外交部][T 部長]出访，另一位[T 部长]陪同。", (1, "position_in", 0))
    assert later == [foreign, first, unscoped]


def test_thousands_of_like_names_get_a_bounded_number_of_comparisons(shelf):
    syllables = ["ba", "do", "fi", "gu", "ke", "lo", "mi", "nu", "pa", "ro", "si", "tu"]
    names = [f"[P {''.join(s).title()} Smith]" for s in product(syllables, repeat=3)]
    before = shelf.aligner._comparer.compare.cache_info()
    entities = shelf.add(", ".join(names))
    after = shelf.aligner._comparer.compare.cache_info()
    assert len(entities) == 1728
    assert after.misses - before.misses < 100 * len(names)


@pytest.mark.parametrize(
    ("one", "other"),
    [("Manchester", "Manchcster"), ("Liverpool", "Livrpool"), ("Blackburn", "Blacktburn")],
)
def test_blocking_survives_one_wrong_letter(one, other):
    for a, b in ((one, other), (other, one)):
        held, sought = name_keys(read_name(a, ""), "")[0], name_keys(read_name(b, ""), "")[1]
        assert set(held) & set(sought)


def test_aligning_needs_no_torch():
    load = "from archivekg.alignment.aligner import Aligner; Aligner()"
    check = f"{load}; import sys; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0
