"""How the kernel's parts are compiled."""

from typing import Any

import numba

# Without reference counts (`_nrt`), passing a record of arrays to a helper costs nothing. In return
# the kernel cannot allocate: all its memory comes in a Workspace.
OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}

helper = numba.njit(**OPTIONS, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)


@helper
def at(array: Any, index: int) -> Any:
    """`array[index]`, without the test for a negative index."""
    return array[numba.uint64(index)]


@helper
def address(array: Any, index: int) -> int:
    """The byte address of `array[index]`."""
    return numba.int64(array.ctypes.data) + index * array.strides[0]
