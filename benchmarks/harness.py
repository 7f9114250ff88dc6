"""What the benchmarks share."""

import multiprocessing
import os
import resource
import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")


def in_new_process(function, *arguments):
    """The result of a call that shares no memory, caches or threads with the other calls."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def peak_megabytes():
    """This process's highest resident memory so far."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (1e6 if sys.platform == "darwin" else 1e3)


def seconds(function):
    began = time.perf_counter()
    function()
    return time.perf_counter() - began


def median_seconds(*functions, repeats=3):
    """The median time of each function, called in turn."""
    rounds = [[seconds(function) for function in functions] for _ in range(repeats)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def print_row(first, *cells):
    print(f"{first:26}" + "".join(f"{cell:>17}" for cell in cells), flush=True)
