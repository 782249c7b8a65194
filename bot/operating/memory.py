"""Keeping the server's memory close to what it is using."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
"""The numbers of two settings in glibc's malloc.h."""
_LARGE = 4_000_000


def give_back_large_blocks() -> None:
    """Have glibc return large arrays to the system when they are freed.

    Left alone, it raises its thresholds to fit the largest array so far, and each thread that has worked out
    a big formula then keeps tens of megabytes.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, _LARGE)
        libc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGE)
