"""The random part of training: subsampling, window sizes and noise words.

Each draw is a hash of the seed and a position, so it does not matter which thread makes it.
"""

from numba import float32, int64, uint64

from keras_w2v.engines.native.compiler import at, helper
from keras_w2v.engines.native.records import MARGIN, PIECE, Job, Outputs, Windows, Workspace

_WINDOWS, _NOISE = 0, 1


@helper
def _random_bits(seed: int, position: int, stream: int) -> int:
    """64 bits from SplitMix64."""
    bits = uint64(seed) + uint64(4 * position + stream) * uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> uint64(27))) * uint64(0x94D049BB133111EB)
    return bits ^ (bits >> uint64(31))


@helper
def _below(bits: int, bound: int) -> int:
    """An integer in [0, bound), from the high half of the bits."""
    return int64(((bits >> uint64(32)) * uint64(bound)) >> uint64(32))


@helper
def _fraction(bits: int) -> float:
    """A float in [0, 1), from the low half of the bits."""
    return float32(int64(bits & uint64(0xFFFFFF))) * float32(2.0**-24)


@helper
def _fill_bits(space: Workspace, seed: int, first: int, count: int, stream: int) -> None:
    """The bits of `count` positions. In a loop of its own, the hash runs in vector registers."""
    for index in range(count):
        space.bits[uint64(index)] = _random_bits(seed, first + index, stream)


@helper
def _is_kept(windows: Windows, token: int, bits: int) -> bool:
    return (token < 0) | (_fraction(bits) < at(windows.keep, max(token, 0)))


@helper
def _survives(job: Job, windows: Windows, position: int) -> bool:
    return _is_kept(windows, at(job.tokens, position), _random_bits(job.seed, position, _WINDOWS))


@helper
def plan_windows(
    job: Job, windows: Windows, space: Workspace, start: int, stop: int
) -> tuple[int, int, int]:
    """Fills `words`, `firsts` and `lasts` for the tokens `start:stop` and the context around them.

    Returns where the targets begin and end in `words`, and where the context ends. The window of
    position p is `firsts[p]..lasts[p]`, p included; where the two are equal there is no example.
    """
    words = space.words
    position, found = start, 0
    while position > 0 and found < windows.before:
        position -= 1
        found += _survives(job, windows, position)
    begin, size, widest = found, 0, max(windows.before, windows.after)
    for first in range(position, stop, PIECE):
        count = min(PIECE, stop - first)
        _fill_bits(space, job.seed, first, count, _WINDOWS)
        for index in range(count):
            token, bits = at(job.tokens, first + index), at(space.bits, index)
            words[uint64(size)] = token
            # The other half of the bits that decide survival. The reach waits in `lasts`.
            space.lasts[uint64(size)] = widest - _below(bits, widest * windows.shrink)
            size += _is_kept(windows, token, bits)
    end, position = size, stop
    while position < len(job.tokens) and size <= end + windows.after:
        words[uint64(size)] = at(job.tokens, position)
        size += _survives(job, windows, position)
        position += 1
    for index in range(size, size + MARGIN):
        words[uint64(index)] = -1

    edge = 0
    for p in range(end):
        edge = p + 1 if at(words, p) < 0 else edge
        reach = at(space.lasts, p)
        space.firsts[uint64(p)] = max(p - min(reach, windows.before), edge)
        space.lasts[uint64(p)] = p + min(reach, windows.after)
    edge = size - 1
    for p in range(size - 1, begin - 1, -1):
        is_gap = at(words, p) < 0
        edge = p - 1 if is_gap else edge
        is_target = (not is_gap) & ((not windows.last_only) | (at(words, p + 1) < 0))
        space.firsts[uint64(p)] = at(space.firsts, p) if is_target else p
        space.lasts[uint64(p)] = min(at(space.lasts, p), edge) if is_target else p
    return begin, end, size


@helper
def draw_noise(job: Job, outputs: Outputs, space: Workspace, start: int, count: int) -> None:
    """Fills `noise[:count]` from the alias table."""
    # Pieces draw more words than they have tokens, so each gets a wide range of positions.
    _fill_bits(space, job.seed, start << 20, count, _NOISE)
    for index in range(count):
        bits = at(space.bits, index)
        slot = _below(bits, len(outputs.alias))
        other = at(outputs.alias, slot)
        space.noise[uint64(index)] = slot if _fraction(bits) < at(outputs.accept, slot) else other
