"""HTML and Markdown. Nothing that a page links to is loaded."""

import base64
import re
from contextlib import suppress

from lxml import etree

from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.flow import Flow

_INLINE = frozenset({
    "a", "abbr", "acronym", "b", "bdi", "bdo", "big", "cite", "code", "data", "del", "dfn", "em",
    "font", "i", "ins", "kbd", "label", "mark", "nobr", "o:p", "q", "rb", "ruby", "s", "samp",
    "small", "span", "strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr",
})  # fmt: skip
_NOT_TEXT = frozenset({
    "annotation", "button", "head", "iframe", "nav", "noscript", "object", "rp", "rt", "script",
    "select", "style", "svg", "template", "title", "xml",
})  # fmt: skip
_FURNITURE_ROLES = frozenset({"navigation", "search", "menu", "menubar", "button"})
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# A cell with more paragraphs than this lays out a page rather than holding a value.
_MOST_PARAGRAPHS_IN_CELL = 2
_AUTHOR_NAMES = ("author", "dc.creator", "dcterms.creator", "contentsource")
_DATE_NAMES = ("date", "dc.date", "dcterms.created", "article:published_time", "pubdate")
_FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n|[ -].*\n)+?)---\n")
_FRONT_FIELD = re.compile(r"""^(\w+): *["']?(.*?)["']? *$""", re.MULTILINE)
_LIST_ITEM = re.compile(r"^[ \t]*(?:[-*+] +(?![-* ]*$)|(?=\d{1,2}[.)] ))", re.MULTILINE)


def read_html(text: str) -> Document:
    document = Document()
    if (root := add_html(document, text)) is not None:
        meta = {
            (tag.get("name") or tag.get("property") or "").lower(): tag.get("content")
            for tag in root.iter("meta")
        }
        author, date = (
            next(filter(None, map(meta.get, names)), None) for names in (_AUTHOR_NAMES, _DATE_NAMES)
        )
        document.describe(root.findtext("head/title"), author, date)
    return document


def read_markdown(text: str) -> Document:
    from markdown_it import MarkdownIt

    document = Document()
    text = "\n".join(text.splitlines()) + "\n"
    if front := _FRONT_MATTER.match(text):
        fields = dict(_FRONT_FIELD.findall(front[1]))
        document.describe(fields.get("title"), fields.get("author"), fields.get("date"))
        text = text[front.end() :]
    # As a list, a line that opens with "1949." would lose its year. Items become paragraphs.
    parser = MarkdownIt("commonmark", {"breaks": True})
    parser.enable(["table", "strikethrough"]).disable(["list", "code"])
    root = add_html(document, parser.render(_LIST_ITEM.sub("\n", text)))
    if root is not None and not document.reading.title:
        document.describe(root.findtext("body/h1"), None)
    return document


def add_html(document: Document, text: str) -> etree._Element | None:
    """Append a page's text and pictures, and return its tree if it has one."""
    parser = etree.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    # Browsers show what follows a stray closing tag; the parser would drop it.
    text = re.sub(r"</(?:html|body)\s*>", "", text, flags=re.IGNORECASE)
    root = etree.fromstring(text.encode(errors="replace"), parser)
    if parser.error_log.filter_from_fatals():
        document.reading.problems.append("the HTML is damaged, and its end could not be read")
    if root is not None:
        _walk(root, Flow(document))
    return root


def _walk(root: etree._Element, flow: Flow) -> None:
    """Without recursion: tags left unclosed can nest a page thousands deep."""
    walker = etree.iterwalk(root, events=("start", "end"))
    for event, element in walker:
        tag = element.tag
        if tag == "br":
            if event == "start":
                flow.end_line()
        elif tag == "img":
            if event == "start":
                _add_picture(flow.document, element.get("src", ""))
        elif tag in _NOT_TEXT or _is_furniture(element):
            if event == "start":
                walker.skip_subtree()
                continue
        elif tag not in _INLINE:
            flow.end_paragraph()
            if event == "start" and element is not root and _add_whole(element, flow):
                walker.skip_subtree()
                continue
        if element is not root or event == "start":
            flow.write(element.text if event == "start" else element.tail)


def _is_furniture(element: etree._Element) -> bool:
    get = element.get
    if get("role") in _FURNITURE_ROLES or get("hidden") is not None:
        return True
    if element.tag == "sup":
        # A footnote mark, which would otherwise stick to the name or year before it.
        return element.find(".//a") is not None
    # A hidden body is one that a script reveals.
    return element.tag not in ("html", "body") and bool(_HIDDEN.search(get("style", "")))


def _add_whole(element: etree._Element, flow: Flow) -> bool:
    """Add a table row or preformatted text as one piece. False for anything else."""
    if element.tag == "pre":
        for line_break in element.iter("br"):
            line_break.text = "\n"
        flow.write_lines("".join(element.itertext()))
        return True
    if element.tag != "tr" or element.find(".//tr") is not None:
        return False
    if any(len(cell.xpath(".//p|.//br|.//div")) > _MOST_PARAGRAPHS_IN_CELL for cell in element):
        return False
    cells = Document()
    _walk(element, Flow(cells))
    flow.document.add_row(segment.text for segment in cells.reading.segments)
    flow.document.adopt_pictures(cells)
    return True


def _add_picture(document: Document, address: str) -> None:
    if re.match(r"data:image/(?!svg)[\w.-]+;base64,", address):
        with suppress(ValueError):
            document.add_picture(base64.b64decode(address.partition(",")[2]))
