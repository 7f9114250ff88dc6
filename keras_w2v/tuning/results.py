"""What a search of dimensions found."""

from dataclasses import asdict, dataclass
from typing import Any

from keras_w2v.vectors.plotting import new_axes


@dataclass(frozen=True)
class Trial:
    embedding_dim: int
    score: float
    seconds: float  # of training
    megabytes: float  # of the vectors


@dataclass(frozen=True, repr=False)
class DimensionSearch:
    """Prints as a table.

    Attributes:
        trials: in order of dimension.
        best_dim, best_model: those of the best score.
        smallest_dim: the smallest whose score is within the tolerance of the best.
    """

    objective: str
    trials: list[Trial]
    best_dim: int
    smallest_dim: int
    best_model: Any

    def to_dict(self) -> dict[str, Any]:
        """The result as plain JSON values, without the model."""
        own = {name: getattr(self, name) for name in ("objective", "best_dim", "smallest_dim")}
        return {**own, "trials": [asdict(trial) for trial in self.trials]}

    def plot(self, axes: Any = None) -> Any:
        """Draws the score against the dimension. Returns the matplotlib axes."""
        axes, dimensions = axes or new_axes(), [trial.embedding_dim for trial in self.trials]
        axes.semilogx(dimensions, [trial.score for trial in self.trials], marker="o")
        axes.set_xticks(dimensions, list(map(str, dimensions)))
        axes.minorticks_off()
        axes.set(xlabel="embedding_dim", ylabel=self.objective)
        return axes

    def __repr__(self) -> str:
        lines = [f"dimension  {self.objective:>16}  seconds       MB"]
        for row in self.trials:
            marks = [("best", self.best_dim), ("smallest that is about as good", self.smallest_dim)]
            note = next((mark for mark, dim in marks if dim == row.embedding_dim), "")
            cells = (
                f"{row.embedding_dim:9}  {row.score:16.4f} {row.seconds:8.1f} {row.megabytes:8.1f}"
            )
            lines.append(f"{cells}  {note}".rstrip())
        return "\n".join(lines)
