"""OFD, China's fixed-layout format (GB/T 33190): the package, its pages and their pictures."""

import posixpath
from collections.abc import Iterator

from lxml import etree

from archivekg.domain.errors import UnreadableFile
from archivekg.domain.records import Box, PageSize, Place
from archivekg.preprocessing.documents.content import Document, bounds
from archivekg.preprocessing.documents.failures import parsing
from archivekg.preprocessing.documents.ofd_layout import POINTS_PER_MM, lines, numbers, placement
from archivekg.preprocessing.documents.packages import open_package
from archivekg.preprocessing.documents.wrapping import continuations
from archivekg.preprocessing.documents.xmltext import parse_xml

# A picture under this many characters is a scan with a text layer, not a page with a stamp on it.
_LEAST_TRANSCRIPT = 50
_A4 = "0 0 210 297"


class _Package:
    def __init__(self, data: bytes) -> None:
        self._zip = open_package(data)
        # Producers on Windows mix up the case of names, and the slashes.
        self._names = {_key(name): name for name in self._zip.namelist()}

    def has(self, path: str) -> bool:
        return _key(path) in self._names

    def read(self, path: str) -> bytes:
        if not self.has(path):
            raise UnreadableFile(f"the OFD file lacks its part {path}")
        return self._zip.read(self._names[_key(path)])

    def tree(self, path: str) -> etree._Element:
        root, fault = parse_xml(self.read(path))
        if fault:
            raise UnreadableFile(fault)
        return root


def _key(path: str) -> str:
    return posixpath.normpath("/" + path.replace("\\", "/")).lstrip("/").lower()


def _beside(path: str, location: str | None) -> str:
    """Resolve a location that the part at `path` gives."""
    return posixpath.join(posixpath.dirname(path), (location or "").strip())


def read_ofd(data: bytes) -> Document:
    package, document = _Package(data), Document()
    bodies = package.tree("OFD.xml").findall("{*}DocBody")
    for body in reversed(bodies):
        fields = ("Title", "Author", "CreationDate")
        document.describe(*(body.findtext(f"{{*}}DocInfo/{{*}}{name}") for name in fields))
    for body in bodies:
        _add_pages(document, package, body.findtext("{*}DocRoot", "").strip())
    return document


def _add_pages(document: Document, package: _Package, path: str) -> None:
    root = package.tree(path)
    if root.find("{*}Attachments") is not None:
        document.reading.notes.append("files attached to the document were not read")
    usual_area = root.findtext("{*}CommonData/{*}PageArea/{*}PhysicalBox") or _A4
    resources = [e.text for e in root.iter("{*}PublicRes", "{*}DocumentRes")]
    media = dict(_media(package, path, resources))
    templates = {e.get("ID"): e.get("BaseLoc") for e in root.iter("{*}TemplatePage")}
    for entry in root.iterfind("{*}Pages/{*}Page"):
        number, area = len(document.reading.pages) + 1, usual_area
        try:
            with parsing("page"):
                location = _beside(path, entry.get("BaseLoc"))
                page = package.tree(location)
                area = page.findtext("{*}Area/{*}PhysicalBox") or area
                media.update(_media(package, location, [e.text for e in page.iter("{*}PageRes")]))
                used = [templates[e.get("TemplateID")] for e in page.iter("{*}Template")]
                layers = [*(package.tree(_beside(path, template)) for template in used), page]
                _add_page(document, number, layers, package, media)
        except UnreadableFile as error:
            document.reading.problems.append(f"page {number}: {error}")
        width, height = (round(side * POINTS_PER_MM, 1) for side in numbers(area)[2:])
        document.reading.pages.append(PageSize(number, width, height))


def _media(package: _Package, path: str, lists: list[str | None]) -> Iterator[tuple[str, str]]:
    """The id and path of each picture in the resource lists that the part at `path` names."""
    for location in filter(package.has, (_beside(path, name) for name in lists)):
        resources = package.tree(location)
        folder = _beside(location, resources.get("BaseLoc"))
        for item in resources.iter("{*}MultiMedia"):
            yield item.get("ID"), posixpath.join(folder, item.findtext("{*}MediaFile", "").strip())


def _add_page(
    document: Document,
    number: int,
    layers: list[etree._Element],
    package: _Package,
    media: dict[str, str],
) -> None:
    found = lines([element for layer in layers for element in layer.iter("{*}TextObject")])
    for line, continues in zip(found, continuations([line.text for line in found]), strict=True):
        document.add(line.text, Place(number, line.box), continues)
    for element in (element for layer in layers for element in layer.iter("{*}ImageObject")):
        place = placement(element, picture=True)
        area = bounds([place(0, 0), place(1, 1)])
        covered = sum(len(line.text) for line in found if _contains(area, line.box))
        picture = package.read(media[element.get("ResourceID")])
        document.add_picture(picture, number, place, covered >= _LEAST_TRANSCRIPT)


def _contains(area: Box, box: Box) -> bool:
    x, y = (box[0] + box[2]) / 2, (box[1] + box[3]) / 2
    return area[0] <= x <= area[2] and area[1] <= y <= area[3]
