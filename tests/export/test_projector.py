import json
import re
import subprocess
import sys
import urllib.request

import numpy as np

import keras_w2v as w2v
from tests.support import random_vectors

WORDS = ["a\tb", "", " ", "new\nline", "no\u00a0break", "<b>", "007", "한국어"]
LABELS = ["a\\tb", "''", "' '", "new\\nline", "no\u00a0break", "<b>", "007\u2060", "한국어"]


def test_a_real_tensorboard_serves_a_moved_folder(tmp_path):
    vectors = random_vectors(WORDS)
    w2v.export_projector(vectors, tmp_path / "first" / "run")
    (tmp_path / "first").rename(tmp_path / "moved")
    options = ["--logdir", tmp_path / "moved", "--host=127.0.0.1", "--port=0", "--load_fast=false"]
    command = [sys.executable, "-m", "tensorboard.main", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(filter(None, (re.search(r"http://127\S+/", x) for x in server.stderr)))
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

            def get(route):
                with opener.open(f"{address[0]}data/plugin/projector/{route}") as answer:
                    return answer.read()

            assert any(json.loads(get("runs")) == ["run"] for _ in range(2000))
            assert get("metadata?run=run&name=words").decode().split("\n")[:-1] == LABELS
            assert get("tensor?run=run&name=words") == vectors.matrix.tobytes()
        finally:
            server.kill()


def test_keeps_the_first_words_and_other_embeddings(tmp_path):
    config = tmp_path / "projector_config.pbtxt"
    config.write_text('embeddings { tensor_name: "mine" tensor_path: "mine.tsv" }')
    for _ in range(2):
        w2v.export_projector(random_vectors(WORDS), tmp_path, max_vocabulary=3)
    assert np.loadtxt(tmp_path / "vectors.tsv").shape == (3, 6)
    assert re.findall('tensor_name: "(.*)"', config.read_text()) == ["words", "mine"]
