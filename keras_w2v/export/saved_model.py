"""Writing a SavedModel folder whole or not at all."""

import shutil
from pathlib import Path

from keras_w2v.files import PathLike, check_writable, draft_beside
from keras_w2v.vectors.word_vectors import WordVectors, check_vectors

_OWN_FILES = {"saved_model.pb", "fingerprint.pb", "variables", "assets"}


def export_saved_model(vectors: WordVectors, path: PathLike) -> None:
    """Writes a SavedModel that needs only TensorFlow. It replaces an earlier one at `path`.

    Its signatures spell words as training did:

    - `serving_default(words)` gives `vectors` and `known`.
    - `embed_text(texts)` gives each text's mean `vectors`, and the `counts` of words in that mean.
    - `nearest(words, k)` gives each word's nearest `words`, their `cosines`, and `known`.
    """
    check_vectors(vectors)
    target = Path(path).resolve()
    check_writable(target / "saved_model.pb")
    if target.exists() and not {entry.name for entry in target.iterdir()} <= _OWN_FILES:
        raise FileExistsError(f"{path} holds other files than a SavedModel's. Name a new folder.")
    import tensorflow as tf

    from keras_w2v.export.serving import ServingModule

    target.parent.mkdir(parents=True, exist_ok=True)
    draft, earlier = draft_beside(target), draft_beside(target)
    try:
        with tf.device("CPU"):
            module = ServingModule(vectors)
        tf.saved_model.save(module, str(draft), module.served)
        if target.exists():
            target.rename(earlier)
        draft.rename(target)
    finally:
        if earlier.exists() and not target.exists():
            earlier.rename(target)
        for folder in (draft, earlier):
            shutil.rmtree(folder, ignore_errors=True)
