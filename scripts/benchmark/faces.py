"""Finding and naming faces, against the calls that face_recognition makes by default.

That package needs `pkg_resources` and a dlib build, so its calls are made on dlib directly: HOG
detection enlarged once, five landmarks, one descriptor, and the nearest enrolled photo within 0.6.

Time is for every face in every photo. Accuracy is for each photo's central face, over the people
with more than three photos, with three enrolled a person, drawn 20 times. Each person is scored
twice: enrolled, on their other photos, and as a stranger to a gallery of everyone else, relatives
included. A photo whose face is not found counts as not named. The distance limit is
cross-validated: for each of five folds of people, it is the distance that covers nine in ten of
the other folds' own photos.
"""

import math
import random
from collections.abc import Callable

import dlib
import numpy as np

from archivekg.domain.errors import UnreadableFile
from archivekg.preprocessing.faces.descriptor import RESNET, model_file
from archivekg.preprocessing.faces.detection import LANDMARKS
from archivekg.preprocessing.faces.finder import FaceFinder
from archivekg.preprocessing.faces.matching import Matcher, from_template, to_template
from archivekg.preprocessing.pages.images import open_pages
from scripts.benchmark.measure import Comparison, timed
from scripts.shared_data import DATA

ENROLLED, DRAWS, FOLDS = 3, 20, 5

# Each person's templates, with None for a photo in which no face was found.
People = dict[str, list[bytes | None]]
Gallery = dict[str, list[bytes]]
Namer = Callable[[bytes], str | None]


def photos() -> dict[str, list[np.ndarray]]:
    folders = {f.name: sorted(f.iterdir()) for f in sorted((DATA / "media/faces").glob("[!_]*"))}
    return {
        name: [next(open_pages(file)) for file in files]
        for name, files in folders.items()
        if len(files) > ENROLLED
    }


def our_template(finder: FaceFinder, image: np.ndarray) -> bytes | None:
    try:
        return finder.enrol(image)
    except UnreadableFile:
        return None


def peer_templates() -> Callable[[np.ndarray], bytes | None]:
    detector = dlib.get_frontal_face_detector()
    landmarks = dlib.shape_predictor(str(model_file(LANDMARKS)))
    network = dlib.face_recognition_model_v1(str(model_file(RESNET)))

    def central(image: np.ndarray) -> bytes | None:
        centre = image.shape[1] / 2, image.shape[0] / 2
        boxes = sorted(
            detector(image, 1), key=lambda b: math.dist((b.center().x, b.center().y), centre)
        )
        faces = [network.compute_face_descriptor(image, landmarks(image, box), 1) for box in boxes]
        return to_template(np.array(faces[0])) if faces else None

    return central


def draws(people: People) -> list[tuple[Gallery, People]]:
    """Galleries, each with the photos that it leaves over."""
    chance = random.Random(0)
    found = []
    for _ in range(DRAWS):
        gallery = {n: chance.sample([t for t in ts if t], ENROLLED) for n, ts in people.items()}
        found.append((gallery, {n: [t for t in people[n] if t not in gallery[n]] for n in people}))
    return found


def calibrate(people: People) -> float:
    distances = [
        np.linalg.norm(from_template(photo) - np.mean([*map(from_template, gallery[name])], axis=0))
        for gallery, rest in draws(people)
        for name in people
        for photo in filter(None, rest[name])
    ]
    return float(np.quantile(distances, 0.9))


def our_namer(gallery: Gallery, limit: float) -> Namer:
    matcher = Matcher(gallery, limit)
    return lambda photo: (matcher.match(from_template(photo)) or [None])[0]


def peer_namer(gallery: Gallery, limit: float) -> Namer:
    names = [name for name, templates in gallery.items() for _ in templates]
    known = np.array([from_template(t) for templates in gallery.values() for t in templates])

    def name(photo: bytes) -> str | None:
        distances = np.linalg.norm(known - from_template(photo), axis=1)
        return names[distances.argmin()] if distances.min() <= limit else None

    return name


def accuracy(
    people: People, namer: Callable[[Gallery, float], Namer], limits: dict[str, float]
) -> str:
    named, strangers = [], []
    for gallery, rest in draws(people):
        for person, limit in limits.items():
            with_them = namer(gallery, limit)
            without = namer({name: gallery[name] for name in gallery if name != person}, limit)
            named += [bool(photo) and with_them(photo) == person for photo in rest[person]]
            strangers += [bool(without(photo)) for photo in filter(None, people[person])]
    return f"names {np.mean(named):.1%} of known, {np.mean(strangers):.1%} of strangers"


def run() -> list[Comparison]:
    images = photos()
    enroller, peer = FaceFinder({}), peer_templates()
    ours = {name: [our_template(enroller, image) for image in images[name]] for name in images}
    finder = FaceFinder(draws(ours)[0][0])
    every = [image for name in images for image in images[name]]
    finder.find(every[0])
    _, seconds = timed(lambda: [finder.find(image) for image in every])
    theirs, peer_seconds = timed(lambda: {name: [*map(peer, images[name])] for name in images})
    limits = {}
    for fold in range(FOLDS):
        scored = list(images)[fold::FOLDS]
        limit = calibrate({name: ours[name] for name in ours if name not in scored})
        limits |= dict.fromkeys(scored, limit)
    return [
        Comparison(
            f"Faces ({len(every)} photos)",
            "face_recognition",
            seconds,
            peer_seconds,
            accuracy(ours, our_namer, limits),
            accuracy(theirs, peer_namer, dict.fromkeys(images, 0.6)),
        )
    ]
