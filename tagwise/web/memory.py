"""Makes the server give back the memory that a page has finished with."""

import ctypes
import platform

import pyarrow as pa

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
"""See `man mallopt`."""


def configure_allocators() -> None:
    """Has all threads share one heap, and keeps large arrays out of it.

    Streamlit runs each click in a new thread. Arrow's allocator and glibc's keep what a thread
    freed for that thread, so a server would otherwise hold the peaks of many clicks added up.
    """
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_ARENA_MAX, 1)
        mallopt(_M_MMAP_THRESHOLD, 2_000_000)  # Left alone, it rises to 32 MB.
        mallopt(_M_TRIM_THRESHOLD, 32_000_000)  # Less is given back and asked for on every block.
