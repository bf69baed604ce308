"""Run by the peers' own Python: reads texts as JSON, and prints spaCy's entities and its time."""

import json
import sys
import time

import spacy

texts = json.load(sys.stdin)
nlp = spacy.load(sys.argv[1])
nlp.select_pipes(enable=[name for name in nlp.pipe_names if name in ("transformer", "ner")])
list(nlp.pipe(texts[:4]))
started = time.perf_counter()
found = [[(e.start_char, e.end_char, e.label_) for e in doc.ents] for doc in nlp.pipe(texts)]
json.dump({"seconds": time.perf_counter() - started, "entities": found}, sys.stdout)
