import json
import shlex

import pytest
from click.testing import CliRunner

import keras_w2v as w2v
from keras_w2v.cli import main
from tests.support import start_python, topic_purity, topic_sentences


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "text.txt").write_text("\n".join(topic_sentences()))
    (tmp_path / "questions.txt").write_text("a0 a1 b0 b1\na0 a1 b0 unknown\n")
    (tmp_path / "pairs.txt").write_text("a0 a1 9\nb0 b1 9\na0 b0 1\nc0 d0 1\n")
    return tmp_path


def run(command):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in command else result.stdout


@pytest.mark.parametrize("output", ["out.keras", "out.w2v", "out.txt.gz"])
def test_train_query_and_evaluate(output):
    report = run(f"train text.txt -o {output} --dim 20 --epochs 2 --json")
    assert (report["words"], len(report["loss"])) == (40, 2)
    assert [each["word"][0] for each in run(f"similar {output} A1 -k 3 --json")] == ["a"] * 3
    assert run(f"analogy {output} a0 a1 b0 -k 1").split()[1].startswith("b")
    scores = run(f"evaluate {output} --analogies questions.txt --similarity pairs.txt --json")
    assert scores["analogies"]["coverage"] == 0.5 and scores["similarity"]["spearman"] > 0.8


def test_export_and_integer_items(folder):
    (folder / "baskets.jsonl").write_text("[0, 7]\n[8, 9007199254740993]\n" * 200)
    run("train baskets.jsonl -o items.w2v --dim 20")
    found = run("similar items.w2v 0 --json")
    assert sorted(each["word"] for each in found) == [7, 8, 2**53 + 1]
    run("export items.w2v --saved-model serving --projector logs -o items.bin")
    assert all((folder / name).exists() for name in ("serving/saved_model.pb", "logs/vectors.tsv"))
    assert 0 in w2v.WordVectors.load("items.bin", integer_words=True)


def test_train_on_a_tfds_set(stored_tfds, monkeypatch):
    monkeypatch.setattr("tensorflow_datasets.core.constants.DATA_DIR", str(stored_tfds))
    assert run("train tfds:reviews -o out.w2v --dim 20 --json")["tokens"] == 2400


def test_tune(folder):
    options = "--held-out text.txt --epochs 2 -o best.w2v --plot search.png --json"
    assert run(f"tune text.txt --dimensions 1,20 {options}")["best_dim"] == 20
    assert topic_purity(w2v.WordVectors.load("best.w2v")) == 1
    assert (folder / "search.png").read_bytes().startswith(b"\x89PNG")


def test_demo(folder):
    output = run("demo --epochs 2")
    assert "Neighbours" in output and "words/s" in output and "tensorboard --logdir" in output
    vectors = w2v.WordVectors.load("demo-output/vectors.w2v")
    assert "taxes" in dict(vectors.most_similar("tax", 30))
    assert (folder / "demo-output/saved_model/saved_model.pb").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train missing.txt -o out.w2v", "no file at 'missing.txt'"),
        ("train text.txt -o out.docx", "names no vector format"),
        ("train text.txt -o text.txt", "would be lost"),
        ("train text.txt -o out.w2v --window 0", "window=0"),
        ("train text.txt -o out.w2v --model rnnlm --window 3", "window"),
        ("similar missing.w2v word", "no file 'missing.w2v'"),
        ("evaluate missing.w2v", "Give a test set"),
    ],
)
def test_an_error_is_one_line(command, message):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    last = result.stderr.splitlines()[-1]
    assert result.exit_code != 0 and last.startswith("Error: ") and message in last


def test_there_is_no_start_up_noise(folder):
    code = """
        import os
        del os.environ["TF_CPP_MIN_LOG_LEVEL"], os.environ["TF_ENABLE_ONEDNN_OPTS"]
        from keras_w2v.cli import main
        main()
    """
    process = start_python(
        code, *["train", "text.txt", "-o", "o.w2v", "--dim", "20", "--epochs", "1"], cwd=folder
    )
    assert process.communicate()[1].count("\n") == 2  # the corpus and the epoch
