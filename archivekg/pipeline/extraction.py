"""Layers 2 and 3 over a whole text: each sentence goes to the model for its language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from archivekg.domain.content import Text
from archivekg.domain.identity import Meaning
from archivekg.domain.mentions import Mention, Statement
from archivekg.domain.ontology import LANGUAGES
from archivekg.domain.settings import Settings
from archivekg.models.adapters import merge_adapters
from archivekg.models.hardware import quantise_if_faster
from archivekg.models.hub import SHIPPED
from archivekg.models.meaning import pool_meaning
from archivekg.pipeline.extraction_model import ExtractionModel, Found
from archivekg.preprocessing.text.language import sentence_language
from archivekg.relation.qualifiers import qualify


@dataclass(frozen=True, slots=True)
class Extraction:
    mentions: list[Mention]
    statements: list[Statement]
    meaning: Meaning


class Extractor:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._models: dict[str, ExtractionModel] = {}

    def _model(self, language: str) -> ExtractionModel:
        if language not in self._models:
            model = ExtractionModel.load(SHIPPED / f"extraction-{language}", self._settings)
            merge_adapters(model.encoder)
            quantise_if_faster(model.encoder.layers)
            self._models[language] = model
        return self._models[language]

    def extract(self, texts: Sequence[Text]) -> list[Extraction]:
        """The texts share the encoder's batches, and a repeated sentence is encoded once."""
        sentences = dict.fromkeys(t.text[start:end] for t in texts for start, end in t.sentences)
        languages = {sentence: sentence_language(sentence) for sentence in sentences}
        found: dict[str, Found] = {}
        for language in LANGUAGES:
            if chosen := [sentence for sentence in sentences if languages[sentence] == language]:
                found.update(zip(chosen, self._model(language).predict(chosen), strict=True))
        return [self._assemble(text, found, languages) for text in texts]

    def _assemble(
        self, text: Text, found: dict[str, Found], languages: Mapping[str, str | None]
    ) -> Extraction:
        mentions: list[Mention] = []
        statements: list[Statement] = []
        width = self._model(text.language).encoder.width
        vectors = np.zeros((len(text.sentences), width), dtype=np.float32)
        for row, (start, end) in enumerate(text.sentences):
            sentence = text.text[start:end]
            if sentence not in found:
                continue
            here, first = found[sentence], len(mentions)
            if languages[sentence] == text.language:
                vectors[row] = here.vector.numpy()
            mentions += (
                replace(m, start=start + m.start, end=start + m.end) for m in here.mentions
            )
            for (head, relation, tail), *qualifiers in qualify(here.mentions, here.triples):
                position, time = (None if q is None else first + q for q in qualifiers)
                # A relation is no surer than the names at its ends.
                ends = min(here.mentions[head].confidence, here.mentions[tail].confidence)
                confidence = here.triples[head, relation, tail] * ends
                statements.append(
                    Statement(
                        first + head,
                        relation,
                        first + tail,
                        confidence,
                        (start, end),
                        position,
                        time,
                    )
                )
        spans = [(mention.start, mention.end) for mention in mentions]
        meaning = pool_meaning(text.language, vectors, text.sentences, spans, text.summary)
        return Extraction(mentions, statements, meaning)
