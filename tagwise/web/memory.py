"""Makes the server give back the memory that a page has finished with."""

import ctypes
import platform
import threading
import time

import pyarrow as pa

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
"""See `man mallopt`."""
_TRIM_SECONDS = 1


def configure_allocators() -> None:
    """Has all threads share one heap, without the large arrays, and gives its free pages back.

    Streamlit runs each click in a new thread. Arrow's allocator and glibc's keep what a thread
    freed for that thread, so a server would otherwise hold the peaks of many clicks added up.
    """
    pa.set_memory_pool(pa.system_memory_pool())
    if platform.libc_ver()[0] == "glibc":
        glibc = ctypes.CDLL(None)
        glibc.mallopt(_M_ARENA_MAX, 1)
        glibc.mallopt(_M_MMAP_THRESHOLD, 1_000_000)  # Left alone, it rises to 32 MB.
        glibc.mallopt(_M_TRIM_THRESHOLD, 32_000_000)  # Or the heap would shrink after every block.
        threading.Thread(target=_keep_trimming, args=(glibc,), daemon=True, name="trim").start()


def _keep_trimming(glibc: ctypes.CDLL) -> None:
    """Left alone, glibc gives back only what is free at the very end of its heap."""
    while True:
        time.sleep(_TRIM_SECONDS)
        glibc.malloc_trim(0)
