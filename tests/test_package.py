import keras_w2v as w2v
from tests.support import run_python


def test_reading_and_querying_import_no_framework():
    code = """
        import sys, keras_w2v as w2v
        w2v.Corpus(["a b"], min_count=1), w2v.evaluate_analogies
        w2v.WordVectors(["a", "b"], [[1], [2]]).most_similar("a")
        print([name for name in ("tensorflow", "keras", "numba") if name in sys.modules])
    """
    assert run_python(code) == "[]\n"


def test_every_public_name_exists():
    assert all(getattr(w2v, name) is not None for name in w2v.__all__)
