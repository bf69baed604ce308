"""Generates compound files, as Office 97-2003, WPS and Outlook write them."""

import struct

_END, _NONE, _TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


class _Sectors:
    def __init__(self, size):
        self.size, self.data, self.links = size, b"", []

    def add(self, content):
        first, count = len(self.links), -(-len(content) // self.size)
        self.data += content.ljust(count * self.size, b"\0")
        self.links += [*range(first + 1, first + count), _END][:count]
        return first if count else _END

    def table(self):
        links = self.links + [_NONE] * (-len(self.links) % 128)
        return struct.pack(f"<{len(links)}I", *links)


def compound(tree):
    """A nested dict is a storage. The whole must stay under 64 KB."""
    large, small = _Sectors(512), _Sectors(64)
    entries = [None]

    def entry(name, kind, sibling, child, start, size):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack(
            "<64sHBBIII36xIQ", name, len(name), kind, 1, _NONE, sibling, child, start, size
        )

    def add(storage):
        sibling = _NONE
        for name in sorted(storage, key=lambda name: (len(name), name.upper()), reverse=True):
            if isinstance(content := storage[name], dict):
                entries.append(entry(name, 1, sibling, add(content), 0, 0))
            else:
                start = (small if len(content) < 4096 else large).add(content)
                entries.append(entry(name, 2, sibling, _NONE, start, len(content)))
            sibling = len(entries) - 1
        return sibling

    entries[0] = entry("Root Entry", 5, _NONE, add(tree), large.add(small.data), len(small.data))
    unused = struct.pack("<68x3I48x", _NONE, _NONE, _NONE) * (-len(entries) % 4)
    directory, small_table = large.add(b"".join(entries) + unused), large.add(small.table())
    large.links.append(_TABLE)
    header = struct.pack(
        "<8s16x5H10x9I",
        *(bytes.fromhex("d0cf11e0a1b11ae1"), 0x3E, 3, 0xFFFE, 9, 6, 1, directory, 0, 4096),
        *(small_table, len(small.table()) // 512, _END, 0, len(large.links) - 1),
    )
    return header.ljust(512, b"\xff") + large.data + large.table()


def _summary(title):
    """The document's title, in GBK as Chinese Windows writes it."""
    text = title.encode("gbk") + b"\0"
    values = struct.pack("<4I", 2, 936, 30, len(text)) + text.ljust(-(-len(text) // 4) * 4, b"\0")
    section = struct.pack("<6I", 24 + len(values), 2, 1, 24, 2, 32) + values
    identifier = bytes.fromhex("e0859ff2f94f6810ab9108002b27b3d9")
    return struct.pack("<H22xI16sI", 0xFFFE, 1, identifier, 48) + section


def wps(text, title="", picture=b"", encrypted=False):
    """WPS Writer saves .wps in Word's binary format."""
    body = text.encode("utf-16-le")
    pieces = struct.pack("<BIIIHIH", 2, 16, 0, len(body) // 2, 0, 1024, 0)
    header = bytearray(1024)
    struct.pack_into("<HH6xH", header, 0, 0xA5EC, 0xC1, 0x100 * encrypted)
    struct.pack_into("<IIH28xH12xI", header, 0x18, 1024, 1024 + len(body), 14, 22, len(body) // 2)
    struct.pack_into("<H", header, 0x98, 93)
    struct.pack_into("<II", header, 0x1A2, 0, len(pieces))
    streams = {"WordDocument": bytes(header) + body, "0Table": pieces}
    if picture:
        streams["Data"] = struct.pack("<HHI17x", 0x6E00, 0xF01E, len(picture) + 17) + picture
    return compound({**streams, "\x05SummaryInformation": _summary(title)})


def et(row, encrypted=False):
    """WPS Spreadsheets saves .et in Excel's binary format."""

    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def book(offset):
        opening = record(0x809, struct.pack("<HH12x", 0x600, 5))
        lock = record(0x2F, struct.pack("<3H48x", 1, 1, 1)) if encrypted else b""
        name = record(0x85, struct.pack("<IHBB", offset, 0, 2, 1) + "名册".encode("utf-16-le"))
        return opening + lock + name + record(0x0A)

    cells = b"".join(
        record(0x204, struct.pack("<4HB", 0, column, 0, len(text), 1) + text.encode("utf-16-le"))
        for column, text in enumerate(row)
    )
    sheet = record(0x809, struct.pack("<HH12x", 0x600, 0x10)) + cells + record(0x0A)
    return compound({"Workbook": book(len(book(0))) + sheet})


def dps(*slides):
    """WPS Presentation saves .dps in PowerPoint's binary format."""

    def record(version, kind, data):
        return struct.pack("<HHI", version, kind, len(data)) + data

    texts = (record(0, 0xFA0, text.encode("utf-16-le")) for text in slides)
    return compound({"PowerPoint Document": b"".join(record(0xF, 0x3EE, text) for text in texts)})


def outlook_properties(properties, *attachments):
    """A message or attachment. Text is Unicode, bytes are binary, and a dict is a message."""
    storage = {"__properties_version1.0": bytes(32)}
    for key, value in properties.items():
        kind = {str: "001F", bytes: "0102", dict: "000D"}[type(value)]
        content = value.encode("utf-16-le") if isinstance(value, str) else value
        storage[f"__substg1.0_{key:04X}{kind}"] = content
    return storage | {f"__attach_version1.0_#{n:08X}": a for n, a in enumerate(attachments)}
