import numpy as np
import pytest
from click.testing import CliRunner

import keras_w2v as w2v
from keras_w2v.cli import main
from tests.support import make_model, topic_sentences

WORDS = " ".join(topic_sentences(100)).split()


@pytest.mark.parametrize("source", [WORDS, [[word] for word in WORDS], WORDS + ["a1-a2"] * 30])
def test_sentences_of_one_word_are_refused(source):
    corpus = w2v.Corpus(source)
    model = make_model("CBOW", corpus.vocabulary)
    for use in (w2v.Corpus.dataset, w2v.train, w2v.lsa, model.fit, model.evaluate):
        with pytest.raises(ValueError, match=r"nothing to learn.*text\.split\(\)"):
            use(corpus)


def test_the_command_refuses_a_column_of_single_items(tmp_path):
    rows = [f"{user},{user % 7}" for user in range(100)]
    (tmp_path / "ratings.csv").write_text("\n".join(["userId,movieId", *rows]))
    arguments = ["train", tmp_path / "ratings.csv", "--column", "movieId", "-o", tmp_path / "v.w2v"]
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code and "one event a row" in result.output
    assert not (tmp_path / "v.w2v").exists()


def test_min_count_is_named_where_it_took_the_neighbours():
    corpus = w2v.Corpus([f"{word} once{index}" for index, word in enumerate(WORDS * 2)])
    with pytest.raises(ValueError, match="lower min_count"):
        corpus.dataset()


def test_sessions_that_are_mostly_one_click_still_train():
    corpus = w2v.Corpus([[1], [2], [3]] * 100 + [[1, 2]])
    assert make_model("CBOW", corpus.vocabulary).fit(corpus, verbose=0).history["loss"][0] > 0


def test_data_that_is_all_padding_is_refused(topics):
    with pytest.raises(ValueError, match="Nothing was learnt"):
        make_model("CBOW", topics.vocabulary).fit(np.full((9, 2), -1), np.arange(9), verbose=0)
