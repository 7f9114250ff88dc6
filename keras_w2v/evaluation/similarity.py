"""How well cosines agree with people's ratings of word pairs, as in WordSim-353 and SimLex-999."""

import csv
import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from keras_w2v.evaluation.lookup import CaselessRows
from keras_w2v.files import PathLike, read_lines
from keras_w2v.vectors import WordVectors
from keras_w2v.vectors.search import unit

Pairs = list[tuple[str, str, float]]


@dataclass(frozen=True, repr=False)
class SimilarityResult:
    """Correlations over the `asked` pairs, of `total`, that had both words. NaN if too few had."""

    spearman: float
    pearson: float
    asked: int
    total: int

    @property
    def coverage(self) -> float:
        return self.asked / self.total

    def to_dict(self) -> dict[str, Any]:
        """The result as plain JSON values."""
        values = {**asdict(self), "coverage": self.coverage}
        return {name: None if math.isnan(value) else value for name, value in values.items()}

    def __repr__(self) -> str:
        return (
            "spearman  pearson    asked  coverage\n"
            f"{self.spearman:8.3f} {self.pearson:8.3f} {self.asked:8,} {self.coverage:9.1%}"
        )


def _fields(line: str) -> list[str]:
    separator = next((mark for mark in "\t;," if line.count(mark) >= 2), None)
    cells = next(csv.reader([line], delimiter=separator)) if separator else line.split()
    return [cell.strip() for cell in cells]


def _rating(fields: list[str]) -> float | None:
    """The first number after the two words. SimLex-999 has a part of speech before it."""
    for field in fields[2:4]:
        try:
            value = float(field.replace(",", "."))
        except ValueError:
            continue
        return value if math.isfinite(value) else None
    return None


def read_pairs(path: PathLike, encoding: str = "utf-8") -> Pairs:
    """Two words and a rating on each line. Comments (#) and one header line are skipped."""
    lines = [
        (number, line, _fields(line)) for number, line in enumerate(read_lines(path, encoding), 1)
    ]
    lines = [entry for entry in lines if any(entry[2]) and not entry[2][0].startswith("#")]
    pairs = []
    for number, line, fields in lines:
        if (rating := _rating(fields)) is not None and all(fields[:2]):
            pairs.append((fields[0], fields[1], rating))
        elif number != lines[0][0]:
            raise ValueError(
                f"{path}, line {number}: {line!r:.80} is not two words and a rating. Mend the "
                "line, or begin it with #."
            )
    if not pairs:
        raise ValueError(f"{path} holds no pairs. Each line must be two words and a rating.")
    return pairs


def _ranks(values: np.ndarray) -> np.ndarray:
    """Ties share their mean rank. SciPy's own takes most of a second to import."""
    ordered = np.sort(values)
    return (ordered.searchsorted(values) + ordered.searchsorted(values, "right")) / 2


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    if len(first) < 2 or not np.ptp(first) or not np.ptp(second):
        return math.nan
    return float(np.corrcoef(first, second)[0, 1])


def score_pairs(vectors: WordVectors, pairs: Pairs, max_vocabulary: int | None) -> SimilarityResult:
    """`evaluate_similarity` for pairs that have been read."""
    rows = CaselessRows(vectors, max_vocabulary)
    ids = np.array([(rows.find(first), rows.find(second)) for first, second, _ in pairs])
    is_asked = (ids >= 0).all(axis=1)
    cosines = np.prod(unit(vectors.matrix[ids[is_asked]]), axis=1).sum(axis=1)
    ratings = np.array([rating for _, _, rating in pairs])[is_asked]
    spearman = _correlation(_ranks(cosines), _ranks(ratings))
    return SimilarityResult(spearman, _correlation(cosines, ratings), len(ratings), len(pairs))


def evaluate_similarity(
    vectors: WordVectors,
    path: PathLike,
    *,
    max_vocabulary: int | None = 300_000,
    encoding: str = "utf-8",
) -> SimilarityResult:
    """Correlates cosines with the ratings in a file of word pairs, ignoring case.

    A pair with a word outside the first `max_vocabulary` is left out, and lowers the coverage.
    """
    return score_pairs(vectors, read_pairs(path, encoding), max_vocabulary)
