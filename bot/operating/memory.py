"""Keeping the server's memory close to what it is using."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
"""The numbers of three settings in glibc's malloc.h."""
_LARGE = 4_000_000


def give_back_large_blocks() -> None:
    """Have glibc return large arrays to the system when they are freed, and keep one pool for the rest.

    Left alone, it raises its thresholds to fit the largest array so far, and each thread that has worked out
    a big formula then keeps tens of megabytes. It also gives each thread a pool of its own, and each of those
    grows to fit a report.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE)
        libc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE)
        libc.mallopt(_M_ARENA_MAX, 1)
