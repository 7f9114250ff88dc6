import keras
import keras_tuner
import pytest

import keras_w2v as w2v
from keras_w2v.tuning import Word2VecHyperModel, search_dimension
from tests.support import topic_purity, topic_sentences

DIMENSIONS = [1, 20]  # one dimension cannot part four topics


def tune(kind, hypermodel, corpus, folder, search=(), **options):
    tuner = getattr(keras_tuner, kind)(
        hypermodel, objective=hypermodel.objective, directory=folder, seed=1, **options
    )
    tuner.search(corpus.dataset(), verbose=0, **{"epochs": 2, **dict(search)})
    return tuner


@pytest.mark.parametrize("kind", ["RandomSearch", "GridSearch", "BayesianOptimization"])
def test_stock_tuners_find_the_better_dimension(kind, topics, tmp_path):
    hypermodel = Word2VecHyperModel(topics, topic_purity, embedding_dim=DIMENSIONS, window=[2, 4])
    tuner = tune(kind, hypermodel, topics, tmp_path, max_trials=4)
    assert tuner.get_best_hyperparameters()[0]["embedding_dim"] == 20
    assert topic_purity(tuner.get_best_models()[0].word_vectors()) == 1


def test_under_hyperband_the_rate_falls_over_all_rungs(topics, tmp_path, monkeypatch):
    calls, fit = [], w2v.SkipGram.fit
    monkeypatch.setattr(w2v.SkipGram, "fit", lambda *a, **k: calls.append(k) or fit(*a, **k))
    hypermodel = Word2VecHyperModel(topics, topic_purity, embedding_dim=20, window=[1, 2, 3, 4])
    tune("Hyperband", hypermodel, topics, tmp_path, max_epochs=3)
    assert {call["total_epochs"] for call in calls} == {3}
    assert {call["initial_epoch"] for call in calls} == {0, 1}


def test_held_out_loss(topics, tmp_path):
    held_out = w2v.Corpus(topic_sentences(200, seed=1), vocabulary=topics.vocabulary)
    hypermodel = Word2VecHyperModel(topics, "val_loss", embedding_dim=DIMENSIONS)
    tuner = tune(
        "GridSearch", hypermodel, topics, tmp_path, {"validation_data": held_out.dataset()}
    )
    assert tuner.get_best_hyperparameters()[0]["embedding_dim"] == 20
    with pytest.raises(ValueError, match="cannot compare models that differ in negatives"):
        Word2VecHyperModel(topics, "val_loss", negatives=[2, 5])
    other = Word2VecHyperModel(topics, "val_loss", embedding_dim=DIMENSIONS, window=2)
    assert other.identity != hypermodel.identity
    with pytest.raises(ValueError, match="different search"):
        tune("GridSearch", other, topics, tmp_path).get_best_models()


def test_a_search_of_dimensions_resumes_and_refuses_another(topics, tmp_path, monkeypatch):
    trained, fit = [], keras.Model.fit

    def interrupted_once(model, *arguments, **options):
        trained.append(model.embedding_dim)
        if len(trained) == 2:
            raise KeyboardInterrupt
        return fit(model, *arguments, **options)

    monkeypatch.setattr(keras.Model, "fit", interrupted_once)
    options = {"epochs": 2, "directory": tmp_path, "verbose": 0}
    with pytest.raises(KeyboardInterrupt):
        search_dimension(topics, [1, 20, 100], topic_purity, **options)
    found = search_dimension(topics, [1, 20, 100], topic_purity, **options)
    assert trained == [1, 20, 20, 100]
    assert [trial.score == 1 for trial in found.trials] == [False, True, True]
    assert found.smallest_dim == 20 and topic_purity(found.best_model.word_vectors()) == 1
    assert len(str(found).splitlines()) == 4
    assert list(found.plot().lines[0].get_xdata()) == [1, 20, 100]
    with pytest.raises(ValueError, match="another corpus, score or settings"):
        search_dimension(topics, [1, 20, 100], topic_purity, window=2, **options)
