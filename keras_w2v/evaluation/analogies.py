"""The analogy test of Mikolov et al.: a is to b as c is to what?"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from keras_w2v.arguments import check_choice
from keras_w2v.evaluation.lookup import CaselessRows
from keras_w2v.files import PathLike, read_lines
from keras_w2v.vectors import WordVectors
from keras_w2v.vectors.search import best_rows, unit
from keras_w2v.vectors.word_vectors import METHODS, combine_cosines

Questions = dict[str, list[list[str]]]


@dataclass(frozen=True)
class Section:
    """Of `total` questions, `asked` had all four words among the vectors."""

    name: str
    correct: int
    asked: int
    total: int

    @property
    def accuracy(self) -> float:
        return self.correct / self.asked if self.asked else 0.0

    @property
    def coverage(self) -> float:
        return self.asked / self.total if self.total else 0.0


def _sum(name: str, sections: Iterable[Section]) -> Section:
    counts = np.array([(0, 0, 0), *((each.correct, each.asked, each.total) for each in sections)])
    return Section(name, *counts.sum(axis=0).tolist())


@dataclass(frozen=True, repr=False)
class AnalogyResult:
    """Shares from 0 to 1. Sections named "gram..." are syntactic. Prints as a table."""

    sections: list[Section]

    def _totals(self) -> list[Section]:
        syntactic = [section for section in self.sections if section.name.startswith("gram")]
        semantic = [section for section in self.sections if section not in syntactic]
        return [
            _sum("semantic", semantic),
            _sum("syntactic", syntactic),
            _sum("total", self.sections),
        ]

    @property
    def semantic(self) -> float:
        return self._totals()[0].accuracy

    @property
    def syntactic(self) -> float:
        return self._totals()[1].accuracy

    @property
    def accuracy(self) -> float:
        """Correct answers, of the questions asked."""
        return self._totals()[2].accuracy

    @property
    def coverage(self) -> float:
        """Questions asked, of all in the file."""
        return self._totals()[2].coverage

    def to_dict(self) -> dict[str, Any]:
        """The result as plain JSON values."""
        shares = ("accuracy", "semantic", "syntactic", "coverage")
        return {**{name: getattr(self, name) for name in shares}, **asdict(self)}

    def __repr__(self) -> str:
        rows = [section for section in [*self.sections, *self._totals()] if section.total]
        width = max(len("section"), *(len(section.name) for section in rows))
        lines = [f"{'section':{width}}  accuracy  correct    asked  coverage"]
        for row in rows:
            accuracy = f"{row.accuracy:.1%}" if row.asked else "-"
            lines.append(
                f"{row.name:{width}}  {accuracy:>8}  {row.correct:7,}  "
                f"{row.asked:7,}  {row.coverage:8.1%}"
            )
        return "\n".join(lines)


def read_questions(path: PathLike, encoding: str = "utf-8") -> Questions:
    """The questions of each section: four words a line, under headers such as `: family`."""
    sections: Questions = defaultdict(list)
    section = "questions"
    for number, line in enumerate(read_lines(path, encoding), 1):
        words = line.split()
        if not words:
            continue
        if words[0].startswith(":"):
            section = line.strip()[1:].strip()
        elif len(words) == 4:
            sections[section].append(words)
        else:
            raise ValueError(
                f"{path}, line {number}: {line!r:.80} is neither four words with spaces between "
                "them nor a header such as ': family'. Mend or remove the line."
            )
    if not sections:
        raise ValueError(f"{path} holds no questions. Each line must be four words.")
    return sections


def score_questions(
    vectors: WordVectors, questions: Questions, max_vocabulary: int | None, method: str
) -> AnalogyResult:
    """`evaluate_analogies` for questions that have been read."""
    check_choice("method", method, METHODS)
    rows = CaselessRows(vectors, max_vocabulary)
    listed = [word for section in questions.values() for question in section for word in question]
    found = {word: rows.find(word) for word in set(listed)}
    ids = np.array([found[word] for word in listed]).reshape(-1, 4)
    is_asked = (ids >= 0).all(axis=1)
    is_correct = np.zeros(len(ids), bool)
    is_correct[is_asked] = _answer(vectors, rows, ids[is_asked, :3], method) == ids[is_asked, 3]

    cuts = np.cumsum([len(section) for section in questions.values()])[:-1]
    parts = zip(questions, np.split(is_correct, cuts), np.split(is_asked, cuts), strict=True)
    return AnalogyResult(
        [
            Section(name, int(right.sum()), int(asked.sum()), len(asked))
            for name, right, asked in parts
        ]
    )


def _answer(vectors: WordVectors, rows: CaselessRows, asked: np.ndarray, method: str) -> np.ndarray:
    spellings = defaultdict(list)
    for row, leader in enumerate(rows.leaders):
        spellings[leader].append(row)
    excluded = [
        [row for word in question for row in spellings[word]] for question in asked.tolist()
    ]

    def score(some: slice, candidates: slice) -> np.ndarray:
        # The questions share a few hundred words, so their cosines are worked out once.
        words, places = np.unique(asked[some], return_inverse=True)
        cosines = vectors.cosines(unit(vectors.matrix[words]), candidates)
        scores = np.empty((len(places), cosines.shape[1]), np.float32)
        for start in range(0, len(scores), 32):  # few enough rows to stay in the cache
            scores[start : start + 32] = combine_cosines(
                cosines[places[start : start + 32].T], method
            )
        return scores

    answers, scores = best_rows(score, rows.size, excluded, k=1)
    return np.where(scores[:, 0] > -np.inf, np.array(rows.leaders)[answers[:, 0]], -1)


def evaluate_analogies(
    vectors: WordVectors,
    path: PathLike,
    *,
    max_vocabulary: int | None = 30_000,
    method: str = "3cosadd",
    encoding: str = "utf-8",
) -> AnalogyResult:
    """Answers the questions in a file such as questions-words.txt, ignoring case.

    Only the first `max_vocabulary` words take part, as in the word2vec paper; None takes all. A
    question with any other word is not asked, and lowers the coverage.
    """
    return score_questions(vectors, read_questions(path, encoding), max_vocabulary, method)
