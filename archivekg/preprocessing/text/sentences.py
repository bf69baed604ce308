"""Splits Chinese, English and mixed text into sentences short enough for the encoders."""

import re
from collections.abc import Iterator

from archivekg.domain.mentions import Span
from archivekg.domain.script import HAN

LONGEST = 700
# A Han character takes about as much of an encoder's window as this many Latin ones.
_HAN_WIDTH = 3.5

CLOSERS = "\"'”’」』）)】\\]"
_STOP = re.compile(
    r"[\n\r\u2028\u2029]|(?P<marks>[。｡！？!?.．…]+)(?:[”’」』）)】\]]|[\"'](?![A-Za-z]))*"
)
_LAST_WORD = re.compile(r"(?<!\d)[A-Za-z&À-ÿ][A-Za-z.’'À-ÿ]*$")
_NEXT_WORD = re.compile(r"(?P<gap>\s{0,9})[\"'“‘(\[]{0,3}(?P<word>[A-Za-z]{1,20}\.?|\S)")
_LIST_NUMBER = re.compile(
    r"\s*\(?(?:\d{1,3}(?:\.\d+)*|[IVX]{1,5}|[A-Za-z]|[一二三四五六七八九十]+)"
)
_DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]{1,2}|[A-Za-z]|[A-Z][A-Za-z]+[’'][A-Za-z]")


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These stand before a name, so the sentence always goes on.
_TITLES = _listed(
    """mr mrs ms messrs mme mlle dr drs prof rev revd hon rt gen genl gov lt lieut col maj capt
    sgt cpl pvt brig adm cmdr comdr cdr sen rep pres supt asst amb msgr fr mt ft wm thos jas chas
    geo jno robt saml benj edw edwd richd danl fredk jos vs v viz cf e.g i.e"""
)
# These may also end a sentence, so the next word decides.
_ABBREVIATIONS = _listed(
    """etc &c al esq jr sr st ste co corp inc ltd bros dept govt univ assn ave blvd rd inst ult
    jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri ed eds
    ala ariz ark cal calif colo conn fla ga ill ind kan ky md mass mich minn mo neb nev okla pa
    tenn tex va vt wash wis approx ibid op cit cong sess stat doc ex sec secy alex ph"""
)
_BEFORE_NUMBERS = _listed("no nos art arts vol vols pp fig figs ch chap par para pt ca ref tel rs")
_OPENERS = _listed(
    """A After All Also Although An And As At Before But By During For From He Her Here His However
    I If In It Its Many Meanwhile Most My No Now On Our She Since Sir So Some Such That The Their
    Then There These They This Those Thus To We What When Where While With Yet You Your"""
)
# Where to cut a piece that is too long, best first.
_PAUSES = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?:[；;]|……)[{CLOSERS}]*",
        rf"(?:[，：\t]|[,:](?!\d)|——)[{CLOSERS}]*",
        r"[、）)”》]|\u3000|\s(?=(?:and|but|which|that|so|because|or)\s)",
        r"(?<![A-Z.])\s(?![A-Z\d])",
        r"\s|[的了]",
    )
)


def width(text: str) -> float:
    """Length in Latin characters, or their worth in Han ones."""
    return len(text) if text.isascii() else len(text) + (_HAN_WIDTH - 1) * len(HAN.findall(text))


def split_sentences(text: str) -> list[Span]:
    """Spans in order, without outer spaces, that hold every other character of the text."""
    sentences: list[Span] = []
    start = 0
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, start, stop):
            sentences += _pieces(text, start, stop.end())
            start = stop.end()
    sentences += _pieces(text, start, len(text))
    return sentences


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    marks = stop["marks"]
    following = _NEXT_WORD.match(text, stop.end())
    if not marks or not following:
        return True
    word = following["word"]
    if word in "》〉。，,、；;：:":
        return False
    if marks[-1] in "。｡！？":
        return True
    before_han = bool(HAN.match(word))
    if word[0].islower():
        return False
    if marks[-1] in "!?":
        return bool(following["gap"]) or before_han
    if marks not in ".．":
        return bool(following["gap"]) and word in _OPENERS
    if stop.start() - start < 12 and _LIST_NUMBER.fullmatch(text, start, stop.start()):
        return False
    last = _LAST_WORD.search(text[max(start, stop.start() - 24) : stop.start()])
    if last is None:
        # A dot between Han characters is a stop only before a space: names have 卡尔.马克思.
        return bool(following["gap"]) or word in _OPENERS
    return _word_ends_sentence(last[0], word, spaced=bool(following["gap"]) or before_han)


def _word_ends_sentence(last: str, following: str, spaced: bool) -> bool:
    lower = last.lower()
    if lower in _TITLES or (lower in _BEFORE_NUMBERS and re.match(r"\d|[IVXLC]+\b", following)):
        return False
    if lower in _ABBREVIATIONS or _DOTTED.fullmatch(last) or not spaced:
        return following in _OPENERS and (spaced or len(following) > 1)
    return True


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while end > start and text[end - 1].isspace():
        end -= 1
    while start < end:
        if text[start].isspace():
            start += 1
            continue
        window = text[start : min(end, start + LONGEST + 1)]
        piece = window if width(window) <= LONGEST else _head(window)
        yield start, start + len(piece.rstrip())
        start += len(piece)


def _head(window: str) -> str:
    """As much of the window as fits, up to the best pause that leaves a fair piece."""
    while (excess := width(window) - LONGEST) > 0:
        window = window[: -max(1, int(excess / _HAN_WIDTH))]
    for pause in _PAUSES:
        if found := list(pause.finditer(window, len(window) // 3)):
            return window[: found[-1].end()]
    return window
