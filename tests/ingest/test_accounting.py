"""Every file that goes in is accounted for, whatever is wrong with it."""

import io
import os
import zipfile
from email.message import EmailMessage

import pytest

from archivekg import Archive, ArchiveKGError, ModelUnavailable, Settings, UsageError
from archivekg.alignment.aligner import Aligner


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def outcomes(report):
    return {file.name: file.outcome for file in report.files}


def test_each_kind_of_arrival_has_its_outcome(write_batch, tmp_path, exported):
    folder = write_batch(
        {
            "a.txt": "The harbour froze.",
            "copy of a.txt": "The harbour froze.",
            "broken.pdf": b"%PDF-1.7\n" + bytes(range(256)),
            "empty.txt": b"",
            ".DS_Store": b"\0\0\0\1Bud1",
            "box.zip": zipped({"b.txt": "Wheat was dear.", "in.zip": zipped({"c.txt": "Rain."})}),
        }
    )
    (folder / "gone.txt").symlink_to(folder / "nowhere")
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "pipe")
    (folder / os.fsdecode("会议记录.txt".encode("gbk"))).write_text("Minutes were taken.")
    archive = Archive(folder / "archive")
    report = archive.ingest(folder)
    assert outcomes(report) == {
        ".DS_Store": "skipped",
        "a.txt": "done",
        "box.zip": "unpacked",
        "box.zip/b.txt": "done",
        "box.zip/in.zip": "unpacked",
        "box.zip/in.zip/c.txt": "done",
        "broken.pdf": "failed",
        "copy of a.txt": "duplicate",
        "empty.txt": "failed",
        "gone.txt": "failed",
        "pipe": "failed",
        "会议记录.txt": "done",
    }
    assert not report.ok
    records = {record["files"][0]: record for record in exported(archive)["record"]}
    assert records["a.txt"]["files"] == ["a.txt", "copy of a.txt"]
    failed = [record for record in records.values() if record["status"] == "failed"]
    assert len(failed) == len(archive.status().failures) == 4
    assert all(
        record["problems"] and "unexpected" not in record["problems"][0] for record in failed
    )

    (folder / "nowhere").write_text("Found at last.")
    assert outcomes(archive.ingest(folder))["gone.txt"] == "done"
    assert len(archive.status().failures) == 3
    assert archive.status().batches[0].outcomes == report.outcomes


def test_a_second_run_redoes_nothing_and_a_changed_file_is_a_new_record(
    write_batch, tmp_path, exported
):
    folder, stages = write_batch(), set()
    archive = Archive(tmp_path, progress=lambda progress: stages.add(progress.stage))
    archive.ingest(folder)
    before = exported(archive)
    assert {"Reading", "Extracting"} <= stages
    stages.clear()
    assert archive.ingest(folder).outcomes == {"unchanged": 3}
    assert not {"Reading", "Extracting"} & stages
    assert exported(archive) == before

    (folder / "county.txt").write_text("Abraham Lincoln visited Gettysburg in 1863.")
    assert archive.ingest(folder).outcomes == {"unchanged": 2, "done": 1}
    after = exported(archive)
    assert len(after["record"]) == 4
    assert {e["id"] for e in before["entity"]} < {e["id"] for e in after["entity"]}


def test_another_language_keeps_its_text_and_says_why_it_has_no_facts(write_batch, tmp_path):
    german = "Immanuel Kant wurde in Königsberg geboren und hat die Stadt nur selten verlassen."
    archive = Archive(tmp_path)
    report = archive.ingest(write_batch({"kant.txt": german}))
    assert report.ok
    assert report.totals.entities == 0
    (hit,) = archive.search("Königsberg")
    assert hit.record.language == "de"
    assert "no facts were extracted" in hit.record.notes[0]


def test_a_stamped_mail_and_its_attachment_stay_out_of_the_export(write_batch, tmp_path, exported):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Subject"] = "a@example.org", "b@example.org", "Voyage"
    mail.set_content("TOP SECRET\n\nHorace Quimby visited Zanzibar in 1952.")
    mail.add_attachment("Horace Quimby was born in Toledo.", filename="note.txt")
    archive = Archive(tmp_path)
    archive.ingest(write_batch({"mail.eml": bytes(mail), "open.txt": "Ann Lee visited Toledo."}))
    assert archive.status().restricted == 2
    assert "Quimby" in str(exported(archive, "staff"))
    shared = str(exported(archive)).lower()
    assert "toledo" in shared
    assert "quimby" not in shared
    assert "zanzibar" not in shared


def test_a_missing_model_stops_the_batch_without_blaming_a_file(write_batch, tmp_path):
    folder = write_batch()
    with pytest.raises(ModelUnavailable, match="/no/such/folder"):
        Archive(tmp_path, Settings(en_encoder="/no/such/folder")).ingest(folder)
    status = Archive(tmp_path).status()
    assert (status.waiting, status.failures) == (3, ())
    assert Archive(tmp_path).ingest(folder).outcomes == {"done": 3}


def test_a_fault_in_a_later_layer_costs_one_record_until_it_is_retried(
    write_batch, tmp_path, monkeypatch
):
    folder, archive, align = write_batch(), Archive(tmp_path), Aligner.align

    def faulty(self, seen, registry):
        return {}["fault"] if "Kentucky" in seen.text else align(self, seen, registry)

    with monkeypatch.context() as patch:
        patch.setattr(Aligner, "align", faulty)
        assert archive.ingest(folder).outcomes == {"partial": 1, "done": 2}
    assert archive.search("Kentucky")
    assert not archive.show("Kentucky")
    assert archive.ingest(folder, retry=True).outcomes == {"done": 1, "unchanged": 2}
    assert archive.show("Kentucky")


def test_a_wrong_path_creates_no_archive(tmp_path):
    with pytest.raises(UsageError, match="no file or folder"):
        Archive(tmp_path / "archive").ingest(tmp_path / "typo")
    assert not (tmp_path / "archive").exists()


def test_a_second_writer_is_turned_away(write_batch, tmp_path):
    folder, refusals = write_batch({"empty.txt": b""}), []

    def meanwhile(progress):
        with pytest.raises(ArchiveKGError, match="another process") as refusal:
            Archive(tmp_path).ingest(folder)
        refusals.append(refusal)

    Archive(tmp_path, progress=meanwhile).ingest(folder)
    assert refusals
