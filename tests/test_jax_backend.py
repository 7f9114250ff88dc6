from tests.support import ROOT, run_python


def test_the_layers_and_the_graph_engine_pass_on_jax_without_tensorflow():
    code = """
        import sys, pytest
        sys.modules["tensorflow"] = None
        sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", *sys.argv[1:]]))
    """
    files = ["tests/layers", "tests/engines/test_graph.py", "tests/models/test_language_models.py"]
    assert " passed" in run_python(code, *files, cwd=ROOT, KERAS_BACKEND="jax")
