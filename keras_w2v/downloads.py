"""Well-known data sets, fetched by name."""

from pathlib import Path
from typing import NamedTuple

from keras_w2v.arguments import check_choice
from keras_w2v.files import PathLike


class Download(NamedTuple):
    url: str
    sha256: str


DOWNLOADS = {
    "questions-words": Download(
        "https://raw.githubusercontent.com/tmikolov/word2vec/master/questions-words.txt",
        "8c29b3332afc46f3fb8be04cb5297bf96f39aa7131272dff57869b4485b22a36",
    ),
    "text8": Download(
        "https://mattmahoney.net/dc/text8.zip",
        "a6640522afe85d1963ad56c05b0ede0a0c000dddc9671758a6cc09b7a38e5232",
    ),
}


def fetch(name: str, cache_dir: PathLike | None = None) -> Path:
    """The path of `"questions-words"` or `"text8"`, downloaded once into Keras's cache."""
    url, sha256 = DOWNLOADS[check_choice("name", name, DOWNLOADS)]
    import keras

    if cache_dir is not None:
        Path(cache_dir).mkdir(parents=True, exist_ok=True)  # Keras would use another folder
    try:
        return Path(keras.utils.get_file(origin=url, file_hash=sha256, cache_dir=cache_dir))
    except Exception as error:  # Keras raises the bare class
        raise OSError(
            f"Could not fetch {name}: {error}. Download {url} and pass its path."
        ) from error
