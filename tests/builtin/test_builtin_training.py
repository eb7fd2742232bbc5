"""The parts of training on which the honesty of the figures rests."""

import gzip
import json
import random

import numpy as np

from blindread.seats.builtin.encoder import WIDTH, Encoder
from training.corpus import Passage, count_words, rated_translations
from training.faults import Planter
from training.fit import Settings, fit


def test_one_text_under_two_names_is_one_document(tmp_path):
    shared = "A sentence that is long enough to show that two documents are one and the same."
    common = {"set": "ted", "lang": "en", "spans": []}
    rows = [
        common | {"doc": "en-de:talk.3", "source": shared, "text": "Ein Satz."},
        common | {"doc": "zh-en:talk.5", "source": "一句话。", "text": shared},
        common | {"doc": "zh-en:talk.6", "source": "一句话。", "text": "Another."},
    ]
    (tmp_path / "mqm_en.jsonl.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    assert [passage.document for passage in rated_translations(tmp_path)] == ["en-de:talk.3"] * 2 + ["zh-en:talk.6"]


def test_planted_words_are_where_the_faults_say_and_nothing_else_changes(converted):
    words = [f"{first}{second}king" for first in "bcdfghjklm" for second in "aeiouy"]
    passage = Passage("en", "made-up", "one", " ".join(words))
    planter = Planter(Encoder(converted), "en", [passage])
    planted = planter.plant(passage, 3, random.Random(0))
    changed = [new for old, new in zip(words, planted.text.split(), strict=True) if new != old]
    assert len(changed) == 3
    assert [planted.text[start:end] for start, end in planted.faults] == changed
    assert planted == planter.plant(passage, 3, random.Random(0))


def test_fitting_learns_and_follows_its_seed():
    vectors = np.random.default_rng(0).normal(5, 3, (4000, WIDTH)).astype(np.float16)
    wrong = np.arange(len(vectors)) % 5 == 0
    vectors[wrong, :50] += 5
    first, second = (fit(vectors, wrong, np.ones(len(wrong), np.float32), Settings(units=16), seed=1) for _ in range(2))
    scores = first.score(vectors.astype(np.float32))
    assert np.quantile(scores[wrong], 0.05) > np.quantile(scores[~wrong], 0.95)
    assert np.array_equal(first.hidden, second.hidden)


def test_words_are_counted_in_every_script():
    assert count_words("Pull the plug — now. 请拔下插头吧") == 4 + 3
