"""Giving freed memory back to the system. glibc keeps it for each thread; other systems need no help."""

import ctypes
import sys

_M_ARENA_MAX = -8  # From malloc.h.
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def share_one_heap() -> None:
    """Have threads that start from now on use one heap, so that each can reuse what another has freed."""
    if mallopt := getattr(_LIBC, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


def release_freed_memory() -> None:
    """Return the heap's unused pages to the system."""
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(ctypes.c_size_t(0))
