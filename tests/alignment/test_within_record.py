import pytest

ONE = [
    "[P William H. Seward] wrote on Monday. Mr. [P Seward] did not wait for an answer.",
    "The note came from [P Wm. H. Seward]. It was signed [P WILLIAM H. SEWARD].",
    "[P Robert Kennedy] spoke first. Crowds cheered [P Bobby Kennedy] that night.",
    "The [O International Labour Organization] ([O ILO]) met in June.",
    "The [? Royal Geographical Society] met in June, and the [? RGS] then adjourned.",
    "Ships left [L Manchester] at dawn and returned to [L Man- chester] at night.",
    "[P Gabriel García Márquez] wrote it, and [P Garcia Marquez] later denied it.",
    "[P 温家宝]作了报告。[P 溫家寶]随后会见记者。",
    "[P 周恩来]到达机场。[P 周]总理发表了讲话。",
    "[? 习近平]出席会议。[? 习主席]发表讲话。",
    "[L 广东省]今年丰收，[L 广东]的粮食产量创新高。",
    "[L 美国]代表团抵达，[L 美]方表示感谢。",
    "[P 亨利·基辛格]访问北京，[P 基辛格]会见了记者。",
    "[O 国家发展和改革委员会]发布通知，[O 发改委]要求各地落实。",
]
TWO = [
    "Mr. [P Adams] dined at home, where Mrs. [P Adams] received the guests.",
    "[P John Adams] sailed for Europe. Mrs. [P Adams] stayed on the farm.",
    "[? Mr. Adams] dined at home, where [? Mrs. Adams] received the guests.",
    "[P George W. Bush] thanked [P George H. W. Bush] for the advice.",
    "[? George W. Bush] thanked [? George H. W. Bush] for the advice.",
    "[P Francis Seward] wrote to [P Frances Seward] every week.",
    "[P Martin Luther King], Jr. preached after [P Martin Luther King], Sr. that day.",
    "[P Washington] never lived in [L Washington].",
    "[E World War I] was shorter than [E World War II].",
    "Trade between [L Austria] and [L Australia] grew.",
    "[O Bank of China] opened a branch in [L China].",
    "[? 北京大学]位于[? 北京]。",
    "[O 中国工商银行]已经上市，随后是[O 中国银行]。",
    "The [O University of Southern California] beat the [O University of California].",
    "Troops left [L West Virginia] and marched into [L Virginia].",
    "[P 李明]主持会议，会后[P 黎明]接受了采访。",
    "[P John Quincy Adams] was abroad when [P John Adams] left office.",
    "[L 吉林市]是[L 吉林省]的城市。",
    "[L 山西]和[L 陕西]相邻。",
    "[E 第十届全国人民代表大会]之后是[E 第十一届全国人民代表大会]。",
    "[P 王伟]，1962年3月出生，工程师。[P 王伟]，1985年7月出生，会计。",
    "[P 张建国]和[P 张建华]是兄弟。",
]


@pytest.mark.parametrize("text", ONE)
def test_two_names_of_one_thing_join(shelf, text):
    first, second = shelf.add(text)
    assert first == second


@pytest.mark.parametrize("text", TWO)
def test_like_names_of_two_things_stay_apart(shelf, text):
    first, second = shelf.add(text)
    assert first != second


def test_a_bare_surname_never_links_two_relatives(shelf):
    son, father, _ = shelf.add("[P Frederick Seward] met [P William Seward]. [P Seward] left.")
    assert son != father


def test_a_stated_alias_joins_only_if_extraction_is_sure(shelf):
    text = "[P 周树人]，笔名[P 鲁迅]。"
    assert len(set(shelf.add(text, (0, "also_known_as", 1, 0.4)))) == 2
    assert (
        len(set(shelf.add("[P Samuel Clemens], or [P Mark Twain]", (0, "also_known_as", 1)))) == 1
    )


def test_a_stated_relation_keeps_its_ends_apart(shelf):
    text = "[P John Adams] was the father of [P John Quincy Adams]."
    assert len(set(shelf.add(text, (0, "parent_of", 1)))) == 2


def test_later_mentions_follow_the_namesake_last_introduced(shelf):
    a, b, c, d = shelf.add(
        "[P 王伟]，1962年生。[P 王伟]任厂长。[P 王伟]，1985年生。[P 王伟]任会计。"
    )
    assert a == b != c == d


def test_a_record_without_mentions_aligns_to_nothing(shelf):
    assert shelf.add("Nothing is named here.") == []
    assert shelf.last.sightings == []
