"""Lets many threads overlap on a small machine, as they would with a core each. For Linux."""

import ctypes
import os
import signal
import time
from contextlib import contextmanager


class _Schedule(ctypes.Structure):
    _fields_ = [("interval", ctypes.c_long * 2), ("first", ctypes.c_long * 2)]


@contextmanager
def interleaved(microseconds=50):
    """Threads that start in here share one core, and give it up to the next this often.

    Left alone, the scheduler lets a thread run for milliseconds, so that only as many overlap as
    there are cores. Results show accuracy and stability. Times mean nothing.
    """
    system, timer = ctypes.CDLL(None, use_errno=True), ctypes.c_void_p()
    if system.timer_create(time.CLOCK_MONOTONIC, None, ctypes.byref(timer)):
        raise OSError(ctypes.get_errno(), "No timer could be made")
    cores, period = os.sched_getaffinity(0), (0, 1000 * microseconds)
    os.sched_setaffinity(0, [min(cores)])
    system.signal(signal.SIGALRM, system.sched_yield)  # a handler in Python would wait for the GIL
    system.timer_settime(timer, 0, ctypes.byref(_Schedule(period, period)), None)
    try:
        yield
    finally:
        system.timer_delete(timer)
        signal.signal(signal.SIGALRM, signal.SIG_IGN)  # one may still be on its way
        os.sched_setaffinity(0, cores)
