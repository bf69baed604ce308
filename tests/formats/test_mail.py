import base64
from datetime import date
from email.message import EmailMessage

from compressed_rtf import compress

from archivekg.preprocessing.containers import unpack
from tests.formats.compounds import compound, outlook_properties

SUBJECT, SENDER, TO, BODY, RTF_BODY, DATA, NAME = 0x37, 0xC1A, 0xE04, 0x1000, 0x1009, 0x3701, 0x3707


def mail(subject="会议通知"):
    message = EmailMessage()
    message["Subject"], message["From"] = subject, "李明 <li@example.org>"
    message["Date"] = "Thu, 06 May 2021 01:00:00 +0800"
    message.set_content("正文。")
    return message


def contents(path):
    return {member.name: member.open().read() for member in unpack(path, "mail").members}


def test_a_mail_is_a_record_and_its_attachments_are_members(read, stored, texts):
    message = mail()
    message.add_alternative("<p><b>正文</b>。</p>", "html")
    message.add_attachment("附件内容", filename="名单.txt")
    message.add_attachment(mail("原信"))
    reading = read(message.as_bytes())
    assert [s.text for s in reading.segments] == [
        "会议通知",
        "From: 李明 (li@example.org)",
        "正文。",
    ]
    assert (reading.title, reading.source) == ("会议通知", "李明")
    assert reading.date.earliest == date(2021, 5, 6)
    assert unpack(stored(message.as_bytes()), "mail").is_record
    members = contents(stored(message.as_bytes()))
    assert {name: texts(data)[0] for name, data in members.items()} == {
        "名单.txt": "附件内容",
        "attachment.eml": "原信",
    }


def test_old_chinese_mail_breaks_the_rules(stored, texts):
    message = (
        "From: 李明 <li@example.org>\nSubject: 会议通知\n"
        "Content-Type: multipart/mixed; boundary=b\n\n"
        "--b\nContent-Type: text/plain; charset=gb2312\n\n> 朱镕基出席了会议。\n"
        '--b\nContent-Type: message/rfc822; name="原信.eml"\nContent-Transfer-Encoding: base64\n\n'
        f"{base64.encodebytes(mail('原信').as_bytes()).decode()}--b--\n"
    ).encode("gbk")
    assert texts(message) == ["会议通知", "From: 李明 (li@example.org)", "朱镕基出席了会议。"]
    assert texts(contents(stored(message))["原信.eml"])[0] == "原信"


def test_a_picture_in_the_body_is_read_with_the_mail(stored, texts, scan):
    message = mail()
    message.add_related(scan, "image", "png", cid="<scan>")
    assert texts(message.as_bytes())[-1] == "Treaty of Tientsin"
    assert contents(stored(message.as_bytes())) == {}


def test_an_encrypted_body_is_a_problem(read):
    message = mail()
    message.set_content(b"cipher", "application", "pkcs7-mime")
    assert read(message.as_bytes()).problems == ["the message's body is encrypted"]


def test_outlook_attachments_include_enclosed_messages(stored, texts):
    enclosed = outlook_properties({SUBJECT: "原信", RTF_BODY: compress(rb"{\rtf1 Earlier.\par}")})
    message = compound(
        outlook_properties(
            {SUBJECT: "会议通知", SENDER: "Li, Ming", TO: "王芳; Zhao", BODY: "正文。"},
            outlook_properties({NAME: "名单.txt", DATA: b"names"}),
            outlook_properties({NAME: "原信", DATA: enclosed}),
        )
    )
    assert texts(message) == ["会议通知", "From: Li, Ming", "To: 王芳, Zhao", "正文。"]
    members = contents(stored(message))
    assert members["名单.txt"] == b"names"
    assert texts(members["原信.eml"]) == ["原信", "Earlier."]
    assert contents(stored(message)) == members


def test_an_mbox_splits_only_between_messages(stored, texts):
    opening = "From li@example.org Thu May  6 01:00:00 2021\nFrom: li@example.org\nSubject: {}\n\n"
    first = opening.format("One") + "From Peking we went north.\n\n>From there, home.\n\n"
    path = stored(first + opening.format("Two") + "Second.\n")
    assert not unpack(path, "box").is_record
    assert {name: texts(data)[2:] for name, data in contents(path).items()} == {
        "message 1.eml": ["From Peking we went north.", "From there, home."],
        "message 2.eml": ["Second."],
    }
