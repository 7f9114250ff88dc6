"""The rules that keep updates from overshooting when they do not see one another.

Each looks at the rows that are really being trained, and leaves the rate alone where they are in
no danger. docs/architecture.md gives the reasons at more length.
"""

from numba import float32

from keras_w2v.engines.native.compiler import helper
from keras_w2v.engines.native.records import GROUP
from keras_w2v.engines.native.row_operations import add_change

# The logistic loss curves by at most 1/4. So a step of load 4 can reach a row's optimum, and one of
# load 8 can go as far past it. The targets of a full CBOW group may use up the latter between them.
_LOAD_PER_TARGET = 8.0 / GROUP
# Changes that together remove less loss than this, in nats, are still far from any optimum.
_SLACK = 4.0
_FULL_RATE_NEIGHBOURS = 24


@helper
def output_share(rate: float, squares: float, group: int) -> float:
    """The share of their step that the output rows of a group of up to `group` targets take.

    `squares` is the sum, over the group's targets, of n |mean of the target's n inputs|². A
    quarter of that is how much the loss can curve along the step of a row that all of them use.
    """
    load, limit = float32(rate) * squares, float32(_LOAD_PER_TARGET * group)
    return float32(1) if load <= limit else limit / load


@helper
def window_share(rate: float, squares: float, examples: int, loss: float) -> float:
    """The share of their step that the windows of a group of CBOW examples take.

    The windows overlap, so each may be moved by the steps of all the `examples`, whose squared
    lengths add up to `squares`. Together these may promise to remove no more loss than there is.
    """
    promised, limit = float32(examples) * squares, float32(rate) * loss
    return float32(1) if promised <= limit else limit / promised


@helper
def width_share(neighbours: int) -> float:
    """The share of the rate for a window that really holds so many words.

    A word takes a step for each of its neighbours, all from one sentence, so that the steps add up
    along one line. Past a few dozen they would carry it to that one sentence's optimum.
    """
    return 1.0 if neighbours <= _FULL_RATE_NEIGHBOURS else _FULL_RATE_NEIGHBOURS / neighbours


@helper
def merge(dim: int, row: int, copy: int, base: int, rate: float) -> None:
    """Adds to a row what a copy of it has learnt, less what others have done the same way since.

    With own = copy - base and others = row - base:

        row += own * clip((max(own . own, rate * slack) - own . others) / (own . own), 0, 1)

    Over the rate, these products are the loss that each move takes from the copy's examples.
    """
    own, common = add_change(dim, row, copy, base, 1.0)
    room = max(own, float32(rate * _SLACK)) - common
    if room < own:  # rare, so it is cheaper to take some back than to measure first
        add_change(dim, row, copy, base, max(room, float32(0)) / own - 1)
