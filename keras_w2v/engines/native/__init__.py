"""The CPU engine: a Numba kernel that updates the layers' own memory from all cores."""
