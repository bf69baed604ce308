"""Closed word lists for reading names. All are in folded form: lower case, simplified script."""

from functools import cache
from pathlib import Path


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(text: str) -> dict[str, str]:
    """Reads entries of the form `full:short,short`."""
    entries = (entry.split(":") for entry in text.split())
    return {short: full for full, shorts in entries for short in shorts.split(",")}


MALE_TITLES = _words(
    "mr mister sir lord earl count baron duke marquis viscount king prince emperor senor herr "
    "monsieur signor 先生 公爵 伯爵 国王 王子"
)
FEMALE_TITLES = _words(
    "mrs miss ms madam madame mme mlle lady dame countess baroness duchess queen princess "
    "empress senora frau 女士 夫人 小姐 太太 女王 公主"
)
# These are titles even where nothing says that the name is a person's, unlike General Motors.
COURTESY_TITLES = _words("mr mrs ms mme mlle dr sir hon rev 先生 女士 同志 小姐 太太 夫人")
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | COURTESY_TITLES
    | _words(
        "doctor prof professor president premier senator sen governor gov secretary minister "
        "judge justice general gen colonel col major captain capt lieutenant lieut lt admiral "
        "commodore commander bishop pope reverend honorable honourable chairman mayor "
        "总书记 主席 总理 总统 首相 书记 部长 省长 市长 县长 局长 主任 教授 博士 老师 将军 "
        "司令 元帅 委员长 董事长 经理 校长 院长 院士 大使 总"
    )
)
GENERATIONS = _spellings("jr:jr,jun,junior sr:sr,senior")
PARTICLES = _words("de del della di da du la le van von der den")
POSTNOMINALS = _words("esq esquire phd md mp")

ABBREVIATIONS = _spellings(
    "william:wm charles:chas george:geo james:jas thomas:thos john:jno joseph:jos benjamin:benj "
    "samuel:saml robert:robt richard:richd edward:edw,edwd alexander:alexr daniel:danl "
    "nathaniel:nathl frederick:fredk elizabeth:eliz company:co corporation:corp limited:ltd "
    "department:dept university:univ association:assn government:govt brothers:bros mount:mt "
    "fort:ft road:rd avenue:ave square:sq centre:center organization:organisation "
    "defense:defence labor:labour"
)
NICKNAMES = _spellings(
    "william:bill,billy,will,willie robert:bob,bobby,rob,robbie richard:dick,rick,richie "
    "james:jim,jimmy john:jack,johnny joseph:joe thomas:tom,tommy edward:ed,eddie,ted "
    "michael:mike abraham:abe charles:charlie,chuck benjamin:ben samuel:sam daniel:dan,danny "
    "david:dave anthony:tony andrew:andy alexander:alex frederick:fred henry:harry,hank "
    "elizabeth:liz,betty,beth margaret:maggie,peggy catherine:kate,cathy christopher:chris "
    "stephen:steve,steven matthew:matt nicholas:nick theodore:teddy ronald:ron donald:don "
    "kenneth:ken timothy:tim peter:pete jeffrey:jeff gregory:greg douglas:doug lawrence:larry"
)
# Enough to tell that Mrs. Adams is not John Adams. Names borne by both sexes are left out.
MALE_NAMES = _words(
    "aaron abraham adam albert alexander alfred andrew anthony arthur benjamin brian carl carlos "
    "charles christopher daniel david donald douglas edmund edward edwin eric ernest eugene "
    "francis frank franklin frederick gary george gerald gregory harold henry herbert howard hugh "
    "isaac jacob james jeffrey john jonathan jose joseph juan karl kenneth kevin lawrence lewis "
    "louis mark martin matthew michael nathaniel nicholas patrick paul peter philip pierre ralph "
    "raymond richard robert roger ronald samuel simon stephen theodore thomas timothy victor "
    "walter william winston"
)
FEMALE_NAMES = _words(
    "abigail agnes alice amelia amy angela ann anna anne barbara caroline catherine charlotte "
    "clara diana dorothy edith eleanor elizabeth ellen emily emma florence frances grace hannah "
    "harriet helen hillary isabella jane janet jennifer jessica julia karen katherine laura linda "
    "lisa louisa louise lucy margaret martha mary michelle nancy patricia rachel rebecca rose ruth "
    "sarah sophia susan victoria virginia"
)

# A designator can be left off a name without changing what it names. Two names with different
# designators, such as 吉林省 and 吉林市, name different things; a kind's members count as one.
DESIGNATORS = _spellings(
    "company:company,corporation,inc,incorporated,limited,llc,plc,股份有限公司,有限责任公司,"
    "有限公司,公司 city:city,市 state:state,province,省,特别行政区,自治区 county:县 district:区 "
    "town:镇 village:村 team:fc,队 republic:共和国"
)
# A word put into the name of one of these makes another body: 中国银行 and 中国工商银行.
INSTITUTIONS = _words(
    "university college school bank hospital museum library church society "
    "大学 学院 中学 小学 银行 医院 日报 协会 学会 博物馆 图书馆 档案馆"
)
# One of these put before a place's name makes another place: Virginia and West Virginia.
QUARTERS = _words("north south east west northern southern eastern western new upper lower")

ORDINALS = _spellings(
    "1:first 2:second,two,ii 3:third,iii 4:fourth,iv 5:fifth 6:sixth,vi 7:seventh,vii "
    "8:eighth,viii 9:ninth,ix 10:tenth 11:eleventh 12:twelfth,xii 13:thirteenth,xiii "
    "14:fourteenth,xiv 15:fifteenth,xv 16:sixteenth,xvi"
)
HAN_DIGITS = dict(zip("〇一二三四五六七八九", range(10), strict=True))

COMPOUND_SURNAMES = _words("欧阳 司马 诸葛 上官 司徒 皇甫 东方 夏侯 慕容 令狐 尉迟 公孙 端木")
# Characters that are read differently as a surname.
SURNAME_READINGS = _spellings(
    "zeng:曾 shan:单 xie:解 piao:朴 qiu:仇 zha:查 ou:区 yue:乐 miao:缪 zhai:翟 shen:沈 ge:盖"
)


@cache
def known_names() -> list[list[str]]:
    """For each country, province and well-known body, its names in both languages."""
    lines = (Path(__file__).parent / "known_names.txt").read_text(encoding="utf-8").splitlines()
    return [line.split("|") for line in lines if not line.startswith("#")]
