import runpy
import sys

import keras
import pytest

from tests.support import ROOT, topic_sentences


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run_example(name, *arguments):
        keras.utils.set_random_seed(0)
        monkeypatch.setattr(sys, "argv", [name, *arguments])
        runpy.run_path(str(ROOT / "examples" / name))
        return capsys.readouterr().out.splitlines()

    return run_example


def listed(line):
    return line.partition(": ")[2].split()


def test_you_say_goodbye(run, tmp_path):
    lines = run("you_say_goodbye.py")
    assert lines[1] == "['you', 'goodbye'] -> say" and listed(lines[-1])[0] == "say"
    assert (tmp_path / "loss.png").exists()


def test_fruit_and_animals(run, tmp_path):
    fruit, animals = map(listed, run("fruit_and_animals.py"))
    assert fruit == ["apple", "banana", "cherry", "mango"]
    assert animals == ["cat", "dog", "horse", "rabbit"]
    assert (tmp_path / "fruit_and_animals.png").exists()


def test_lstm_language_model(run, tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(topic_sentences()))
    *_, perplexity, prediction = run("lstm_language_model.py", "text.txt")
    assert int(*listed(perplexity)) < 15  # guessing gives 40, and knowing the topic 10
    assert {word[0] for word in listed(prediction)} == {prediction.split()[1][0]}


def test_from_tfds(run, stored_tfds, monkeypatch):
    monkeypatch.setattr("tensorflow_datasets.core.constants.DATA_DIR", str(stored_tfds))
    assert {word[0] for word in listed(run("from_tfds.py", "reviews", "a1")[-1])} == {"a"}


def test_korean(run, tmp_path):
    stems = str.maketrans({"a": "서울", "b": "학교", "c": "축구", "d": "음악"})
    (tmp_path / "korean.txt").write_text("\n".join(topic_sentences()).translate(stems), "utf-8")
    assert {word[:2] for word in listed(run("korean.py", "korean.txt", "학교에서")[-1])} == {"학교"}


def test_item_recommendations(run):
    aisles = [
        {int(item) // 100 for item in listed(line)} for line in run("item_recommendations.py")
    ]
    assert aisles == [{7}, {0}]
