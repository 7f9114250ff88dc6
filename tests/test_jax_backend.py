from tests.support import ROOT, run_python


def test_the_layers_and_the_graph_engine_pass_on_jax_without_tensorflow():
    code = """
        import sys, pytest
        sys.modules["tensorflow"] = None
        sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", *sys.argv[1:]]))
    """
    files = ["tests/layers", "tests/engines/test_graph.py", "tests/models/test_language_models.py"]
    repeats = "float32 or gru or lstm or huge_batch or survives_saving or explicit"  # slow, too
    assert " passed" in run_python(
        code, *files, "-k", f"not ({repeats})", cwd=ROOT, KERAS_BACKEND="jax"
    )
