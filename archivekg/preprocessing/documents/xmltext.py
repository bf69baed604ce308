"""The text of any XML file: finding aids, TEI, ALTO, feeds."""

import html.entities
import re

from lxml import etree

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.documents.content import Document
from archivekg.preprocessing.documents.flow import Flow
from archivekg.preprocessing.documents.markup import add_html

_DECLARATION = re.compile(r"\A\s*(?:<\?xml\s[^>]*>)?")
_NAMED_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos);)(\w+;)")
_ESCAPED_HTML = re.compile(r"</(?:p|div|a|span|font|b|li|td)>|<(?:p|br ?/?)>", re.IGNORECASE)
_PARAGRAPHS = frozenset({"p", "para", "head", "item", "l", "note"})
_LINE_BREAKS = frozenset({"lb", "br", "line-break"})
_NOT_TEXT = frozenset({"binData", "binary-data", "binaryData", "binary", "script", "style"})
# Where EAD, EAC-CPF, TEI, feeds and simple records put them. A title elsewhere is a citation.
_TITLES = (
    ".//{*}titleproper",
    "*/{*}identity//{*}nameEntry",
    ".//{*}titleStmt/{*}title",
    "{*}channel/{*}title",
    "{*}title",
)
_AUTHORS = (".//{*}titlestmt/{*}author", ".//{*}titleStmt/{*}author", "{*}author", "{*}creator")


def parse_xml(data: bytes) -> tuple[etree._Element, str | None]:
    """The tree, and the first fault if some of it was lost. Never loads a DTD or outside entity."""
    parser = etree.XMLParser(
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        recover=True,
        remove_comments=True,
        remove_pis=True,
    )
    root = etree.fromstring(data, parser)
    faults = [e for e in parser.error_log.filter_from_errors() if e.domain_name == "PARSER"]
    fault = f"the XML is damaged at line {faults[0].line}: {faults[0].message}" if faults else None
    if root is None:
        raise UnreadableFile(fault or "the XML has no elements")
    return root, fault


def local_name(element: etree._Element) -> str:
    return str(element.tag).rpartition("}")[2]


def read_xml(text: str) -> Document:
    # The declaration names the encoding that the text had before it was decoded.
    text = _NAMED_ENTITY.sub(_character_reference, _DECLARATION.sub("", text))
    root, fault = parse_xml(text.encode(errors="replace"))
    document = Document()
    if fault:
        document.reading.problems.append(fault)
    flow = Flow(document)
    _walk(root, flow, inline=False)
    flow.end_paragraph()
    document.describe(_first_text(root, _TITLES), _first_text(root, _AUTHORS))
    return document


def _character_reference(entity: re.Match[str]) -> str:
    """Old finding aids take `&eacute;` and the like from a DTD, which is not loaded."""
    characters = html.entities.html5.get(entity[1], "")
    return "".join(f"&#{ord(character)};" for character in characters) or entity[0]


def _first_text(root: etree._Element, paths: tuple[str, ...]) -> str | None:
    element = next((found for path in paths for found in root.iterfind(path)), None)
    return None if element is None else " ".join(element.itertext())


def _walk(element: etree._Element, flow: Flow, inline: bool) -> None:
    """An element is a paragraph of its own, unless it stands among its parent's words."""
    name = local_name(element)
    if name in _NOT_TEXT or not isinstance(element.tag, str):
        return
    if name in _LINE_BREAKS:
        flow.end_line()
    elif name == "TextLine":
        flow.write(" ".join(word.get("CONTENT", "") for word in element.iter("{*}String")))
        flow.write("".join(element.itertext()))
        flow.end_line()
    elif len(element) == 0 and _ESCAPED_HTML.search(element.text or ""):
        flow.end_paragraph()
        add_html(flow.document, element.text)
    else:
        own_paragraph = name in _PARAGRAPHS or not inline
        if own_paragraph:
            flow.end_paragraph()
        words = [element.text, *(child.tail for child in element)]
        mixed = not own_paragraph or name == "p" or any(w and not w.isspace() for w in words)
        flow.write(element.text)
        for child in element:
            _walk(child, flow, mixed)
            flow.write(child.tail if mixed else None)
        if own_paragraph:
            flow.end_paragraph()
