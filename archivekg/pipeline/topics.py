"""Gives topics to the records that lack them, refitting only when the archive has outgrown them."""

import sqlite3

from archivekg.store import topics as stored
from archivekg.store.database import transaction

_RECORDS_A_COMMIT = 2000


def assign_topics(db: sqlite3.Connection) -> None:
    for language in stored.languages_waiting(db):
        from archivekg.preprocessing.text.topics import TopicModel, fit, needs_refit

        data = stored.stored_model(db, language)
        model = TopicModel.from_bytes(data) if data else None
        if model is None or needs_refit(model.fitted_on, stored.corpus_size(db, language)):
            model = fit(stored.corpus(db, language))
            with transaction(db):
                stored.replace_model(db, language, model.to_bytes())
        while bags := stored.waiting_bags(db, language, _RECORDS_A_COMMIT):
            with transaction(db):
                for record, topics in zip(bags, model.assign(list(bags.values())), strict=True):
                    stored.save_topics(db, record, [model.labels[topic] for topic, _ in topics])
