import shutil

import dlib
import numpy as np
import pytest
from PIL import Image

from archivekg.domain.errors import UnreadableFile, UsageError
from archivekg.preprocessing.faces.descriptor import RESNET, Describer, model_file
from archivekg.preprocessing.faces.finder import FaceFinder
from archivekg.preprocessing.faces.gallery import read_gallery
from archivekg.preprocessing.faces.matching import Matcher, to_template
from archivekg.preprocessing.pages.geometry import share_inside, turned, turned_back
from archivekg.preprocessing.pages.images import open_pages


@pytest.fixture(scope="module")
def photo(data):
    def load(person, number):
        return next(open_pages(data / f"media/faces/{person}/{person}_{number:04}.jpg"))

    return load


@pytest.fixture(scope="module")
def nobody():
    return FaceFinder({})


@pytest.fixture(scope="module")
def finder(nobody, photo):
    people = "Colin_Powell", "George_W_Bush"
    return FaceFinder({p: [nobody.enrol(photo(p, n)) for n in (1, 2, 3)] for p in people})


def names(faces):
    return [face.name for face in faces]


def test_the_rebuilt_network_agrees_with_dlib(photo):
    chip = np.ascontiguousarray(photo("Jiang_Zemin", 1)[50:200, 50:200])
    expected = dlib.face_recognition_model_v1(str(model_file(RESNET))).compute_face_descriptor(chip)
    assert np.linalg.norm(Describer().describe([chip])[0] - np.array(expected)) < 0.02


def test_only_enrolled_people_are_named(finder, photo):
    faces = finder.find(np.hstack([photo("Colin_Powell", 4), photo("Jiang_Zemin", 1)]))
    assert names(faces) == ["Colin_Powell", None]
    assert 0.6 < faces[0].score <= 1
    assert faces[1].score is None


def test_a_brother_is_left_unnamed(finder, photo):
    assert not any(name for n in range(1, 9) for name in names(finder.find(photo("Jeb_Bush", n))))


def test_a_gallery_of_one_photo_works(nobody, photo):
    finder = FaceFinder({"Powell": [nobody.enrol(photo("Colin_Powell", 1))], "Unused": []})
    assert names(finder.find(photo("Colin_Powell", 1))) == ["Powell"]
    assert names(finder.find(photo("Bill_Clinton", 1))) == [None]


def test_no_descriptor_is_computed_without_a_gallery(photo):
    finder = FaceFinder({})
    assert names(finder.find(photo("Colin_Powell", 1))) == [None]
    assert "_describer" not in vars(finder)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_photo_gives_the_same_face(finder, photo, turns):
    plain = photo("Colin_Powell", 4)[:, :220]
    image = turned(plain, turns)
    (expected,), (face,) = finder.find(plain), finder.find(image)
    assert face.name == expected.name == "Colin_Powell"
    box = turned_back(face.place.box, turns, *image.shape[1::-1])
    assert box == pytest.approx(expected.place.box, abs=1)


def test_small_faces_in_a_large_photo_are_found(nobody, photo):
    image = np.full((1800, 2400, 3), 90, np.uint8)
    small = np.asarray(Image.fromarray(photo("Colin_Powell", 1)).resize((150, 150)))
    image[900:1050, 1200:1350] = small
    (face,) = nobody.find(image)
    assert share_inside(face.place.box, (1200, 900, 1350, 1050)) == 1


def test_a_page_of_text_has_only_the_face_pasted_on_it(finder, photo, data):
    page = next(open_pages(data / "media/scans/en/old_books/j012.tif")).copy()
    assert finder.find(page) == []
    page[1200:1450, 700:950] = photo("Colin_Powell", 4)
    assert names(finder.find(page)) == ["Colin_Powell"]


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 2)])
def test_slivers_hold_no_face(nobody, shape):
    assert nobody.find(np.zeros((*shape, 3), np.uint8)) == []


def test_a_large_gallery_names_its_own_and_not_a_face_between_two():
    chance = np.random.default_rng(0)
    people = chance.normal(0, 0.045, (500, 128)).astype(np.float32)
    people[1] = people[0] + 0.04
    matcher = Matcher({str(index): [to_template(face)] for index, face in enumerate(people)})
    for index in range(0, 500, 25):
        assert matcher.match(people[index] + chance.normal(0, 0.02, 128))[0] == str(index)
        assert matcher.match(chance.normal(0, 0.045, 128)) is None
    assert matcher.match(people[0] + 0.02) is None


def test_enrolling_needs_one_subject(nobody, photo):
    with pytest.raises(UnreadableFile, match="no face"):
        nobody.enrol(np.full((200, 200, 3), 128, np.uint8))
    with pytest.raises(UnreadableFile, match="2 faces"):
        nobody.enrol(np.hstack([photo("Colin_Powell", 1), photo("Jiang_Zemin", 1)]))


def test_a_gallery_is_one_folder_a_person(nobody, data, tmp_path):
    for name in ("Colin_Powell/a.jpg", "Colin_Powell/1991/b", "_rest/c.jpg", ".d/e.jpg", "f.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(data / "media/faces/Colin_Powell/Colin_Powell_0001.jpg", tmp_path / name)
    for name in ("notes.txt", ".DS_Store", "Thumbs.db"):
        (tmp_path / "Colin_Powell" / name).write_text("not a photo")
    gallery, problems = read_gallery(tmp_path, nobody)
    assert {name: len(templates) for name, templates in gallery.items()} == {"Colin Powell": 2}
    assert [problem.split(":")[0] for problem in problems] == ["Colin_Powell/notes.txt", "f.jpg"]
    with pytest.raises(UsageError, match="not a folder"):
        read_gallery(tmp_path / "absent", nobody)
