"""Generates small ZIP-based files: plain ZIPs, Office, ODF and OFD."""

import io
import zipfile

_OPEN_XML = "http://schemas.openxmlformats.org"
_OFD = 'xmlns="http://www.ofdspec.org/2016"'


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items() if isinstance(members, dict) else members:
            archive.writestr(name, content)
    return file.getvalue()


def _relationships(*targets):
    links = "".join(
        f'<Relationship Id="rId{number}" Target="{target}" '
        f'Type="{_OPEN_XML}/officeDocument/2006/relationships/{kind}"/>'
        for number, (kind, target) in enumerate(targets, 1)
    )
    return f'<Relationships xmlns="{_OPEN_XML}/package/2006/relationships">{links}</Relationships>'


def _office(main, parts):
    types = f'<Types xmlns="{_OPEN_XML}/package/2006/content-types"/>'
    root = _relationships(("officeDocument", main))
    return zipped({"[Content_Types].xml": types, "_rels/.rels": root, **parts})


def docx(body, pictures=()):
    namespace = f'xmlns:w="{_OPEN_XML}/wordprocessingml/2006/main"'
    document = f"<w:document {namespace}><w:body>{body}</w:body></w:document>"
    media = {f"word/media/image{number}.png": data for number, data in enumerate(pictures)}
    return _office("word/document.xml", {"word/document.xml": document, **media})


def pptx(*slides):
    """Each slide is the runs of one paragraph."""
    namespaces = (
        f'xmlns:p="{_OPEN_XML}/presentationml/2006/main" xmlns:a="{_OPEN_XML}/drawingml/2006/main"'
    )
    parts = {"ppt/presentation.xml": f"<p:presentation {namespaces}/>"}
    names = [f"slides/slide{number}.xml" for number in range(1, len(slides) + 1)]
    for name, runs in zip(names, slides, strict=True):
        text = "".join(f'<a:r><a:rPr lang="en-US"/><a:t>{run}</a:t></a:r>' for run in runs)
        shape = f"<p:sp><p:txBody><a:p>{text}</a:p></p:txBody></p:sp>"
        parts[f"ppt/{name}"] = (
            f"<p:sld {namespaces}><p:cSld><p:spTree>{shape}</p:spTree></p:cSld></p:sld>"
        )
    parts["ppt/_rels/presentation.xml.rels"] = _relationships(*(("slide", n) for n in names))
    return _office("ppt/presentation.xml", parts)


def xlsx(cells):
    """One sheet, from a map of references such as "B2" to text."""
    namespace = f'xmlns="{_OPEN_XML}/spreadsheetml/2006/main"'
    rows = "".join(
        f'<row><c r="{at}" t="inlineStr"><is><t>{text}</t></is></c></row>'
        for at, text in cells.items()
    )
    workbook = (
        f'<workbook {namespace} xmlns:r="{_OPEN_XML}/officeDocument/2006/relationships">'
        '<sheets><sheet name="名册" sheetId="1" r:id="rId1"/></sheets></workbook>'
    )
    sheet = f"<worksheet {namespace}><sheetData>{rows}</sheetData></worksheet>"
    parts = {
        "xl/workbook.xml": workbook,
        "xl/_rels/workbook.xml.rels": _relationships(("worksheet", "worksheets/sheet1.xml")),
        "xl/worksheets/sheet1.xml": sheet,
    }
    return _office("xl/workbook.xml", parts)


def open_document(kind, body, manifest=""):
    namespaces = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in (("office", "office"), ("text", "text"), ("draw", "drawing"))
    )
    content = (
        f"<office:document-content {namespaces}><office:body><office:{kind}>{body}"
        f"</office:{kind}></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": f"application/vnd.oasis.opendocument.{kind}",
            "content.xml": content,
            "META-INF/manifest.xml": f"<manifest>{manifest}</manifest>",
        }
    )


def ofd_text(text, left, top):
    """Characters 5 mm square, placed in millimetres."""
    return (
        f'<TextObject Boundary="{left} {top} {5 * len(text)} 5" Size="5">'
        f'<TextCode X="0" Y="4.25" DeltaX="g {len(text) - 1} 5">{text}</TextCode></TextObject>'
    )


def ofd(*pages, picture=b""):
    """A4 pages, each given as its objects. Resource 9 is the picture."""
    listed = "".join(f'<Page BaseLoc="Pages/{n}/Content.xml"/>' for n in range(len(pages)))
    parts = {
        "OFD.xml": f"<OFD {_OFD}><DocBody><DocInfo><Title>会议通知</Title><Author>档案局</Author>"
        "<CreationDate>2021-05-06</CreationDate></DocInfo>"
        "<DocRoot>Doc_0/Document.xml</DocRoot></DocBody></OFD>",
        "Doc_0/Document.xml": f"<Document {_OFD}><CommonData>"
        "<PageArea><PhysicalBox>0 0 210 297</PhysicalBox></PageArea>"
        "<PublicRes>Absent.xml</PublicRes><DocumentRes>/Doc_0/DocumentRes.xml</DocumentRes>"
        f"</CommonData><Pages>{listed}</Pages></Document>",
        "Doc_0/DocumentRes.xml": f'<Res {_OFD} BaseLoc="Res"><MultiMedias><MultiMedia ID="9">'
        "<MediaFile>scan.png</MediaFile></MultiMedia></MultiMedias></Res>",
        "Doc_0/Res/scan.png": picture,
    }
    for number, objects in enumerate(pages):
        parts[f"Doc_0/Pages/{number}/Content.xml"] = (
            f"<Page {_OFD}><Content><Layer>{objects}</Layer></Content></Page>"
        )
    return zipped(parts)
